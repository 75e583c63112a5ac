package forewarn;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Makes a variant of a script, by one to three random edits. */
final class Edits {
    private static final int MOST_STEPS = 90;
    /** A longer script is mostly cut down to one call and what that needs. */
    private static final int STEPS_OF_LONG_SCRIPT = 12;

    private final Sides sides;
    private final Changes changes;
    private final Pools pools;
    private final Random random;
    private final Api api;
    private final Arguments arguments;
    private final Inspection inspection;
    private final StringEdits strings;
    /** Each edit is listed as often as its weight says. One that does not apply returns null. */
    private final List<Function<Script, Script>> edits = new ArrayList<>();
    /** The entry that the variant is being made from. */
    private Corpus.Entry parent;

    Edits(Sides sides, Changes changes, Pools pools, Random random) {
        this.sides = sides;
        this.changes = changes;
        this.pools = pools;
        this.random = random;
        api = new Api(sides);
        arguments = new Arguments(sides, pools, api, changes, random);
        inspection = new Inspection(sides, api, pools);
        strings = new StringEdits(changes.constants, random);
        weigh(32, this::varyString);
        weigh(20, this::callOneMore);
        weigh(14, this::replaceOperand);
        weigh(8, this::inspect);
        weigh(8, this::callSibling);
        weigh(6, this::callChangedClass);
        weigh(4, this::repeatCall);
        weigh(4, this::varyNumber);
        weigh(2, script -> script.without(random.nextInt(script.steps.size())));
        weigh(1, this::passNull);
    }

    private void weigh(int weight, Function<Script, Script> edit) {
        edits.addAll(Collections.nCopies(weight, edit));
    }

    /** Returns null if no edit applied. */
    Script vary(Corpus.Entry entry) {
        parent = entry;
        Script original = entry.script;
        if (original.steps.isEmpty()) {
            return callChangedClass(original);
        }
        if (original.steps.size() > STEPS_OF_LONG_SCRIPT && random.nextInt(3) > 0) {
            int focus = indexOfStep(original, step -> true);
            original = random.nextBoolean() ? original.neededFor(focus) : original.upTo(focus);
        }
        Script script = original;
        for (int count = 1 + random.nextInt(3); count > 0; count--) {
            Script edited = Choice.among(edits, random).apply(script);
            if (edited != null && !edited.steps.isEmpty() && edited.steps.size() <= MOST_STEPS) {
                script = edited;
            }
        }
        return script == original ? null : script;
    }

    /** Prefers a step that runs the change. Returns -1 if none is wanted. */
    private int indexOfStep(Script script, Predicate<Step> isWanted) {
        List<Step> wanted = script.steps.stream().filter(isWanted).collect(Collectors.toList());
        Step step =
                Choice.preferring(wanted, it -> parent.stepsRunningChange.contains(it.id), random);
        return step == null ? -1 : script.indexOf(step.id);
    }

    /** Replaces an operand that is wanted. `vary` gets its step's place and its position. */
    private Script varyOperand(
            Script script, Predicate<Operand> isWanted,
            BiFunction<Arguments.Place, Integer, Operand> vary) {
        int index = indexOfStep(script, step -> step.operands.stream().anyMatch(isWanted));
        if (index < 0) {
            return null;
        }
        Step step = script.steps.get(index);
        List<Integer> positions = new ArrayList<>();
        for (int position = 0; position < step.operands.size(); position++) {
            if (isWanted.test(step.operands.get(position))) {
                positions.add(position);
            }
        }
        int position = Choice.among(positions, random);
        Arguments.Place place = new Arguments.Place(parent, script, index);
        Operand varied = vary.apply(place, position);
        if (varied == null) {
            return null;
        }
        Script edited = script.replacing(index, step.withOperand(position, varied));
        return withTextOf(step, edited.inserting(index, place.added));
    }

    /** The test's own questions may pass over what an edit did to the object that a step gives. */
    private Script withTextOf(Step step, Script script) {
        Class<?> result = sides.now.link(step.member).resultType;
        boolean isAsked = script.steps.stream().anyMatch(other ->
                other.member == Member.TO_STRING && other.operands.get(0).stepId == step.id);
        if (result.isPrimitive() || result == String.class || isAsked) {
            return script;
        }
        List<Step> text = Collections.singletonList(Inspection.textOf(step));
        return script.inserting(script.steps.size(), text);
    }

    private Script varyString(Script script) {
        Predicate<Operand> isString = operand -> operand.value instanceof String;
        return varyOperand(script, isString, (place, position) -> {
            Step step = script.steps.get(place.index);
            Object donor = Choice.among(pools.literalsAt(step.member, position), random);
            if (!(donor instanceof String) || random.nextInt(8) == 0) {
                donor = pools.strings.isEmpty() ? "" : Choice.among(pools.strings, random);
            }
            String text = (String) step.operands.get(position).value;
            return Operand.literal(strings.vary(text, (String) donor));
        });
    }

    private Script varyNumber(Script script) {
        Predicate<Operand> isNumber = operand -> operand.value instanceof Number;
        return varyOperand(script, isNumber, (place, position) -> {
            Number old = (Number) script.steps.get(place.index).operands.get(position).value;
            double value = old.doubleValue();
            List<Double> near =
                    Arrays.asList(value + 1, value - 1, value * 2, value / 2, -value, 0.0);
            return arguments.number(Choice.among(near, random), old.getClass());
        });
    }

    private Script replaceOperand(Script script) {
        return varyOperand(script, operand -> true, (place, position) ->
                arguments.valueFor(script.steps.get(place.index).member, position, place, 0));
    }

    private Script passNull(Script script) {
        return varyOperand(script, operand -> true, (place, position) -> Operand.oddLiteral(null));
    }

    private Script repeatCall(Script script) {
        int index = indexOfStep(script, step -> step.member.kind == Member.Kind.METHOD);
        if (index < 0) {
            return null;
        }
        Step step = script.steps.get(index);
        Step again = Step.of(step.member, step.operands);
        int later = random.nextBoolean() ? index + 1 : script.steps.size();
        return withTextOf(again, script.inserting(later, Collections.singletonList(again)));
    }

    private List<Member> methodsOn(Step holder, Script script) {
        return api.onInstanceOf(arguments.classOf(holder, parent), script.source.packageName);
    }

    private Script inspect(Script script) {
        Step holder = holderIn(script);
        if (holder == null) {
            return null;
        }
        String className = arguments.classOf(holder, parent);
        List<Step> steps = inspection.of(holder, className, script.source.packageName, random);
        return script.inserting(script.steps.size(), steps);
    }

    /** Chooses a step that gives an object with methods. Each class gets the same chance. */
    private Step holderIn(Script script) {
        Map<String, List<Step>> byClass = new TreeMap<>();
        for (Step step : script.steps) {
            if (!methodsOn(step, script).isEmpty()) {
                String className = arguments.classOf(step, parent);
                byClass.computeIfAbsent(className, key -> new ArrayList<>()).add(step);
            }
        }
        List<String> classNames = new ArrayList<>(byClass.keySet());
        String className = Choice.preferring(classNames, changes.classNames::contains, random);
        return className == null ? null : Choice.among(byClass.get(className), random);
    }

    private Script callOneMore(Script script) {
        Step holder = holderIn(script);
        if (holder == null) {
            return null;
        }
        // A call that comes early can set the object up for the test's own calls.
        int index = random.nextBoolean() ? script.indexOf(holder.id) + 1 : script.steps.size();
        Member member = likelyMember(methodsOn(holder, script));
        Script longer = withCall(script, index, member, Collections.singletonList(holder.result()));
        return longer == null ? null : withTextOf(holder, longer);
    }

    private Script callChangedClass(Script script) {
        String className = Choice.among(new ArrayList<>(changes.classNames), random);
        List<Member> members = new ArrayList<>(api.onClass(className, script.source.packageName));
        members.addAll(api.onInstanceOf(className, script.source.packageName));
        Member member = likelyMember(members);
        return withCall(script, script.steps.size(), member, Collections.emptyList());
    }

    private Member likelyMember(List<Member> members) {
        if (random.nextInt(3) == 0) {
            return Choice.preferring(members, pools.usedMembers::contains, random);
        }
        return Choice.preferring(members, member -> changes.names.contains(member.name), random);
    }

    private Script withCall(Script script, int index, Member member, List<Operand> receiver) {
        Arguments.Place place = new Arguments.Place(parent, script, index);
        if (member == null) {
            return null;
        }
        List<Operand> operands = arguments.complete(member, receiver, place, 0);
        if (operands == null) {
            return null;
        }
        Step call = Step.of(member, operands);
        place.added.add(call);
        return withTextOf(call, script.inserting(index, place.added));
    }

    /**
     * Calls an overload instead, or another member with the same result, on the operands that fit.
     */
    private Script callSibling(Script script) {
        int index = indexOfStep(script, step -> sides.now.link(step.member).target != null);
        if (index < 0) {
            return null;
        }
        Step step = script.steps.get(index);
        Linked original = sides.now.link(step.member);
        String packageName = script.source.packageName;
        List<Member> siblings = new ArrayList<>(original.hasReceiver
                ? api.onInstanceOf(step.member.owner, packageName)
                : api.onClass(step.member.owner, packageName));
        siblings.removeIf(other -> other.equals(step.member)
                || sides.now.link(other).resultType != original.resultType);
        Member sibling =
                Choice.preferring(siblings, it -> it.name.equals(step.member.name), random);
        if (sibling == null) {
            return null;
        }
        Linked linked = sides.now.link(sibling);
        int kept = original.hasReceiver ? 1 : 0;
        while (kept < Math.min(linked.operandCount(), original.operandCount())
                && linked.operandType(kept) == original.operandType(kept)) {
            kept++;
        }
        Arguments.Place place = new Arguments.Place(parent, script, index);
        List<Operand> operands =
                arguments.complete(sibling, step.operands.subList(0, kept), place, 0);
        if (operands == null) {
            return null;
        }
        Script edited = script.replacing(index, step.withCall(sibling, operands));
        return withTextOf(step, edited.inserting(index, place.added));
    }
}
