package forewarn;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A method of the JDK or of a library whose calls are reported, and the table of them all. The
 * table covers Java 8 and later, so a given JDK has only some of its methods.
 */
final class WatchedMethod {
    /** A reported value is one of these two, or else the local variable with that index. */
    static final int NOTHING = -1;
    static final int RESULT = -2;
    private static final int THIS = 0;

    private static final String STRING = "Ljava/lang/String;";
    private static final String FILE = "Ljava/io/File;";
    private static final String PATH = "Ljava/nio/file/Path;";
    private static final String ADDRESS = "Ljava/net/SocketAddress;";
    private static final String[] FILE_SYSTEM_PROVIDERS = {
        "sun/nio/fs/AbstractFileSystemProvider",
        "sun/nio/fs/UnixFileSystemProvider",
        "sun/nio/fs/LinuxFileSystemProvider",
        "sun/nio/fs/BsdFileSystemProvider",
    };
    private static final Map<String, List<WatchedMethod>> BY_CLASS = new HashMap<>();

    final Call call;
    /** How the method's name and descriptor start, which may fit several overloads. */
    final String signatureStart;
    final int first;
    final int second;
    /** Whether the call is reported once it has succeeded, and not as it starts. */
    boolean reportsOnReturn;

    static {
        watchOldFiles();
        watchNewFiles();
        watchArchives();
        watchReflection();
        watchOtherProcesses();
        watchSpring();
        watchFrameworks();
        watch(Call.READ_VARIABLE, "java/lang/System", "getenv(" + STRING, 0, NOTHING);
        watch(Call.READ_VARIABLE, "java/lang/System", "getenv()", NOTHING, NOTHING);
        watch(Call.SET_PROPERTY, "java/lang/System", "setProperty(", 0, NOTHING);
        watch(Call.READ_PROPERTY, "java/lang/System", "getProperty(", 0, NOTHING);
        watch(Call.GET_BUNDLE, "java/util/ResourceBundle", "getBundle(", NOTHING, NOTHING);
    }

    private WatchedMethod(Call call, String signatureStart, int first, int second) {
        this.call = call;
        this.signatureStart = signatureStart;
        this.first = first;
        this.second = second;
    }

    /** Returns null if the class, whose name has slashes, has no watched method. */
    static List<WatchedMethod> inClass(String className) {
        return BY_CLASS.get(className);
    }

    private static void watchOldFiles() {
        watch(Call.READ, "java/io/FileInputStream", "<init>(" + FILE, 1, NOTHING);
        watch(Call.WRITE, "java/io/FileOutputStream", "<init>(" + FILE + "Z", 1, NOTHING);
        watch(Call.OPEN, "java/io/RandomAccessFile", "<init>(" + FILE + STRING, 1, 2);
        String file = "java/io/File";
        for (String name : "exists isFile isDirectory canRead canExecute lastModified".split(" ")) {
            watch(Call.PROBE, file, name + "(", THIS, NOTHING);
        }
        watch(Call.MEASURE, file, "length(", THIS, NOTHING);
        watch(Call.LIST, file, "list(", THIS, NOTHING);
        watch(Call.LIST, file, "listFiles(", THIS, NOTHING);
        watch(Call.WRITE, file, "createNewFile(", THIS, NOTHING);
        watch(Call.COPY, file, "renameTo(", THIS, 1);
        watch(Call.READ, "java/lang/System", "load(" + STRING, 0, NOTHING);
    }

    private static void watchNewFiles() {
        String openers = "newByteChannel newFileChannel newAsynchronousFileChannel";
        String probers = "checkAccess exists isDirectory isRegularFile isReadable isExecutable"
                + " readAttributes readAttributesIfExists getFileAttributeView";
        for (String provider : FILE_SYSTEM_PROVIDERS) {
            for (String name : openers.split(" ")) {
                watch(Call.OPEN, provider, name + "(" + PATH, 1, 2);
            }
            for (String name : probers.split(" ")) {
                watch(Call.PROBE, provider, name + "(" + PATH, 1, NOTHING);
            }
            watch(Call.LIST, provider, "newDirectoryStream(" + PATH, 1, NOTHING);
            watch(Call.COPY, provider, "copy(" + PATH + PATH, 1, 2);
            watch(Call.COPY, provider, "move(" + PATH + PATH, 1, 2);
        }
        watch(Call.MEASURE, "java/nio/file/Files", "size(" + PATH, 0, NOTHING);
    }

    private static void watchArchives() {
        watch(Call.READ_ENTRY, "java/util/zip/ZipFile", "getInputStream(", THIS, 1);
        watch(Call.PROBE_ENTRY, "java/util/zip/ZipFile", "getEntry(" + STRING + ")", THIS, 1);
        watch(Call.PROBE_ENTRY, "java/util/jar/JarFile", "getEntry(" + STRING + ")", THIS, 1);
        for (String archive : new String[] {"java/util/zip/ZipFile", "java/util/jar/JarFile"}) {
            watch(Call.LIST_ENTRIES, archive, "entries()", THIS, NOTHING);
            watch(Call.LIST_ENTRIES, archive, "stream()", THIS, NOTHING);
        }
    }

    private static void watchReflection() {
        // Every question about fields, methods or constructors goes through the first of these.
        String examiners = "reflectionData annotationData getDeclaredClasses getGenericInfo"
                + " getEnumConstantsShared enumConstantDirectory getRecordComponents"
                + " getPermittedSubclasses";
        for (String name : examiners.split(" ")) {
            watch(Call.REFLECT, "java/lang/Class", name + "()", THIS, NOTHING);
        }
        watch(Call.SEEK_CLASS, "java/lang/Class", "forName(" + STRING, 0, NOTHING);
    }

    private static void watchOtherProcesses() {
        watchReturn(Call.START_PROCESS, "java/lang/ProcessImpl", "start(", RESULT, NOTHING);
        String[] servers = {
            "java/net/ServerSocket",
            "sun/nio/ch/ServerSocketChannelImpl",
            "sun/nio/ch/AsynchronousServerSocketChannelImpl",
        };
        for (String server : servers) {
            watchReturn(Call.LISTEN, server, "bind(" + ADDRESS + "I", THIS, NOTHING);
        }
        watchReturn(Call.CONNECT, "java/net/Socket", "connect(" + ADDRESS + "I", THIS, 1);
        String channel = "sun/nio/ch/SocketChannelImpl";
        watchReturn(Call.CONNECT, channel, "connect(" + ADDRESS, THIS, 1);
        watchReturn(Call.CONNECT, channel, "blockingConnect(" + ADDRESS, THIS, 1);
        String asynchronousChannel = "sun/nio/ch/UnixAsynchronousSocketChannelImpl";
        watchReturn(Call.CONNECT, asynchronousChannel, "implConnect(" + ADDRESS, THIS, 1);
    }

    private static void watchSpring() {
        String spring = "org/springframework/";
        watchReturn(Call.GET_CONTEXT,
                spring + "test/context/cache/DefaultCacheAwareContextLoaderDelegate",
                "loadContext(", RESULT, NOTHING);
        // This is the last step in making any bean, and it gets the bean without its proxies.
        watch(Call.MAKE_BEAN, spring + "beans/factory/support/AbstractBeanFactory",
                "registerDisposableBeanIfNecessary(" + STRING + "Ljava/lang/Object;", 2, NOTHING);
        watch(Call.CACHE_RESULT, spring + "cache/interceptor/CacheAspectSupport",
                "invokeOperation(", NOTHING, NOTHING);
    }

    private static void watchFrameworks() {
        String descriptors = "org/junit/jupiter/engine/descriptor/";
        for (String name : new String[] {"ClassBasedTestDescriptor", "ClassTestDescriptor"}) {
            watch(Call.PREPARE_CLASS, descriptors + name, "prepare(", THIS, NOTHING);
        }
        String builder = "org/junit/runners/model/RunnerBuilder";
        watch(Call.PREPARE_CLASS, builder, "safeRunnerForClass(", 1, NOTHING);
        watchReturn(Call.FINISH_PREPARING, builder, "safeRunnerForClass(", NOTHING, NOTHING);
        // This is where TestNG calls a method's data provider.
        for (String name : new String[] {"Invoker", "TestInvoker", "invokers/TestInvoker"}) {
            watch(Call.PREPARE_CLASS, "org/testng/internal/" + name,
                    "invokeTestMethods(Lorg/testng/ITestNGMethod;", 1, NOTHING);
        }
    }

    private static WatchedMethod watch(
            Call call, String className, String signatureStart, int first, int second) {
        WatchedMethod method = new WatchedMethod(call, signatureStart, first, second);
        BY_CLASS.putIfAbsent(className, new ArrayList<>());
        BY_CLASS.get(className).add(method);
        return method;
    }

    private static void watchReturn(
            Call call, String className, String signatureStart, int first, int second) {
        watch(call, className, signatureStart, first, second).reportsOnReturn = true;
    }
}
