package forewarn;

import java.io.File;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.IllegalClassFormatException;
import java.lang.instrument.Instrumentation;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.URISyntaxException;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.JarFile;

/** Starts in each test JVM: hooks JUnit, and has JaCoCo measure the project's own classes. */
public final class Agent {
    private static final Map<String, Boolean> OWN_LOCATIONS = new ConcurrentHashMap<>();
    private static Object jacoco;

    private Agent() {}

    public static void premain(String folder, Instrumentation jvm) throws Exception {
        Plan plan = new Plan(folder);
        Recorder.open(plan, plan.coverage ? startCoverage(plan, jvm) : null);
        Order.load(plan);
        jvm.addTransformer(new Weaver());
    }

    /** Gives what ran since it was last called. */
    private static Callable<byte[]> startCoverage(Plan plan, Instrumentation jvm) throws Exception {
        // Two JaCoCo agents would instrument each other's probes, so the build's own is used if it has one.
        boolean theirs = ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .anyMatch(argument -> argument.matches("(?i)-javaagent:[^=]*jacoco[^/=]*\\.jar(=.*)?"));
        String holder = "org.jacoco.agent.rt.RT";
        if (!theirs) {
            try (JarFile jar = new JarFile(plan.jacoco)) {
                jvm.appendToSystemClassLoaderSearch(jar);
                String main = jar.getManifest().getMainAttributes().getValue("Premain-Class");
                Class.forName(main).getMethod("premain", String.class, Instrumentation.class)
                        .invoke(null, "output=none", limitedTo(plan, jvm));
                holder = main.substring(0, main.lastIndexOf('.')) + ".Agent";
            }
        }
        String source = holder;
        Method[] dump = new Method[1];
        return () -> {
            if (jacoco == null) {
                jacoco = Class.forName(source).getMethod(theirs ? "getAgent" : "getInstance").invoke(null);
                dump[0] = Class.forName("org.jacoco.agent.rt.IAgent").getMethod("getExecutionData", boolean.class);
            }
            return (byte[]) dump[0].invoke(jacoco, true);
        };
    }

    /** JaCoCo can choose classes only by name, and we know them by where they were built. */
    private static Instrumentation limitedTo(Plan plan, Instrumentation jvm) {
        Class<?>[] type = {Instrumentation.class};
        return (Instrumentation) Proxy.newProxyInstance(Agent.class.getClassLoader(), type, (self, method, given) -> {
            if (method.getName().equals("addTransformer")) {
                ClassFileTransformer instrumenter = (ClassFileTransformer) given[0];
                given[0] = new ClassFileTransformer() {
                    @Override
                    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain,
                            byte[] bytes) throws IllegalClassFormatException {
                        return isOwn(plan, domain) ? instrumenter.transform(loader, name, old, domain, bytes) : null;
                    }
                };
            }
            return method.invoke(jvm, given);
        });
    }

    private static boolean isOwn(Plan plan, ProtectionDomain domain) {
        CodeSource source = domain == null ? null : domain.getCodeSource();
        if (source == null || source.getLocation() == null) {
            return false;
        }
        String location = source.getLocation().toString();
        Boolean own = OWN_LOCATIONS.get(location);
        if (own == null) {
            try {
                File place = new File(source.getLocation().toURI());
                String path = place.getPath();
                own = path.startsWith(plan.root + "/")
                        && (place.isDirectory() || path.matches(".*/(target|build/libs)/[^/]*"));
                if (own && place.isDirectory()) {
                    Recorder.noteClasses(path);
                }
            } catch (URISyntaxException | IllegalArgumentException notAFile) {
                own = false;
            }
            OWN_LOCATIONS.put(location, own);
        }
        return own;
    }
}
