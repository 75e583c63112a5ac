package forewarn;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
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
import java.util.stream.Stream;
import org.jacoco.cli.internal.core.analysis.Analyzer;
import org.jacoco.cli.internal.core.analysis.IClassCoverage;
import org.jacoco.cli.internal.core.analysis.ILine;
import org.jacoco.cli.internal.core.data.ExecutionData;
import org.jacoco.cli.internal.core.data.ExecutionDataReader;
import org.jacoco.cli.internal.core.data.ExecutionDataStore;
import org.jacoco.cli.internal.core.data.IExecutionDataVisitor;

/** Runs after the build, and turns the recorded probes into lines: in total, and for each test. */
public final class Lines {
    private final Plan plan;
    private final Set<String> classFolders;
    private final Map<Long, Compiled> classes = new HashMap<>();

    private static final class Compiled {
        String source;
        Path file;
        ProbeMap probes;
    }

    private interface ChunkReader {
        void read(String owners, byte[] data) throws IOException;
    }

    private Lines(Plan plan) {
        this.plan = plan;
        classFolders = new TreeSet<>(plan.all("classes"));
    }

    public static void main(String[] arguments) throws IOException {
        Lines lines = new Lines(new Plan(arguments[0]));
        lines.emitTotals();
        lines.eachChunk(lines::emitFootprint);
    }

    private void emitTotals() throws IOException {
        ExecutionDataStore total = new ExecutionDataStore();
        eachChunk((owners, data) -> {
            if (data.length == 0) {
                classFolders.add(owners);
            } else {
                decode(data, total);
            }
        });
        for (String folder : classFolders) {
            if (!new File(folder).isDirectory()) {
                continue;
            }
            try (Stream<Path> files = Files.walk(Paths.get(folder))) {
                for (Path file : (Iterable<Path>) files.filter(path -> path.toString().endsWith(".class"))::iterator) {
                    try {
                        new Analyzer(total, found -> emitTotal(folder, file, found)).analyzeAll(file.toFile());
                    } catch (IOException unreadable) {
                        plan.emit("note", "text", "JaCoCo cannot read some classes: " + unreadable.getCause());
                    }
                }
            }
        }
    }

    private void emitTotal(String folder, Path file, IClassCoverage found) {
        if (found.getSourceFileName() == null) {
            return;
        }
        Compiled compiled = new Compiled();
        String inPackage = found.getPackageName().isEmpty() ? "" : found.getPackageName() + "/";
        compiled.source = folder + "\0" + inPackage + found.getSourceFileName();
        compiled.file = file;
        classes.put(found.getId(), compiled);
        List<List<Integer>> lines = new ArrayList<>();
        for (int number = found.getFirstLine(); number > 0 && number <= found.getLastLine(); number++) {
            ILine line = found.getLine(number);
            if (line.getInstructionCounter().getTotalCount() > 0) {
                lines.add(Arrays.asList(number, line.getInstructionCounter().getCoveredCount(),
                        line.getBranchCounter().getCoveredCount(), line.getBranchCounter().getTotalCount()));
            }
        }
        plan.emit("total", "source", compiled.source, "lines", lines);
    }

    private void emitFootprint(String owners, byte[] data) throws IOException {
        if (data.length == 0) {
            return;
        }
        List<ExecutionData> hit = new ArrayList<>();
        decode(data, hit::add);
        Map<String, Map<Integer, Long>> files = new HashMap<>();
        for (ExecutionData one : hit) {
            Compiled compiled = classes.get(one.getId());
            if (compiled != null) {
                if (compiled.probes == null) {
                    compiled.probes = new ProbeMap(Files.readAllBytes(compiled.file));
                }
                compiled.probes.addLines(one.getProbes(), files.computeIfAbsent(compiled.source, key -> new TreeMap<>()));
            }
        }
        Map<String, List<List<Number>>> listed = new HashMap<>();
        files.forEach((source, lines) -> lines.forEach((line, ways) ->
                listed.computeIfAbsent(source, key -> new ArrayList<>()).add(Arrays.<Number>asList(line, ways))));
        if (!listed.isEmpty()) {
            plan.emit("lines", "owners", Arrays.asList(owners.split("\0")), "files", listed);
        }
    }

    private void eachChunk(ChunkReader reader) throws IOException {
        for (File file : plan.folder.listFiles((folder, name) -> name.endsWith(".chunks"))) {
            try (DataInputStream input = new DataInputStream(new BufferedInputStream(new FileInputStream(file)))) {
                while (true) {
                    reader.read(new String(part(input), StandardCharsets.UTF_8), part(input));
                }
            } catch (EOFException end) {
                // Also where a killed JVM stopped writing.
            }
        }
    }

    private static byte[] part(DataInputStream input) throws IOException {
        byte[] bytes = new byte[input.readInt()];
        input.readFully(bytes);
        return bytes;
    }

    private static void decode(byte[] data, IExecutionDataVisitor visitor) throws IOException {
        ExecutionDataReader reader = new ExecutionDataReader(new ByteArrayInputStream(data));
        reader.setSessionInfoVisitor(session -> { });
        reader.setExecutionDataVisitor(visitor);
        reader.read();
    }
}
