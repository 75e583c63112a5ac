package forewarn;

import java.lang.annotation.Annotation;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * The program that runs tests in place of a build tool's. The agent orders and reports them as
 * usual. The frameworks are the project's own, and so are reached by reflection.
 */
public final class Launcher {
    /** A test may end the JVM with any usual status, which must not be taken for one of these. */
    private static final int ALL_PASSED = 100;
    private static final int SOME_FAILED = 101;
    private static final String PLATFORM = "org.junit.platform.";

    private Launcher() {}

    /** The only argument is the file of {@link Orders}. */
    public static void main(String[] arguments) throws Exception {
        Orders orders = new Orders(arguments[0]);
        for (String property : orders.values("property")) {
            String[] nameAndValue = property.split("=", 2);
            System.setProperty(nameAndValue[0], nameAndValue[1]);
        }
        List<String> names = orders.values("class");
        if (!Ranks.keepsRunnerOrder()) {
            names.sort(Comparator.comparing(Ranks::ofClass));
        }
        List<Class<?>> classes = new ArrayList<>();
        for (String name : names) {
            boolean initializes = false;
            classes.add(Class.forName(name, initializes, ClassLoader.getSystemClassLoader()));
        }
        boolean usesPlatform = orders.value("framework").equals("platform");
        boolean hasPassed = usesPlatform ? runOnPlatform(classes) : runJunit4(classes);
        // A thread that a test left running must not keep the JVM alive.
        System.exit(hasPassed ? ALL_PASSED : SOME_FAILED);
    }

    private static boolean runOnPlatform(List<Class<?>> classes) throws Exception {
        Method selectClass = Class.forName(PLATFORM + "engine.discovery.DiscoverySelectors")
                .getMethod("selectClass", Class.class);
        List<Object> selectors = new ArrayList<>();
        for (Class<?> testClass : classes) {
            selectors.add(selectClass.invoke(null, testClass));
        }
        Class<?> builderType =
                Class.forName(PLATFORM + "launcher.core.LauncherDiscoveryRequestBuilder");
        Object builder = builderType.getMethod("request").invoke(null);
        builderType.getMethod("selectors", List.class).invoke(builder, selectors);
        Object request = builderType.getMethod("build").invoke(builder);

        Class<?> summaryType = Class.forName(PLATFORM + "launcher.listeners.SummaryGeneratingListener");
        Object listener = summaryType.getConstructor().newInstance();
        Object listeners =
                Array.newInstance(Class.forName(PLATFORM + "launcher.TestExecutionListener"), 1);
        Array.set(listeners, 0, listener);
        Object launcher = Class.forName(PLATFORM + "launcher.core.LauncherFactory")
                .getMethod("create").invoke(null);
        Class<?> requestType = Class.forName(PLATFORM + "launcher.LauncherDiscoveryRequest");
        Class.forName(PLATFORM + "launcher.Launcher")
                .getMethod("execute", requestType, listeners.getClass())
                .invoke(launcher, request, listeners);

        Object summary = summaryType.getMethod("getSummary").invoke(listener);
        Object failureCount = Class.forName(PLATFORM + "launcher.listeners.TestExecutionSummary")
                .getMethod("getTotalFailureCount").invoke(summary);
        return failureCount.equals(0L);
    }

    /** The build tools too hand JUnit 4 one class at a time. */
    private static boolean runJunit4(List<Class<?>> classes) throws Exception {
        Method runClasses =
                Class.forName("org.junit.runner.JUnitCore").getMethod("runClasses", Class[].class);
        boolean hasPassed = true;
        for (Class<?> testClass : classes) {
            if (isJunit4Test(testClass)) {
                Object result = runClasses.invoke(null, (Object) new Class<?>[] {testClass});
                hasPassed &= (Boolean) result.getClass().getMethod("wasSuccessful").invoke(result);
            }
        }
        return hasPassed;
    }

    private static boolean isJunit4Test(Class<?> testClass) throws ClassNotFoundException {
        if (Modifier.isAbstract(testClass.getModifiers())) {
            return false;
        }
        boolean isTest = Class.forName("junit.framework.Test").isAssignableFrom(testClass)
                || testClass.isAnnotationPresent(annotation("org.junit.runner.RunWith"));
        for (Class<?> owner = testClass; owner != null; owner = owner.getSuperclass()) {
            for (Method method : owner.getDeclaredMethods()) {
                isTest |= method.isAnnotationPresent(annotation("org.junit.Test"))
                        || (method.getName().equals("suite") && Modifier.isStatic(method.getModifiers()));
            }
        }
        return isTest;
    }

    private static Class<? extends Annotation> annotation(String name) throws ClassNotFoundException {
        return Class.forName(name).asSubclass(Annotation.class);
    }
}
