package forewarn;

import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.IllegalClassFormatException;
import java.lang.instrument.Instrumentation;
import java.lang.management.ManagementFactory;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.security.ProtectionDomain;
import java.util.jar.JarFile;

/** Has JaCoCo measure the project's own classes, and reads its probes. */
final class Jacoco {
    private static final String AGENT_OPTION = "(?i)-javaagent:[^=]*jacoco[^/=]*\\.jar(=.*)?";

    private final ProjectLocations project;

    /** The class, and its static method, that return the running JaCoCo agent. */
    private String agentClass = "org.jacoco.agent.rt.RT";
    private String agentGetter = "getAgent";
    /** These are looked up on first use, since the build's JaCoCo may start after this agent. */
    private Object agent;
    private Method getExecutionData;

    private Jacoco(ProjectLocations project) {
        this.project = project;
    }

    static Jacoco start(Plan plan, ProjectLocations project, Instrumentation jvm)
            throws IOException, ReflectiveOperationException {
        Jacoco jacoco = new Jacoco(project);
        // Two JaCoCo agents would instrument each other's probes, so the build's own comes first.
        if (!buildHasItsOwnAgent()) {
            jacoco.startAgent(plan.jacocoAgentJar(), jvm);
        }
        return jacoco;
    }

    /** Returns the probes that were hit since the last call, in JaCoCo's own format. */
    byte[] takeProbes() throws ReflectiveOperationException {
        if (agent == null) {
            agent = Class.forName(agentClass).getMethod(agentGetter).invoke(null);
            getExecutionData = Class.forName("org.jacoco.agent.rt.IAgent")
                    .getMethod("getExecutionData", boolean.class);
        }
        boolean reset = true;
        return (byte[]) getExecutionData.invoke(agent, reset);
    }

    private static boolean buildHasItsOwnAgent() {
        for (String option : ManagementFactory.getRuntimeMXBean().getInputArguments()) {
            if (option.matches(AGENT_OPTION)) {
                return true;
            }
        }
        return false;
    }

    private void startAgent(String jarPath, Instrumentation jvm)
            throws IOException, ReflectiveOperationException {
        try (JarFile jar = new JarFile(jarPath)) {
            jvm.appendToSystemClassLoaderSearch(jar);
            String mainClass = jar.getManifest().getMainAttributes().getValue("Premain-Class");
            Class.forName(mainClass)
                    .getMethod("premain", String.class, Instrumentation.class)
                    .invoke(null, "output=none", limitedToProject(jvm));
            // The name of JaCoCo's inner package differs between its versions.
            agentClass = mainClass.substring(0, mainClass.lastIndexOf('.')) + ".Agent";
            agentGetter = "getInstance";
        }
    }

    /**
     * Returns a view of the JVM in which a transformer sees only the project's classes. JaCoCo can
     * choose classes only by name, and the project's are known by where they were built.
     */
    private Instrumentation limitedToProject(Instrumentation jvm) {
        InvocationHandler handler = (proxy, method, arguments) -> {
            // On Java 8, JaCoCo has a second transformer, which must see a class of the JDK.
            if (method.getName().equals("addTransformer")
                    && arguments[0].getClass().getName().endsWith(".CoverageTransformer")) {
                arguments[0] = new ProjectTransformer((ClassFileTransformer) arguments[0]);
            }
            return method.invoke(jvm, arguments);
        };
        Class<?>[] interfaces = {Instrumentation.class};
        ClassLoader loader = Jacoco.class.getClassLoader();
        return (Instrumentation) Proxy.newProxyInstance(loader, interfaces, handler);
    }

    /** Passes the project's classes to another transformer, and leaves the rest unchanged. */
    private final class ProjectTransformer implements ClassFileTransformer {
        private final ClassFileTransformer inner;

        ProjectTransformer(ClassFileTransformer inner) {
            this.inner = inner;
        }

        @Override
        public byte[] transform(
                ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] code)
                throws IllegalClassFormatException {
            if (!project.isProjectClass(domain)) {
                return null;
            }
            return inner.transform(loader, name, old, domain, code);
        }
    }
}
