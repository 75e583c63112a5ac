package forewarn;

import java.io.File;
import java.io.FileOutputStream;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardOpenOption;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * The agent that stops a variant before it ends the JVM, starts a process or a thread, uses a
 * socket, or writes outside the scratch folder. It prevents accidents, and is no sandbox.
 */
public final class Guard implements ClassFileTransformer, BiConsumer<String, Object[]> {
    /** The JDK's classes cannot see ours, so they find the guard among the system properties. */
    private static final String PROPERTY = "forewarn.guard";

    private static final String FORBIDDEN = "forbidden";
    private static final String STARTS_THREAD = "starts a thread";
    private static final String CHANGES_FILES = "changes its files";
    private static final String OPENS_FILE = "opens a file";
    private static final String OPENS_BY_MODE = "opens a file by mode";

    /** What each guarded method does, by its class and then its name. */
    private static final Map<String, Map<String, String>> ACTIONS = new HashMap<>();
    /** The classes without which the guard would miss a whole kind of accident. */
    private static final List<String> ESSENTIAL_CLASSES = Arrays.asList(
            "java/lang/Runtime", "java/lang/ProcessBuilder", "java/net/Socket", "sun/nio/ch/Net",
            "java/io/FileOutputStream", "java/io/File", "sun/nio/fs/UnixFileSystemProvider");

    static {
        guard("java/lang/Runtime", FORBIDDEN, "exit halt");
        guard("java/lang/System", FORBIDDEN, "setProperties");
        guard("java/lang/ProcessBuilder", FORBIDDEN, "start startPipeline");
        guard("java/lang/ProcessHandleImpl", FORBIDDEN, "destroy destroyForcibly");
        guard("java/net/Socket", FORBIDDEN, "connect bind");
        guard("java/net/ServerSocket", FORBIDDEN, "bind");
        guard("java/net/DatagramSocket", FORBIDDEN, "bind connect send");
        guard("java/net/InetAddress", FORBIDDEN,
                "getAddressesFromNameService getHostFromNameService isReachable");
        guard("sun/nio/ch/Net", FORBIDDEN, "socket serverSocket");
        guard("sun/nio/ch/UnixDomainSockets", FORBIDDEN, "socket");
        guard("java/lang/Thread", STARTS_THREAD, "start");
        guard("java/lang/VirtualThread", STARTS_THREAD, "start");
        guard("java/io/FileOutputStream", CHANGES_FILES, "open");
        guard("java/io/RandomAccessFile", OPENS_BY_MODE, "<init>");
        guard("java/io/File", CHANGES_FILES, "delete deleteOnExit renameTo mkdir createNewFile "
                + "createTempFile setWritable setReadable setExecutable setReadOnly "
                + "setLastModified");
        guard("sun/nio/fs/UnixFileSystemProvider", OPENS_FILE,
                "newByteChannel newFileChannel newAsynchronousFileChannel");
        guard("sun/nio/fs/UnixFileSystemProvider", CHANGES_FILES,
                "implDelete move copy createDirectory createLink createSymbolicLink");
        guard("java/nio/file/Files", CHANGES_FILES, "setAttribute");
        // The arguments of these do not say where the file is.
        guard("sun/nio/fs/UnixSecureDirectoryStream", FORBIDDEN,
                "deleteFile deleteDirectory move newByteChannel getFileAttributeView");
        guard("sun/nio/fs/UnixFileAttributeViews$Basic", FORBIDDEN, "setTimes");
        guard("sun/nio/fs/UnixFileAttributeViews$Posix", FORBIDDEN, "setMode setOwners");
    }

    private static final Set<String> WOVEN_CLASSES = new HashSet<>();
    /** The guard is off while this is null. */
    private static volatile Path scratch;
    /** The one thread that is ours, and may do anything. */
    private static volatile Thread watchdog;

    private static void guard(String className, String action, String methods) {
        for (String method : methods.split(" ")) {
            ACTIONS.computeIfAbsent(className, name -> new HashMap<>()).put(method, action);
        }
    }

    public static void premain(String options, Instrumentation instrumentation) throws Exception {
        Guard guard = new Guard();
        System.getProperties().put(PROPERTY, guard);
        List<Class<?>> classes = new ArrayList<>();
        for (String name : ACTIONS.keySet()) {
            try {
                classes.add(Class.forName(name.replace('/', '.'), false, null));
            } catch (ClassNotFoundException notInThisJdk) {
                // What such a class does cannot be done here either.
            }
        }
        instrumentation.addTransformer(guard, true);
        instrumentation.retransformClasses(classes.toArray(new Class<?>[0]));
        instrumentation.removeTransformer(guard);
    }

    /** From now on, only the calling thread is free. */
    static void turnOn(Path scratchFolder) {
        if (!WOVEN_CLASSES.containsAll(ESSENTIAL_CLASSES)) {
            throw new IllegalStateException("variants cannot be guarded on this JDK");
        }
        watchdog = Thread.currentThread();
        scratch = scratchFolder.toAbsolutePath().normalize();
    }

    @Override
    public void accept(String action, Object[] arguments) {
        if (scratch != null && Thread.currentThread() != watchdog && !allows(action, arguments)) {
            Probes.isForbidden = true;
            throw new Probes.Stop();
        }
    }

    /** The first of the arguments is the guarded method's receiver, and its own follow. */
    private static boolean allows(String action, Object[] arguments) {
        switch (action) {
            case STARTS_THREAD:
                // The JDK starts helper threads of its own as it initializes some classes.
                return Probes.isInitializingClass();
            case OPENS_FILE:
                return isReadOnly((Set<?>) arguments[2]) || isInScratch(arguments[1]);
            case OPENS_BY_MODE:
                return "r".equals(arguments[2]) || isInScratch(arguments[1]);
            case CHANGES_FILES:
                return areAllInScratch(arguments);
            default:
                return false;
        }
    }

    private static boolean isReadOnly(Set<?> options) {
        return !options.contains(StandardOpenOption.WRITE)
                && !options.contains(StandardOpenOption.APPEND)
                && !options.contains(StandardOpenOption.DELETE_ON_CLOSE);
    }

    private static boolean areAllInScratch(Object[] arguments) {
        if (arguments[0] instanceof FileOutputStream) {
            return isInScratch(arguments[1]);
        }
        for (Object argument : arguments) {
            if ((argument instanceof File || argument instanceof Path) && !isInScratch(argument)) {
                return false;
            }
        }
        return true;
    }

    private static boolean isInScratch(Object file) {
        return Paths.get(String.valueOf(file)).toAbsolutePath().normalize().startsWith(scratch);
    }

    @Override
    public byte[] transform(
            ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] code) {
        if (!ACTIONS.containsKey(name)) {
            return null;
        }
        byte[] woven = GuardWeaver.weave(code, ACTIONS.get(name), PROPERTY);
        WOVEN_CLASSES.add(name);
        return woven;
    }
}
