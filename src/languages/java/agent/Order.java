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

/** Puts tests in the planned order, and takes out those that are not to run, just before they would. */
final class Order {
    private static final int NEW = -1;
    private static final int LEFT_OUT = Integer.MAX_VALUE;
    /** By test method, and by top-level class. */
    private static final Map<String, Integer> RANKS = new HashMap<>();
    private static final Map<String, Integer> DEALT = new HashMap<>();
    private static boolean keepsOrder;
    private static int shard;
    private static int shards = 1;

    private interface Ranker {
        int rank(Object node) throws ReflectiveOperationException;
    }

    private Order() {}

    static void load(Plan plan) {
        keepsOrder = !plan.all("keep").isEmpty();
        for (String test : plan.all("run")) {
            RANKS.putIfAbsent(test, RANKS.size());
            RANKS.putIfAbsent(test.split("[#$]")[0], RANKS.size());
        }
        // A method runs with all its parameters if it runs with any.
        plan.all("leave").forEach(test -> RANKS.putIfAbsent(test, LEFT_OUT));
        for (String[] fields : (Iterable<String[]>) plan.all("dealt").stream().map(line -> line.split(" ", 2))::iterator) {
            DEALT.put(fields[1], Integer.valueOf(fields[0]));
        }
        for (String share : plan.all("share")) {
            shard = Integer.parseInt(share.split(" ")[0]);
            shards = Integer.parseInt(share.split(" ")[1]);
        }
    }

    private static boolean isIdle() {
        return (RANKS.isEmpty() && shards == 1) || Recorder.isInsideTest();
    }

    private static int rankOf(String id) {
        String method = id.replaceFirst("\\[(?s).*", "");
        CRC32 checksum = new CRC32();
        checksum.update(method.getBytes(StandardCharsets.UTF_8));
        boolean ours = DEALT.getOrDefault(method, (int) (checksum.getValue() % shards)) == shard;
        return ours ? RANKS.getOrDefault(method, NEW) : LEFT_OUT;
    }

    private static List<Object> arranged(Collection<?> nodes, boolean mayReorder, Ranker ranker)
            throws ReflectiveOperationException {
        Map<Object, Integer> ranks = new IdentityHashMap<>();
        List<Object> kept = new ArrayList<>();
        for (Object node : nodes) {
            ranks.put(node, ranker.rank(node));
            if (ranks.get(node) != LEFT_OUT) {
                kept.add(node);
            }
        }
        if (mayReorder && !keepsOrder) {
            kept.sort(Comparator.comparing(ranks::get));
        }
        return kept;
    }

    /** The classes that Surefire is about to hand to JUnit. */
    static void surefire(Collection<?> classes) throws ReflectiveOperationException {
        @SuppressWarnings("unchecked")
        Collection<Object> own = (Collection<Object>) classes;
        if (!isIdle() && own instanceof LinkedHashSet) {
            List<Object> sorted = arranged(own, true, type -> RANKS.getOrDefault(((Class<?>) type).getName(), NEW));
            own.clear();
            own.addAll(sorted);
        }
    }

    /** The children of a JUnit 4 runner. */
    static void junit4(Object runner) throws ReflectiveOperationException {
        if (isIdle()) {
            return;
        }
        Class<?> parent = Class.forName("org.junit.runners.ParentRunner", false, runner.getClass().getClassLoader());
        Method children = parent.getDeclaredMethod("getFilteredChildren");
        Method describe = parent.getDeclaredMethod("describeChild", Object.class);
        children.setAccessible(true);
        describe.setAccessible(true);
        Class<?> type = (Class<?>) Hooks.get(Hooks.get(runner, "getTestClass"), "getJavaClass");
        List<Object> kept = arranged((Collection<?>) children.invoke(runner), !fixesOrder(type),
                child -> describedRank(describe.invoke(runner, child)));
        for (Field field : parent.getDeclaredFields()) {
            if (field.getName().endsWith("ilteredChildren")) {
                field.setAccessible(true);
                field.set(runner, kept);
            }
        }
    }

    private static int describedRank(Object description) throws ReflectiveOperationException {
        Collection<?> children = (Collection<?>) Hooks.get(description, "getChildren");
        int best = children.isEmpty()
                ? rankOf(Hooks.get(description, "getClassName") + "#" + Hooks.get(description, "getMethodName"))
                : LEFT_OUT;
        for (Object child : children) {
            best = Math.min(best, describedRank(child));
        }
        return best;
    }

    /** The children of a JUnit Platform engine or class. */
    static void platform(Object node) throws ReflectiveOperationException {
        List<Object> all = new ArrayList<>((Collection<?>) Hooks.get(node, "getChildren"));
        if (all.isEmpty() || isIdle()) {
            return;
        }
        Object source = Hooks.get(node, "getSource");
        boolean isClass = source != null && source.getClass().getSimpleName().equals("ClassSource");
        boolean mayReorder = !isClass || !fixesOrder((Class<?>) Hooks.get(source, "getJavaClass"));
        List<Object> kept = arranged(all, mayReorder, Order::nodeRank);
        Class<?> type = Class.forName("org.junit.platform.engine.TestDescriptor", false, node.getClass().getClassLoader());
        for (Object child : all) {
            type.getMethod("removeChild", type).invoke(node, child);
        }
        for (Object child : kept) {
            type.getMethod("addChild", type).invoke(node, child);
        }
    }

    private static int nodeRank(Object node) throws ReflectiveOperationException {
        Collection<?> children = (Collection<?>) Hooks.get(node, "getChildren");
        int best = children.isEmpty() ? rankOf(Hooks.idOf(node)) : LEFT_OUT;
        for (Object child : children) {
            best = Math.min(best, nodeRank(child));
        }
        return best;
    }

    private static boolean fixesOrder(Class<?> type) {
        for (Class<?> at = type; at != null; at = at.getEnclosingClass()) {
            for (Annotation annotation : at.getAnnotations()) {
                if (annotation.annotationType().getSimpleName().matches("(FixMethod|TestMethod|TestClass)Order|OrderWith")) {
                    return true;
                }
            }
        }
        return false;
    }
}
