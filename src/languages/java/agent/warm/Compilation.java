package forewarn;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** One of the build's calls of javac. It compiles into a folder of its own until it is installed. */
final class Compilation {
    final Path output;
    final List<String> allSources;
    final List<String> changedSources;
    /** It has lost or gained a file, or has processors, which look at all the files together. */
    final boolean needsAllSources;

    private final Orders orders;
    private final Path workFolder;
    /** This is null until something has been compiled. */
    Path newClasses;
    private Path generatedSources;
    private boolean isWhole;

    Compilation(String ordersFile) throws IOException {
        orders = new Orders(ordersFile);
        workFolder = Paths.get(ordersFile).getParent();
        output = Paths.get(orders.value("output"));
        allSources = orders.values("source");
        changedSources = orders.values("changed");
        needsAllSources = !orders.values("whole").isEmpty();
    }

    /** `movedFolders` says where the classes of earlier compilations lie until they are installed. */
    boolean compile(boolean takesAllSources, Map<String, String> movedFolders) throws IOException {
        isWhole = takesAllSources;
        newClasses = Files.createTempDirectory(workFolder, "classes");
        generatedSources = Files.createTempDirectory(workFolder, "generated");
        List<String> classPath = new ArrayList<>();
        // With all its sources at hand, it must not find the class of one that was deleted.
        classPath.add((isWhole ? newClasses : output).toString());
        for (String entry : orders.values("uses")) {
            if (!Paths.get(entry).equals(output)) {
                classPath.add(movedFolders.getOrDefault(entry, entry));
            }
        }
        List<String> arguments = new ArrayList<>(orders.values("option"));
        Collections.addAll(arguments, "-d", newClasses.toString(), "-s", generatedSources.toString());
        Collections.addAll(arguments, "-classpath", String.join(File.pathSeparator, classPath));
        Collections.addAll(arguments, "-sourcepath", "");
        List<String> sources = isWhole ? allSources : changedSources;
        arguments.addAll(sources);
        return sources.isEmpty() || ToolProvider.getSystemJavaCompiler()
                .run(null, System.out, System.out, arguments.toArray(new String[0])) == 0;
    }

    /** Says whether the changed files now offer anything else to the other files than they did. */
    boolean hasChangedApi() throws IOException {
        List<Path> newFiles = filesIn(newClasses);
        if (!filesIn(generatedSources).isEmpty() || !newFiles.stream().allMatch(Compilation::isClass)) {
            return true;
        }
        Set<Path> kept = new HashSet<>();
        for (Path file : newFiles) {
            ClassApi api = ClassApi.of(file);
            Path installed = installedPlaceOf(file);
            kept.add(installed);
            boolean isUnchanged = Files.exists(installed) && api.isSameAs(ClassApi.of(installed));
            if (api.sourceName == null || !(api.isLocal || isUnchanged)) {
                return true;
            }
        }
        for (Path file : oldClassesOfChangedSources()) {
            if (!kept.contains(file) && !ClassApi.of(file).isLocal) {
                return true;
            }
        }
        // A file that no longer declares anything leaves no trace of its package.
        return newFiles.size() < changedSources.size();
    }

    private List<Path> oldClassesOfChangedSources() throws IOException {
        Set<Path> sources = new HashSet<>();
        for (Path file : filesIn(newClasses)) {
            sources.add(installedPlaceOf(file).resolveSibling(ClassApi.of(file).sourceName));
        }
        Set<Path> packages = sources.stream().map(Path::getParent).collect(Collectors.toSet());
        List<Path> found = new ArrayList<>();
        for (Path file : filesIn(output)) {
            if (isClass(file) && packages.contains(file.getParent())) {
                String sourceName = ClassApi.of(file).sourceName;
                if (sourceName != null && sources.contains(file.resolveSibling(sourceName))) {
                    found.add(file);
                }
            }
        }
        return found;
    }

    /** Puts the new classes in the place of those that they outdate. */
    void install() throws IOException {
        for (Path file : isWhole ? filesIn(output) : oldClassesOfChangedSources()) {
            // Maven makes an empty class of each package's description, where javac makes none.
            if (isClass(file) && !file.endsWith("package-info.class")) {
                Files.delete(file);
            }
        }
        for (Path file : filesIn(newClasses)) {
            Files.createDirectories(installedPlaceOf(file).getParent());
            Files.move(file, installedPlaceOf(file), StandardCopyOption.REPLACE_EXISTING);
        }
    }

    /** Returns a new class that is not just as the build made it, or null if there is none. */
    Path firstDifference() throws IOException {
        for (Path file : filesIn(newClasses)) {
            Path installed = installedPlaceOf(file);
            boolean isSame = Files.exists(installed)
                    && Arrays.equals(Files.readAllBytes(file), Files.readAllBytes(installed));
            if (isClass(file) && !isSame) {
                return file.getFileName();
            }
        }
        return null;
    }

    private Path installedPlaceOf(Path newFile) {
        return output.resolve(newClasses.relativize(newFile));
    }

    private static boolean isClass(Path file) {
        return file.toString().endsWith(".class");
    }

    private static List<Path> filesIn(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            return new ArrayList<>();
        }
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(Files::isRegularFile).collect(Collectors.toList());
        }
    }
}
