package forewarn;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Arranges the methods of TestNG. A class with priorities or dependencies is tied: it runs whole,
 * and together with the classes that it depends on.
 */
final class TestNgOrder {
    private final List<Test> tests = new ArrayList<>();
    /** For each tied class, all the classes that it is tied to, itself included. */
    private final Map<String, Set<String>> ties = new HashMap<>();

    private static final class Test {
        /** The `IMethodInstance` that stands for it. */
        final Object instance;
        final String className;
        final String name;
        /** How `dependsOnMethods` names it, which is by the class that declares it. */
        final String qualifiedName;
        final int priority;
        final List<String> groups;
        /** These two hold regular expressions. */
        final List<String> neededGroups;
        final List<String> neededMethods;
        int rank;

        Test(Object instance) throws ReflectiveOperationException {
            this.instance = instance;
            Object method = Reflection.get(instance, "getMethod");
            className = (String) Reflection.get(Reflection.get(method, "getTestClass"), "getName");
            name = (String) Reflection.get(method, "getMethodName");
            Object declared = Reflection.get(method, "getConstructorOrMethod");
            Class<?> owner = (Class<?>) Reflection.get(declared, "getDeclaringClass");
            qualifiedName = owner.getName() + "." + name;
            priority = (Integer) Reflection.get(method, "getPriority");
            groups = Arrays.asList((String[]) Reflection.get(method, "getGroups"));
            neededGroups = Arrays.asList((String[]) Reflection.get(method, "getGroupsDependedUpon"));
            neededMethods =
                    Arrays.asList((String[]) Reflection.get(method, "getMethodsDependedUpon"));
        }

        boolean hasNeeds() {
            return !neededGroups.isEmpty() || !neededMethods.isEmpty();
        }

        boolean needs(Test other) {
            for (String group : other.groups) {
                if (matchesAny(group, neededGroups)) {
                    return true;
                }
            }
            return matchesAny(other.qualifiedName, neededMethods)
                    || matchesAny(other.className + "." + other.name, neededMethods);
        }
    }

    private TestNgOrder() {}

    /** Takes and returns `IMethodInstance`s. */
    static List<Object> arranged(List<?> instances, boolean mayReorder)
            throws ReflectiveOperationException {
        TestNgOrder order = new TestNgOrder();
        for (Object instance : instances) {
            order.tests.add(new Test(instance));
        }
        order.findTies();
        order.rankTests();
        order.tests.removeIf(test -> test.rank == Ranks.LEFT_OUT);
        if (mayReorder) {
            order.sortTests();
        }
        List<Object> arranged = new ArrayList<>();
        order.tests.forEach(test -> arranged.add(test.instance));
        return arranged;
    }

    private void findTies() {
        for (Test test : tests) {
            if (test.priority != 0 || test.hasNeeds()) {
                tie(test.className, test.className);
            }
            if (test.hasNeeds()) {
                tests.stream().filter(test::needs).forEach(to -> tie(test.className, to.className));
            }
        }
    }

    private void tie(String one, String other) {
        Set<String> tied = new HashSet<>(ties.getOrDefault(one, Collections.singleton(one)));
        tied.addAll(ties.getOrDefault(other, Collections.singleton(other)));
        tied.forEach(className -> ties.put(className, tied));
    }

    private void rankTests() {
        Map<Set<String>, List<String>> idsByTie = new HashMap<>();
        for (Test test : tests) {
            idsByTie.computeIfAbsent(ties.get(test.className), tie -> new ArrayList<>())
                    .add(test.className + "#" + test.name);
        }
        for (Test test : tests) {
            Set<String> tie = ties.get(test.className);
            test.rank = tie == null
                    ? Ranks.ofTest(test.className + "#" + test.name)
                    : Ranks.ofTiedTests(idsByTie.get(tie));
        }
    }

    /** Once there is an interceptor, TestNG leaves the priorities to it. */
    private void sortTests() {
        Comparator<Test> order = Comparator.comparing(test -> test.priority);
        if (!Ranks.keepsRunnerOrder()) {
            Map<String, Integer> classRanks = new HashMap<>();
            Map<String, Integer> classPositions = new HashMap<>();
            for (Test test : tests) {
                classRanks.merge(test.className, test.rank, Math::min);
                classPositions.putIfAbsent(test.className, classPositions.size());
            }
            order = order.thenComparing(test -> classRanks.get(test.className))
                    .thenComparing(test -> classPositions.get(test.className))
                    .thenComparing(test -> test.rank);
        }
        tests.sort(order);
    }

    private static boolean matchesAny(String name, List<String> patterns) {
        return patterns.stream().anyMatch(pattern -> name.equals(pattern) || name.matches(pattern));
    }
}
