package forewarn;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;

/** The values that the project's tests use, filed so that a variant can borrow one. */
final class Pools {
    private static final int MOST_STEPS_OF_PRODUCER = 5;
    private static final int MOST_PRODUCERS_OF_A_CLASS = 60;

    /** The members that the tests use at all. */
    final Set<Member> usedMembers = new HashSet<>();
    /** The names of the methods whose results the tests assert. */
    final Set<String> assertedNames = new HashSet<>();
    final List<String> strings = new ArrayList<>();

    private final Map<String, List<Object>> literalsBySlot = new HashMap<>();
    /** Short scripts whose last step gives an object, by the class of that object. */
    private final Map<String, List<Script>> producers = new TreeMap<>();
    private final Map<String, List<String>> subclassesByType = new HashMap<>();

    void add(Seed seed, Run run) {
        Script script = seed.script;
        for (int index = 0; index < script.steps.size(); index++) {
            Step step = script.steps.get(index);
            usedMembers.add(step.member);
            if (seed.assertedSteps.contains(step.id)) {
                assertedNames.add(step.member.name);
            }
            for (int position = 0; position < step.operands.size(); position++) {
                Object value = step.operands.get(position).value;
                if (value != null) {
                    literalsAt(step.member, position).add(value);
                }
                if (value instanceof String) {
                    strings.add((String) value);
                }
            }
            addProducer(script.neededFor(index), run.outcomes[index].className);
        }
    }

    private void addProducer(Script producer, String className) {
        if (className.isEmpty() || producer.steps.size() > MOST_STEPS_OF_PRODUCER) {
            return;
        }
        List<Script> known = producers.computeIfAbsent(className, key -> new ArrayList<>());
        Member member = producer.last().member;
        long alikeCount = known.stream().filter(each -> each.last().member.equals(member)).count();
        if (known.size() < MOST_PRODUCERS_OF_A_CLASS
                && alikeCount < MOST_PRODUCERS_OF_A_CLASS / 6) {
            known.add(producer);
        }
    }

    /** What the tests pass in this place to any method of this name. */
    List<Object> literalsAt(Member member, int position) {
        String slot = member.shortName() + " " + position;
        return literalsBySlot.computeIfAbsent(slot, key -> new ArrayList<>());
    }

    /** Returns null if no test makes an object of the type. */
    Script producerOf(Class<?> type, Side side, Random random) {
        List<String> subclasses = subclassesByType.computeIfAbsent(type.getName(), key -> {
            List<String> names = new ArrayList<>(producers.keySet());
            names.removeIf(name -> side.classNamed(name) == null
                    || !type.isAssignableFrom(side.classNamed(name)));
            return names;
        });
        String className = Choice.among(subclasses, random);
        return className == null ? null : Choice.among(producers.get(className), random);
    }
}
