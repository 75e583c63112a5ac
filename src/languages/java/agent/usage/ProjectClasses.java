package forewarn;

import java.io.File;
import java.lang.instrument.ClassFileTransformer;
import java.net.URISyntaxException;
import java.security.ProtectionDomain;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/** Gives the project's classes their entry probes as they load, and keeps a list of them. */
final class ProjectClasses implements ClassFileTransformer {
    private final Predicate<ProtectionDomain> isProjectCode;
    /** A name has several classes if several loaders defined it. */
    private final Map<String, List<ProjectClass>> classesByName = new ConcurrentHashMap<>();
    private final Map<String, String> locationsByPackage = new ConcurrentHashMap<>();
    private final Queue<ProjectClass> newClasses = new ConcurrentLinkedQueue<>();

    ProjectClasses(Predicate<ProtectionDomain> isProjectCode) {
        this.isProjectCode = isProjectCode;
    }

    boolean has(String name) {
        return classesByName.containsKey(name);
    }

    /** Returns the class of this name, from that loader if possible, or else null. */
    ProjectClass find(String name, ClassLoader loader) {
        List<ProjectClass> namesakes = classesByName.get(name);
        if (namesakes == null) {
            return null;
        }
        ProjectClass found = null;
        for (ProjectClass namesake : namesakes) {
            if (found == null || namesake.loader.get() == loader) {
                found = namesake;
            }
        }
        return found;
    }

    /** Returns where the project's classes of the same package came from, or else null. */
    String locationOfNeighbours(String className) {
        return locationsByPackage.get(packageOf(className));
    }

    /** Returns a class that has not been returned yet, or else null. */
    ProjectClass takeNewClass() {
        return newClasses.poll();
    }

    @Override
    public byte[] transform(
            ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] code) {
        if (loader == null || name == null || !isProjectCode.test(domain)) {
            return null;
        }
        try {
            if (old == null) {
                return addClass(loader, name, domain, code);
            }
            // A library of mocks has the JVM transform a class again, from its unprobed code.
            ProjectClass known = find(old.getName(), loader);
            return known != null && known.hasProbes ? EntryProbes.add(known, code) : null;
        } catch (URISyntaxException | RuntimeException | LinkageError error) {
            Activities.reportLoss(error);
            return null;
        }
    }

    private byte[] addClass(ClassLoader loader, String name, ProtectionDomain domain, byte[] code)
            throws URISyntaxException {
        String location = new File(domain.getCodeSource().getLocation().toURI()).getPath();
        ProjectClass loaded = new ProjectClass(name.replace('/', '.'), location, loader);
        byte[] probed = null;
        try {
            ClassSurvey.fillIn(loaded, code);
            // Proxies and mocks are made at run time, and borrow the location of their base class.
            if (!loaded.hasLines && loader.getResource(name + ".class") == null) {
                return null;
            }
            probed = EntryProbes.add(loaded, code);
            loaded.hasProbes = true;
        } catch (RuntimeException tooNewOrTooLarge) {
            loaded.hasProbes = false;
        }
        classesByName.putIfAbsent(loaded.name, new CopyOnWriteArrayList<>());
        classesByName.get(loaded.name).add(loaded);
        locationsByPackage.put(packageOf(loaded.name), location);
        newClasses.add(loaded);
        return probed;
    }

    private static String packageOf(String className) {
        return className.substring(0, className.lastIndexOf('.') + 1);
    }
}
