package forewarn;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Listens to TestNG, and reports its tests. A `result` here is an `ITestResult`. */
final class TestNgEvents implements InvocationHandler {
    /** How many rows of each method have started. */
    private static final Map<String, Integer> ROW_COUNTS = new HashMap<>();
    /** The id of each running test, by its result. */
    private static final Map<Object, String> IDS = new IdentityHashMap<>();
    /** The id of the test that this thread is about to try again, if any. */
    private static final ThreadLocal<String> RETRIED_ID = new ThreadLocal<>();

    /** Whether the project has an interceptor of its own, which decides the order. */
    private final boolean hasOtherInterceptor;

    private TestNgEvents(boolean hasOtherInterceptor) {
        this.hasOtherInterceptor = hasOtherInterceptor;
    }

    /** Takes a `TestRunner` that is about to run. */
    static void listenTo(Object runner) throws ReflectiveOperationException {
        // TestNG's engine for the JUnit Platform finds the tests by a run that calls none of them.
        if (Recorder.isInsideTest() || Boolean.getBoolean("testng.mode.dryrun")) {
            return;
        }
        TestNgEvents handler = new TestNgEvents(hasOtherInterceptor(runner));
        Object listener = handler.proxy(runner, "ITestListener", "IConfigurationListener",
                "IConfigurationListener2");
        add(runner, listener, "addListener", Object.class);
        if (Ranks.shouldFollowPlan()) {
            Object interceptor = handler.proxy(runner, "IMethodInterceptor");
            add(runner, interceptor, "addMethodInterceptor",
                    Reflection.classSeenBy(runner, "org.testng.IMethodInterceptor"));
        }
    }

    private static boolean hasOtherInterceptor(Object runner) throws ReflectiveOperationException {
        try {
            Object all = Reflection.field(runner.getClass(), "m_methodInterceptors").get(runner);
            // TestNG has one interceptor of its own.
            return ((List<?>) all).size() > 1;
        } catch (NoSuchFieldException | LinkageError unknown) {
            return false;
        }
    }

    /** Implements those of TestNG's interfaces that its version has. */
    private Object proxy(Object runner, String... interfaceNames) {
        List<Class<?>> interfaces = new ArrayList<>();
        for (String name : interfaceNames) {
            try {
                interfaces.add(Reflection.classSeenBy(runner, "org.testng." + name));
            } catch (ClassNotFoundException mergedInLaterVersions) {
                // Another of the interfaces has its methods there.
            }
        }
        ClassLoader loader = interfaces.get(0).getClassLoader();
        return Proxy.newProxyInstance(loader, interfaces.toArray(new Class<?>[0]), this);
    }

    /**
     * Calls `addListener`, or the method that early versions have in its place. Reflection would
     * load the types of all the runner's methods, and some are of libraries that may be absent.
     */
    private static void add(Object runner, Object listener, String oldName, Class<?> oldParameter)
            throws ReflectiveOperationException {
        Class<?> parameter = Reflection.classSeenBy(runner, "org.testng.ITestNGListener");
        Lookup lookup = MethodHandles.publicLookup();
        MethodHandle adder;
        try {
            adder = lookup.bind(runner, "addListener", methodType(void.class, parameter));
        } catch (NoSuchMethodException earlyVersion) {
            adder = lookup.bind(runner, oldName, methodType(void.class, oldParameter));
        }
        try {
            adder.invokeWithArguments(listener);
        } catch (Throwable thrown) {
            throw new InvocationTargetException(thrown);
        }
    }

    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) throws Exception {
        switch (method.getName()) {
            case "equals":
                return proxy == arguments[0];
            case "hashCode":
                return System.identityHashCode(proxy);
            case "toString":
                return "forewarn";
            case "isEnabled":
                return true;
            default:
                break;
        }
        boolean isInterception = method.getName().equals("intercept");
        boolean wasHeard = OwnWork.stopHearing();
        try {
            if (isInterception) {
                return TestNgOrder.arranged((List<?>) arguments[0], !hasOtherInterceptor);
            }
            // Later versions tell of each set-up method twice, once with a second argument.
            if (arguments.length == 1) {
                onEvent(method.getName(), arguments[0]);
            }
        } catch (ReflectiveOperationException | RuntimeException | LinkageError error) {
            Recorder.reportError(error);
        } finally {
            OwnWork.resumeHearing(wasHeard);
        }
        return isInterception ? arguments[0] : null;
    }

    private static void onEvent(String event, Object result) throws ReflectiveOperationException {
        if (event.equals("onTestStart")) {
            String id = idOf(result);
            Recorder.start(id, id);
        } else if (event.startsWith("onTest")) {
            onTestEnd(event, result);
        } else if (event.contains("Configuration")) {
            onSetUpEvent(event, result);
        }
    }

    private static void onTestEnd(String event, Object result) throws ReflectiveOperationException {
        String id = idOf(result);
        Recorder.start(id, id);
        Throwable thrown = (Throwable) Reflection.get(result, "getThrowable");
        if (event.equals("onTestSkipped") && wasRetried(result)) {
            RETRIED_ID.set(id);
            Recorder.fail(id, id, thrown);
        } else if (event.equals("onTestSkipped")) {
            boolean isDisabled = false;
            Recorder.skip(id, id, isDisabled);
        } else if (event.equals("onTestFailure") || event.equals("onTestFailedWithTimeout")) {
            Recorder.fail(id, id, thrown);
        }
        Recorder.finish(id);
        synchronized (IDS) {
            IDS.remove(result);
        }
    }

    /** What sets up a suite, a `<test>` or a group may serve any class, so no class owns it. */
    private static void onSetUpEvent(String event, Object result)
            throws ReflectiveOperationException {
        Object method = Reflection.get(result, "getMethod");
        boolean servesOneClass = false;
        for (String kind : "BeforeClass AfterClass BeforeMethod AfterMethod".split(" ")) {
            servesOneClass |= (Boolean) Reflection.get(method, "is" + kind + "Configuration");
        }
        String className = classNameOf(result);
        if (event.equals("onConfigurationFailure")) {
            String id = className + "#" + Recorder.WHOLE_CLASS;
            Recorder.fail(id, id, (Throwable) Reflection.get(result, "getThrowable"));
        }
        if (servesOneClass && event.equals("beforeConfiguration")) {
            Recorder.startClass(className);
        } else if (servesOneClass) {
            Recorder.finishClass(className);
        }
    }

    private static boolean wasRetried(Object result) throws ReflectiveOperationException {
        try {
            return (Boolean) Reflection.get(result, "wasRetried");
        } catch (NoSuchMethodException beforeVersion7) {
            return false;
        }
    }

    private static String classNameOf(Object result) throws ReflectiveOperationException {
        return (String) Reflection.get(Reflection.get(result, "getTestClass"), "getName");
    }

    /** A method that has parameters or runs repeatedly gets a number for each of its runs. */
    private static String idOf(Object result) throws ReflectiveOperationException {
        Object method = Reflection.get(result, "getMethod");
        String function = classNameOf(result) + "#" + Reflection.get(method, "getMethodName");
        boolean hasParameters = ((Object[]) Reflection.get(result, "getParameters")).length > 0;
        synchronized (IDS) {
            String id = IDS.get(result);
            if (id == null && RETRIED_ID.get() != null && RETRIED_ID.get().startsWith(function)) {
                id = RETRIED_ID.get();
                RETRIED_ID.remove();
            } else if (id == null) {
                int row = ROW_COUNTS.merge(function, 1, Integer::sum);
                id = hasParameters || row > 1 ? function + "[" + row + "]" : function;
            }
            IDS.put(result, id);
            return id;
        }
    }
}
