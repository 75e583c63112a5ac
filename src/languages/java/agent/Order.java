package forewarn;

import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;

/**
 * Puts tests in the planned order, and removes those that are not to run, just before they would.
 *
 * <p>Tests run by rising rank. A class, or any other group, has the lowest rank of its tests.
 */
final class Order {
    /** A test that the plan does not know is new, and runs before all others. */
    private static final int NEW = -1;
    private static final int LEFT_OUT = Integer.MAX_VALUE;
    /** The annotations with which a class asks for an order of its own. */
    private static final String ORDER_ANNOTATIONS =
            "(FixMethod|TestMethod|TestClass)Order|OrderWith";

    /** The rank of each test method, and of each top-level class. */
    private static final Map<String, Integer> RANKS = new HashMap<>();
    /** The shard that runs each test method that forewarn knows. */
    private static final Map<String, Integer> SHARDS = new HashMap<>();
    private static boolean keepsRunnerOrder;
    private static int ownShard;
    private static int shardCount = 1;

    private interface Ranker {
        int rankOf(Object node) throws ReflectiveOperationException;
    }

    private Order() {}

    static void load(Plan plan) {
        keepsRunnerOrder = !plan.values("keep").isEmpty();
        for (String test : plan.values("run")) {
            String topLevelClass = test.split("[#$]")[0];
            RANKS.putIfAbsent(test, RANKS.size());
            RANKS.putIfAbsent(topLevelClass, RANKS.size());
        }
        // A method runs with all its parameters if it runs with any.
        for (String test : plan.values("leave")) {
            RANKS.putIfAbsent(test, LEFT_OUT);
        }
        for (String line : plan.values("dealt")) {
            String[] shardAndTest = line.split(" ", 2);
            SHARDS.put(shardAndTest[1], Integer.valueOf(shardAndTest[0]));
        }
        for (String line : plan.values("share")) {
            String[] shardAndCount = line.split(" ");
            ownShard = Integer.parseInt(shardAndCount[0]);
            shardCount = Integer.parseInt(shardAndCount[1]);
        }
    }

    /** Arranges the classes that Surefire is about to hand to JUnit. */
    static void arrangeSurefireClasses(Collection<?> collection)
            throws ReflectiveOperationException {
        if (!shouldArrange() || !(collection instanceof LinkedHashSet)) {
            return;
        }
        @SuppressWarnings("unchecked")
        Collection<Object> classes = (Collection<Object>) collection;
        boolean mayReorder = true;
        List<Object> arranged = arranged(classes, mayReorder, Order::rankOfClass);
        classes.clear();
        classes.addAll(arranged);
    }

    /** Arranges the children of a JUnit 4 `ParentRunner` that is about to run. */
    static void arrangeJunit4Children(Object runner) throws ReflectiveOperationException {
        if (!shouldArrange()) {
            return;
        }
        Class<?> parentRunner = Junit.classSeenBy(runner, "org.junit.runners.ParentRunner");
        Method getChildren = parentRunner.getDeclaredMethod("getFilteredChildren");
        Method describeChild = parentRunner.getDeclaredMethod("describeChild", Object.class);
        getChildren.setAccessible(true);
        describeChild.setAccessible(true);
        Object testClass = Junit.get(Junit.get(runner, "getTestClass"), "getJavaClass");
        List<Object> arranged = arranged(
                (Collection<?>) getChildren.invoke(runner),
                !fixesItsOrder((Class<?>) testClass),
                child -> rankOfDescription(describeChild.invoke(runner, child)));
        for (Field field : parentRunner.getDeclaredFields()) {
            // The field is `filteredChildren`, or `fFilteredChildren` in older versions.
            if (field.getName().endsWith("ilteredChildren")) {
                field.setAccessible(true);
                field.set(runner, arranged);
            }
        }
    }

    /** Arranges the children of a JUnit Platform engine or class that is about to run. */
    static void arrangePlatformChildren(Object descriptor) throws ReflectiveOperationException {
        List<Object> children = new ArrayList<>(Junit.childrenOf(descriptor));
        if (children.isEmpty() || !shouldArrange()) {
            return;
        }
        Object classSource = Junit.classSourceOf(descriptor);
        boolean mayReorder = classSource == null
                || !fixesItsOrder((Class<?>) Junit.get(classSource, "getJavaClass"));
        List<Object> arranged = arranged(children, mayReorder, Order::rankOfDescriptor);

        Class<?> descriptorType = Junit.descriptorInterface(descriptor);
        Method removeChild = descriptorType.getMethod("removeChild", descriptorType);
        Method addChild = descriptorType.getMethod("addChild", descriptorType);
        for (Object child : children) {
            removeChild.invoke(descriptor, child);
        }
        for (Object child : arranged) {
            addChild.invoke(descriptor, child);
        }
    }

    private static boolean shouldArrange() {
        boolean hasPlan = !RANKS.isEmpty() || shardCount != 1;
        return hasPlan && !Recorder.isInsideTest();
    }

    /** Returns the nodes that are to run, sorted by rank if that is allowed. */
    private static List<Object> arranged(Collection<?> nodes, boolean mayReorder, Ranker ranker)
            throws ReflectiveOperationException {
        Map<Object, Integer> ranks = new IdentityHashMap<>();
        List<Object> kept = new ArrayList<>();
        for (Object node : nodes) {
            int rank = ranker.rankOf(node);
            if (rank != LEFT_OUT) {
                ranks.put(node, rank);
                kept.add(node);
            }
        }
        if (mayReorder && !keepsRunnerOrder) {
            kept.sort(Comparator.comparing(ranks::get));
        }
        return kept;
    }

    private static int rankOfClass(Object testClass) {
        return RANKS.getOrDefault(((Class<?>) testClass).getName(), NEW);
    }

    private static int rankOfDescription(Object description) throws ReflectiveOperationException {
        Collection<?> children = Junit.childrenOf(description);
        if (!children.isEmpty()) {
            return lowestRank(children, Order::rankOfDescription);
        }
        Object className = Junit.get(description, "getClassName");
        return rankOfTest(className + "#" + Junit.get(description, "getMethodName"));
    }

    private static int rankOfDescriptor(Object descriptor) throws ReflectiveOperationException {
        Collection<?> children = Junit.childrenOf(descriptor);
        if (!children.isEmpty()) {
            return lowestRank(children, Order::rankOfDescriptor);
        }
        return rankOfTest(Junit.idOf(descriptor));
    }

    private static int lowestRank(Collection<?> nodes, Ranker ranker)
            throws ReflectiveOperationException {
        int lowest = LEFT_OUT;
        for (Object node : nodes) {
            lowest = Math.min(lowest, ranker.rankOf(node));
        }
        return lowest;
    }

    private static int rankOfTest(String id) {
        int parametersStart = id.indexOf('[');
        String method = parametersStart < 0 ? id : id.substring(0, parametersStart);
        return shardOf(method) == ownShard ? RANKS.getOrDefault(method, NEW) : LEFT_OUT;
    }

    private static int shardOf(String method) {
        Integer dealt = SHARDS.get(method);
        if (dealt != null) {
            return dealt;
        }
        // A method that was not dealt goes by a checksum, on which all the shards agree.
        CRC32 checksum = new CRC32();
        checksum.update(method.getBytes(StandardCharsets.UTF_8));
        return (int) (checksum.getValue() % shardCount);
    }

    /** Says whether the class, or one around it, asks for an order of its own. */
    private static boolean fixesItsOrder(Class<?> testClass) {
        for (Class<?> type = testClass; type != null; type = type.getEnclosingClass()) {
            for (Annotation annotation : type.getAnnotations()) {
                if (annotation.annotationType().getSimpleName().matches(ORDER_ANNOTATIONS)) {
                    return true;
                }
            }
        }
        return false;
    }
}
