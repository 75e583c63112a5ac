package forewarn;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Tells who made a call, from the stack above the project's innermost frame. */
final class Caller {
    /** This stands for a reader that keeps what it read for the whole JVM. */
    private static final String EVERYONE = "*";
    private static final String BUNDLES = "java.util.ResourceBundle";
    private static final String[] JDK = {
        "java.", "javax.", "jdk.", "sun.", "com.sun.", "forewarn.",
    };
    /** The JDK looks for its drivers, providers and logging settings only once. */
    private static final String[] JDK_SERVICES = {"java.util.ServiceLoader", "java.util.logging."};
    private static final String[] BUILD_TOOLS = {"org.apache.maven.surefire.", "org.gradle."};
    /** These hand on what they read, and keep none of it for another test class. */
    private static final String[] NON_CACHING_LIBRARIES = {
        "org.junit.", "org.testng.", "org.spockframework.", "org.apache.maven.surefire.",
        "org.gradle.", "worker.org.gradle.", "org.assertj.", "org.hamcrest.",
        "org.apache.commons.io.", "com.google.common.", "kotlin.", "org.codehaus.groovy.",
    };
    /** These read a class file for what it declares, and pass over the code of its methods. */
    private static final String[] DECLARATION_READERS = {
        "org.springframework.core.type.",
        "org.springframework.core.LocalVariableTable",
        "org.hibernate.boot.",
        "org.jboss.jandex.",
        "org.aspectj.",
        "org.apache.catalina.startup.",
        "net.bytebuddy.",
    };
    /** These start a program to learn about the JVM or the system, and never to run the project. */
    private static final String[] SYSTEM_TOOLS = {
        "net.bytebuddy.agent.", "com.sun.jna.", "org.apache.maven.surefire.booter.PpidChecker",
    };

    /** The innermost comes first. */
    private final List<StackTraceElement> frames = new ArrayList<>();
    private boolean isCalledByProject;

    Caller(ProjectClasses project) {
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            if (project.has(frame.getClassName())) {
                isCalledByProject = true;
                break;
            }
            frames.add(frame);
        }
    }

    /** Whether one of the JDK's loaders is at work. The classes of any other may have no probes. */
    boolean loadsClass() {
        for (StackTraceElement frame : frames) {
            if (!isIn(frame, JDK)) {
                return false;
            }
            String method = frame.getMethodName();
            if (method.equals("defineClass") || method.equals("findClass")) {
                return true;
            }
        }
        return false;
    }

    boolean readsOnlyDeclarations() {
        return hasFrameIn(DECLARATION_READERS);
    }

    boolean runsSystemTool() {
        return hasFrameIn(SYSTEM_TOOLS);
    }

    /** Whether the file is opened as an archive, whose entries are then reported one by one. */
    boolean opensArchive() {
        return hasFrameIn("java.util.zip.ZipFile");
    }

    /** Whether the project's own code made the call, with no library in between. */
    boolean isProject() {
        return isCalledByProject && frames.stream().allMatch(frame -> isIn(frame, JDK));
    }

    /** Whether the build tool itself made the call, and not some code that it runs. */
    boolean isBuildTool() {
        for (StackTraceElement frame : frames) {
            if (frame.getClassName().equals("forewarn.Launcher")) {
                return !isCalledByProject;
            }
            if (!isIn(frame, JDK)) {
                return !isCalledByProject && isIn(frame, BUILD_TOOLS);
            }
        }
        return false;
    }

    /** Returns the packages of the libraries on the stack. Any of them may cache what is read. */
    Set<String> libraries() {
        Set<String> packages = new TreeSet<>();
        for (StackTraceElement frame : frames) {
            String name = frame.getClassName();
            if (frame.getMethodName().equals("<clinit>") || isIn(frame, JDK_SERVICES)) {
                packages.add(EVERYONE);
            } else if (name.startsWith(BUNDLES)) {
                packages.add(BUNDLES);
            } else if (!isIn(frame, JDK) && !isIn(frame, NON_CACHING_LIBRARIES)) {
                packages.add(outerPackageOf(name));
            }
        }
        return packages;
    }

    /** The first three parts of a name are enough to tell libraries apart. */
    private static String outerPackageOf(String className) {
        int end = -1;
        for (int part = 0; part < 3 && className.indexOf('.', end + 1) >= 0; part++) {
            end = className.indexOf('.', end + 1);
        }
        return end < 0 ? className : className.substring(0, end);
    }

    private boolean hasFrameIn(String... prefixes) {
        for (StackTraceElement frame : frames) {
            if (isIn(frame, prefixes)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isIn(StackTraceElement frame, String[] prefixes) {
        for (String prefix : prefixes) {
            if (frame.getClassName().startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }
}
