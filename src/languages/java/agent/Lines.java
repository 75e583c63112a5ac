package forewarn;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jacoco.cli.internal.core.analysis.Analyzer;
import org.jacoco.cli.internal.core.analysis.IClassCoverage;
import org.jacoco.cli.internal.core.analysis.ILine;
import org.jacoco.cli.internal.core.data.ExecutionData;
import org.jacoco.cli.internal.core.data.ExecutionDataReader;
import org.jacoco.cli.internal.core.data.ExecutionDataStore;
import org.jacoco.cli.internal.core.data.IExecutionDataVisitor;

/**
 * The program that runs after the build, and turns the logged probes into lines of source. It sends
 * a `total` event for each class, and then a `lines` event for each entry of the logs.
 */
public final class Lines {
    private final Plan plan;
    private final Events events;
    private final Set<String> classFolders;
    /** The project's classes, by JaCoCo's checksum of their code. */
    private final Map<Long, CompiledClass> classes = new HashMap<>();
    private boolean hasNotedMissingLines;

    private static final class CompiledClass {
        /** The folder of classes, a zero character, and the source's path within its packages. */
        final String source;
        private final Path file;
        private ProbeMap probeMap;

        CompiledClass(String source, Path file) {
            this.source = source;
            this.file = file;
        }

        /** Reads the map on first use, since the tests may reach only a few of the classes. */
        ProbeMap probeMap() throws IOException {
            if (probeMap == null) {
                probeMap = new ProbeMap(Files.readAllBytes(file));
            }
            return probeMap;
        }
    }

    private Lines(Plan plan) throws IOException {
        this.plan = plan;
        events = new Events(plan);
        classFolders = new TreeSet<>(plan.values("classes"));
    }

    /** The only argument is the folder that holds the plan. */
    public static void main(String[] arguments) throws IOException {
        Plan plan = new Plan(arguments[0]);
        Lines lines = new Lines(plan);
        lines.sendTotals();
        ProbeLog.readAll(plan.folder, lines::sendLinesOfOwners);
    }

    private void sendTotals() throws IOException {
        ExecutionDataStore allProbes = new ExecutionDataStore();
        ProbeLog.readAll(plan.folder, new ProbeLog.Visitor() {
            @Override
            public void visitProbes(List<String> owners, byte[] probes) throws IOException {
                decode(probes, allProbes);
            }

            @Override
            public void visitClassFolder(String folder) {
                classFolders.add(folder);
            }
        });
        for (String folder : classFolders) {
            for (Path file : classFilesIn(folder)) {
                Analyzer analyzer = new Analyzer(allProbes, found -> addClass(folder, file, found));
                try {
                    analyzer.analyzeAll(file.toFile());
                } catch (IOException unreadable) {
                    events.note("JaCoCo cannot read some classes: " + unreadable.getCause());
                }
            }
        }
    }

    private static List<Path> classFilesIn(String folder) throws IOException {
        if (!new File(folder).isDirectory()) {
            return new ArrayList<>();
        }
        try (Stream<Path> files = Files.walk(Paths.get(folder))) {
            return files.filter(file -> file.toString().endsWith(".class"))
                    .collect(Collectors.toList());
        }
    }

    /** Remembers a class, and sends what all the tests together covered of it. */
    private void addClass(String folder, Path file, IClassCoverage coverage) {
        boolean hasCode = coverage.getInstructionCounter().getTotalCount() > 0;
        boolean lacksLines = coverage.getSourceFileName() == null || coverage.getFirstLine() <= 0;
        if (hasCode && lacksLines && !hasNotedMissingLines) {
            hasNotedMissingLines = true;
            events.note("some classes have no line numbers, such as " + coverage.getName()
                    + ", so their coverage cannot be seen: compile them with javac's -g");
        }
        if (coverage.getSourceFileName() == null) {
            return;
        }
        String packageName = coverage.getPackageName();
        String packageFolder = packageName.isEmpty() ? "" : packageName + "/";
        String source = folder + "\0" + packageFolder + coverage.getSourceFileName();
        classes.put(coverage.getId(), new CompiledClass(source, file));
        events.named("total").with("source", source).with("lines", lineCounts(coverage)).send();
    }

    /** Lists each line with code as its number, instructions run, branches taken and branches. */
    private static List<List<Integer>> lineCounts(IClassCoverage coverage) {
        List<List<Integer>> counts = new ArrayList<>();
        if (coverage.getFirstLine() <= 0) {
            // The class has no code, or was compiled without line numbers.
            return counts;
        }
        for (int number = coverage.getFirstLine(); number <= coverage.getLastLine(); number++) {
            ILine line = coverage.getLine(number);
            if (line.getInstructionCounter().getTotalCount() > 0) {
                counts.add(Arrays.asList(
                        number,
                        line.getInstructionCounter().getCoveredCount(),
                        line.getBranchCounter().getCoveredCount(),
                        line.getBranchCounter().getTotalCount()));
            }
        }
        return counts;
    }

    /** Sends, for each source, the lines that the owners ran and the branches that they took. */
    private void sendLinesOfOwners(List<String> owners, byte[] probes) throws IOException {
        Map<String, List<List<Number>>> files = new HashMap<>();
        for (Map.Entry<String, Map<Integer, Long>> file : linesBySource(probes).entrySet()) {
            List<List<Number>> lines = new ArrayList<>();
            for (Map.Entry<Integer, Long> line : file.getValue().entrySet()) {
                lines.add(Arrays.<Number>asList(line.getKey(), line.getValue()));
            }
            if (!lines.isEmpty()) {
                files.put(file.getKey(), lines);
            }
        }
        if (!files.isEmpty()) {
            events.named("lines").with("owners", owners).with("files", files).send();
        }
    }

    /** Returns, for each source, the lines that ran, each with a bit for each branch taken. */
    private Map<String, Map<Integer, Long>> linesBySource(byte[] probes) throws IOException {
        List<ExecutionData> reachedClasses = new ArrayList<>();
        decode(probes, reachedClasses::add);
        Map<String, Map<Integer, Long>> linesBySource = new HashMap<>();
        for (ExecutionData reached : reachedClasses) {
            CompiledClass compiled = classes.get(reached.getId());
            if (compiled != null) {
                Map<Integer, Long> lines =
                        linesBySource.computeIfAbsent(compiled.source, source -> new TreeMap<>());
                compiled.probeMap().addLines(reached.getProbes(), lines);
            }
        }
        return linesBySource;
    }

    private static void decode(byte[] probes, IExecutionDataVisitor visitor) throws IOException {
        ExecutionDataReader reader = new ExecutionDataReader(new ByteArrayInputStream(probes));
        reader.setSessionInfoVisitor(session -> {});
        reader.setExecutionDataVisitor(visitor);
        reader.read();
    }
}
