package forewarn;

import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Turns files into paths from the root of the checkout. An entry of a jar is named as if the jar
 * were a folder.
 *
 * <p>A test may mock these objects and count their calls, so their names come from their fields.
 */
final class CheckoutPaths {
    private final Path root;
    private final String rootPrefix;
    private final JdkInternals jdk;
    private final long nameInFile;
    private final long nameInEntry;
    private final long nameInArchive;

    CheckoutPaths(String root, JdkInternals jdk) throws ReflectiveOperationException {
        this.root = Paths.get(root);
        rootPrefix = this.root + "/";
        this.jdk = jdk;
        nameInFile = jdk.offsetOf(File.class.getDeclaredField("path"));
        nameInEntry = jdk.offsetOf(ZipEntry.class.getDeclaredField("name"));
        nameInArchive = offsetOfArchiveName();
    }

    /** Returns the path as its user gave it, or null if that is not of a file on disk. */
    String nameOf(Object file) throws ReflectiveOperationException {
        if (file instanceof File) {
            return stringIn(file, nameInFile);
        }
        if (file instanceof ZipEntry) {
            return stringIn(file, nameInEntry);
        }
        boolean isPathOnDisk = file != null && file.getClass() == root.getClass();
        return isPathOnDisk || file instanceof String ? file.toString() : null;
    }

    /** Returns null unless the file lies in the checkout. */
    String of(Object file) throws ReflectiveOperationException {
        String name = nameOf(file);
        if (name == null) {
            return null;
        }
        try {
            Path absolute = root.getFileSystem().getPath(name).toAbsolutePath().normalize();
            return absolute.startsWith(root) ? root.relativize(absolute).toString() : null;
        } catch (InvalidPathException notInTheSystemsEncoding) {
            Activities.addBlindSpot("used a file whose name cannot be encoded");
            return null;
        }
    }

    /** Returns null unless the archive is a jar in the checkout. Any other is read as a whole. */
    String ofEntry(Object archive, String entry) throws ReflectiveOperationException {
        String archiveName = stringIn(archive, nameInArchive);
        if (entry == null || archiveName == null || !archiveName.endsWith(".jar")) {
            return null;
        }
        // Class loaders search the jars of all libraries, so those must be passed over quickly.
        if (archiveName.startsWith("/") && !archiveName.startsWith(rootPrefix)) {
            return null;
        }
        return of(archiveName + "/" + entry);
    }

    private String stringIn(Object holder, long offset) throws ReflectiveOperationException {
        return (String) jdk.read(holder, offset, String.class);
    }

    private long offsetOfArchiveName() throws ReflectiveOperationException {
        try {
            return jdk.offsetOf(ZipFile.class.getDeclaredField("name"));
        } catch (NoSuchFieldException renamedInLaterJdks) {
            return jdk.offsetOf(ZipFile.class.getDeclaredField("filePath"));
        }
    }
}
