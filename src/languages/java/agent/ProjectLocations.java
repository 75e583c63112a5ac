package forewarn;

import java.io.File;
import java.net.URISyntaxException;
import java.net.URL;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Tells the project's classes from those of libraries, by where they were built. */
final class ProjectLocations {
    /** The jars that Maven and Gradle build. */
    private static final String BUILT_JAR = ".*/(target|build/libs)/[^/]*";

    private final String root;
    /** Whether each place that classes were loaded from is the project's, by its URL. */
    private final Map<String, Boolean> isProjectLocation = new ConcurrentHashMap<>();
    /** This is filled while a class loads, when waiting for a lock could end in a deadlock. */
    private final Queue<String> newClassFolders = new ConcurrentLinkedQueue<>();

    ProjectLocations(String root) {
        this.root = root;
    }

    /** Returns a folder of the project's classes that has not been returned yet, or else null. */
    String takeNewClassFolder() {
        return newClassFolders.poll();
    }

    boolean isProjectClass(ProtectionDomain domain) {
        CodeSource source = domain == null ? null : domain.getCodeSource();
        if (source == null || source.getLocation() == null) {
            return false;
        }
        // `computeIfAbsent` will not do: examining a location can load a class, and so come here.
        String url = source.getLocation().toString();
        Boolean isInProject = isProjectLocation.get(url);
        if (isInProject == null) {
            isInProject = examineLocation(source.getLocation());
            isProjectLocation.put(url, isInProject);
        }
        return isInProject;
    }

    /** Says whether the project built this folder or jar, and notes it if it is such a folder. */
    private boolean examineLocation(URL location) {
        File file;
        try {
            file = new File(location.toURI());
        } catch (URISyntaxException | IllegalArgumentException notAFile) {
            return false;
        }
        String path = file.getPath();
        if (!path.startsWith(root + "/")) {
            return false;
        }
        if (file.isDirectory()) {
            newClassFolders.add(path);
            return true;
        }
        return path.matches(BUILT_JAR);
    }
}
