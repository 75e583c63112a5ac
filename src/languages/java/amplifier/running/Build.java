package forewarn;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.security.CodeSource;
import java.security.cert.Certificate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the build made of one version: the project's classes, and the libraries that they use. */
final class Build {
    final Path root;
    final List<String> classPath;
    /** The class files that were built from the checkout, by the names of their classes. */
    final Map<String, byte[]> classFiles = new TreeMap<>();
    final Set<String> testClasses = new HashSet<>();
    private final Map<String, URL> locations = new HashMap<>();
    private final Map<String, byte[]> instrumented = new HashMap<>();
    /** The lines that get a probe, by their class and then by their numbers in the source. */
    Map<String, Map<Integer, Changes.Line>> watchedLines = Collections.emptyMap();

    Build(String root, List<String> classPath) throws IOException {
        this.root = Paths.get(root).toRealPath();
        this.classPath = classPath;
        for (String entry : classPath) {
            Path path = Paths.get(entry);
            if (Files.exists(path) && path.toRealPath().startsWith(this.root)) {
                readClasses(path);
            }
        }
    }

    private void readClasses(Path entry) throws IOException {
        if (Files.isDirectory(entry)) {
            readClassesBelow(entry, entry);
            return;
        }
        try (FileSystem jar =
                FileSystems.newFileSystem(entry, (ClassLoader) null)) {
            readClassesBelow(jar.getPath("/"), entry);
        }
    }

    private void readClassesBelow(Path folder, Path entry) throws IOException {
        boolean holdsTests = entry.getFileName().toString().matches("test(-classes)?");
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.collect(Collectors.toList())) {
                String path = folder.relativize(file).toString();
                String name = path.replaceAll("\\.class$", "").replace('/', '.');
                // A dash marks the description of a module or a package, and a later JDK's class.
                boolean isOrdinaryClass = path.endsWith(".class") && !path.contains("-");
                if (isOrdinaryClass && !locations.containsKey(name)) {
                    classFiles.put(name, LineNumbers.addIfMissing(Files.readAllBytes(file)));
                    locations.put(name, entry.toUri().toURL());
                    if (holdsTests) {
                        testClasses.add(name);
                    }
                }
            }
        }
    }

    boolean isProductionClass(String name) {
        return classFiles.containsKey(name) && !testClasses.contains(name);
    }

    /** Each loader has static state of its own. */
    URLClassLoader newLoader() {
        List<URL> urls = new ArrayList<>();
        for (String entry : classPath) {
            try {
                urls.add(Paths.get(entry).toUri().toURL());
            } catch (IOException error) {
                throw new UncheckedIOException(error);
            }
        }
        URLClassLoader loader = new ProjectLoader(urls.toArray(new URL[0]));
        // Maven and Gradle run tests with assertions on.
        loader.setDefaultAssertionStatus(true);
        return loader;
    }

    private final class ProjectLoader extends URLClassLoader {
        ProjectLoader(URL[] urls) {
            super(urls, ClassLoader.getSystemClassLoader().getParent());
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (name.equals(Probes.class.getName())) {
                return Probes.class;
            }
            if (!classFiles.containsKey(name)) {
                return super.findClass(name);
            }
            byte[] code = instrumented.computeIfAbsent(name, key -> Instrumenter.instrument(
                    classFiles.get(name), watchedLines.getOrDefault(name, Collections.emptyMap())));
            CodeSource source = new CodeSource(locations.get(name), (Certificate[]) null);
            return defineClass(name, code, 0, code.length, source);
        }
    }
}
