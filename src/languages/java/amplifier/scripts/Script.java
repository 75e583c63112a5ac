package forewarn;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A test without its assertions, as a straight list of steps. A script never changes. */
final class Script {
    /** The file of tests that it was made from, which gives it its package and its framework. */
    final TestSource source;
    final List<Step> steps;

    Script(TestSource source, List<Step> steps) {
        this.source = source;
        this.steps = steps;
    }

    /** Returns -1 if there is no such step. */
    int indexOf(int stepId) {
        for (int index = steps.size() - 1; index >= 0; index--) {
            if (steps.get(index).id == stepId) {
                return index;
            }
        }
        return -1;
    }

    Step last() {
        return steps.get(steps.size() - 1);
    }

    Script upTo(int lastIndex) {
        return new Script(source, new ArrayList<>(steps.subList(0, lastIndex + 1)));
    }

    Script replacing(int index, Step step) {
        List<Step> replaced = new ArrayList<>(steps);
        replaced.set(index, step);
        return new Script(source, replaced);
    }

    Script inserting(int index, List<Step> added) {
        List<Step> longer = new ArrayList<>(steps);
        longer.addAll(index, added);
        return new Script(source, longer);
    }

    /** Leaves out a step, and all that need its result. */
    Script without(int index) {
        Set<Integer> removed = new HashSet<>(Collections.singleton(steps.get(index).id));
        List<Step> kept = new ArrayList<>();
        for (Step step : steps) {
            if (removed.contains(step.id) || step.usesAnyOf(removed)) {
                removed.add(step.id);
            } else {
                kept.add(step);
            }
        }
        return new Script(source, kept);
    }

    /** Keeps only a step, and all whose results it needs. */
    Script neededFor(int index) {
        Set<Integer> needed = new HashSet<>(Collections.singleton(steps.get(index).id));
        List<Step> kept = new ArrayList<>();
        for (int earlier = index; earlier >= 0; earlier--) {
            Step step = steps.get(earlier);
            if (needed.contains(step.id)) {
                kept.add(0, step);
                step.operands.forEach(operand -> needed.add(operand.stepId));
            }
        }
        return new Script(source, kept);
    }

    /** The same steps under new ids, so that they can be put into any script. */
    List<Step> copyOfSteps() {
        Map<Integer, Operand> results = new HashMap<>();
        List<Step> copies = new ArrayList<>();
        for (Step step : steps) {
            List<Operand> operands = new ArrayList<>();
            for (Operand operand : step.operands) {
                operands.add(results.getOrDefault(operand.stepId, operand));
            }
            Step copy = Step.of(step.member, operands);
            results.put(step.id, copy.result());
            copies.add(copy);
        }
        return copies;
    }

    int oddCount() {
        int count = 0;
        for (Step step : steps) {
            for (Operand operand : step.operands) {
                count += operand.isOdd ? 1 : 0;
            }
        }
        return count;
    }

    /** Roughly the number of characters that it takes to write down. */
    int size() {
        int size = 0;
        for (Step step : steps) {
            size += step.member.name.length();
            for (Operand operand : step.operands) {
                size += operand.value instanceof String ? ((String) operand.value).length() : 2;
            }
        }
        return size;
    }
}
