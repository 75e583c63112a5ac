package forewarn;

import java.nio.file.StandardOpenOption;
import java.util.Collections;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Records the use of environment variables, of system properties and of the checkout's files. */
final class Reads {
    static final String OPENED = "opened";
    static final String PROBED = "probed";
    static final String LISTED = "listed";
    static final String VARIABLE = "variable";
    private static final String WRITTEN = "written";
    /** A class file was read for what it declares. */
    private static final String SCANNED = "scanned";
    private static final String PROPERTY_SET = "property_set";
    private static final String PROPERTY_READ = "property_read";
    private static final String CLASS_EXTENSION = ".class";
    private static final String JAR_EXTENSION = ".jar";
    private static final Set<String> NO_LIBRARIES = Collections.emptySet();

    private final CheckoutPaths paths;
    private final ProjectClasses project;
    /** The system properties that the project's own code has set. */
    private final Set<Object> ownProperties = ConcurrentHashMap.newKeySet();

    Reads(CheckoutPaths paths, ProjectClasses project) {
        this.paths = paths;
        this.project = project;
    }

    void onCall(Call call, Object first, Object second) throws ReflectiveOperationException {
        switch (call) {
            case READ:
                open(paths.of(first));
                break;
            case WRITE:
                write(paths.of(first));
                break;
            case OPEN:
                openInMode(paths.of(first), second);
                break;
            case COPY:
                open(paths.of(first));
                write(paths.of(second));
                break;
            case PROBE:
                addUnlessClassFile(PROBED, first);
                break;
            case MEASURE:
                boolean isJar = hasExtension(paths.nameOf(first), JAR_EXTENSION);
                addUnlessClassFile(isJar ? PROBED : OPENED, first);
                break;
            case LIST:
                add(LISTED, paths.of(first));
                break;
            case READ_ENTRY:
                open(paths.ofEntry(first, paths.nameOf(second)));
                break;
            case PROBE_ENTRY:
                if (!hasExtension((String) second, CLASS_EXTENSION)) {
                    add(PROBED, paths.ofEntry(first, (String) second));
                }
                break;
            case LIST_ENTRIES:
                add(LISTED, paths.ofEntry(first, ""));
                break;
            case SEEK_CLASS:
                seekClass((String) first);
                break;
            case READ_VARIABLE:
                add(VARIABLE, first == null ? "*" : (String) first);
                break;
            case SET_PROPERTY:
                if (first != null && new Caller(project).isProject()) {
                    ownProperties.add(first);
                    Activities.addRead(PROPERTY_SET, (String) first, NO_LIBRARIES);
                }
                break;
            case READ_PROPERTY:
                if (first != null && ownProperties.contains(first)) {
                    Activities.addRead(PROPERTY_READ, (String) first, NO_LIBRARIES);
                }
                break;
            default:
                throw new IllegalArgumentException(call + " is no read");
        }
    }

    private void openInMode(String path, Object mode) {
        if (path == null) {
            return;
        }
        if (mode instanceof Set) {
            Set<?> options = (Set<?>) mode;
            boolean writes = options.contains(StandardOpenOption.WRITE)
                    || options.contains(StandardOpenOption.APPEND);
            if (!writes || options.contains(StandardOpenOption.READ)) {
                open(path);
            }
            if (writes) {
                write(path);
            }
        } else {
            open(path);
            if (!"r".equals(mode)) {
                write(path);
            }
        }
    }

    private void open(String path) {
        // A file that is known already may now be read by a library that keeps it.
        if (path == null) {
            return;
        }
        Caller caller = new Caller(project);
        String kind = OPENED;
        if (path.endsWith(CLASS_EXTENSION)) {
            if (caller.loadsClass()) {
                return;
            }
            if (caller.readsOnlyDeclarations()) {
                kind = SCANNED;
            }
        } else if (path.endsWith(JAR_EXTENSION) && caller.opensArchive()) {
            kind = PROBED;
        }
        add(kind, path, caller);
    }

    private void write(String path) {
        if (path != null) {
            Activities.addRead(WRITTEN, path, NO_LIBRARIES);
        }
    }

    /** A loader looks for every class of every library in each of the project's folders. */
    private void addUnlessClassFile(String kind, Object file) throws ReflectiveOperationException {
        if (!hasExtension(paths.nameOf(file), CLASS_EXTENSION)) {
            add(kind, paths.of(file));
        }
    }

    private void seekClass(String name) throws ReflectiveOperationException {
        String location = name == null ? null : project.locationOfNeighbours(name);
        if (location != null) {
            String path = paths.of(location + "/" + name.replace('.', '/') + CLASS_EXTENSION);
            if (path != null) {
                Activities.addRead(PROBED, path, NO_LIBRARIES);
            }
        }
    }

    private void add(String kind, String subject) {
        if (subject != null && !Activities.hasRead(kind, subject)) {
            add(kind, subject, new Caller(project));
        }
    }

    private static void add(String kind, String subject, Caller caller) {
        if (!caller.isBuildTool()) {
            Activities.addRead(kind, subject, caller.libraries());
        }
    }

    private static boolean hasExtension(String name, String extension) {
        return name != null && name.endsWith(extension);
    }
}
