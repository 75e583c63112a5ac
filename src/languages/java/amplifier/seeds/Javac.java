package forewarn;

import com.sun.source.util.JavacTask;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** The JDK's compiler, on the class path of one version. It writes nothing. */
final class Javac {
    private final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    /** This keeps the jars open from one task to the next. */
    private final StandardJavaFileManager files = compiler.getStandardFileManager(null, null, null);

    Javac(Build build) {
        try {
            List<File> entries =
                    build.classPath.stream().map(File::new).collect(Collectors.toList());
            files.setLocation(StandardLocation.CLASS_PATH, entries);
            files.setLocation(StandardLocation.SOURCE_PATH, Collections.emptyList());
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    static JavaFileObject fileOf(String path, String text) {
        return new SimpleJavaFileObject(Paths.get(path).toUri(), JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoresEncodingErrors) {
                return text;
            }
        };
    }

    JavacTask task(
            List<JavaFileObject> sources, DiagnosticCollector<JavaFileObject> log,
            String... options) {
        List<String> all = new ArrayList<>(Arrays.asList(options));
        Collections.addAll(all, "-proc:none", "-nowarn");
        return (JavacTask) compiler.getTask(null, files, log, all, null, sources);
    }

    boolean accepts(String path, String text) {
        DiagnosticCollector<JavaFileObject> log = new DiagnosticCollector<>();
        try {
            task(Collections.singletonList(fileOf(path, text)), log).analyze();
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
        for (Diagnostic<?> diagnostic : log.getDiagnostics()) {
            if (diagnostic.getKind() == Diagnostic.Kind.ERROR) {
                Events.LOG.println("a written test does not compile: " + diagnostic);
                return false;
            }
        }
        return true;
    }
}
