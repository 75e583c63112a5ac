package forewarn;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/** Finds values for the parameters of a call that a variant adds or changes. */
final class Arguments {
    private static final List<String> PLAIN_STRINGS = Arrays.asList("", "a", "A", "1", " ");
    private static final int MOST_NESTED_CONSTRUCTIONS = 2;
    /** A larger number is seldom an index or a count that the callee must accept. */
    private static final int LARGEST_USUAL_NUMBER = 1000;

    private final Sides sides;
    private final Pools pools;
    private final Api api;
    private final Random random;
    private final List<Number> numbers = new ArrayList<>(Arrays.asList(0, 0, 1, 1, 2, 3, -1, 10));
    private final List<Object> hints = new ArrayList<>();

    /** The place in a script at which a value is wanted. */
    static final class Place {
        final Corpus.Entry parent;
        final Script script;
        final int index;
        /** The steps that must be put in before the call, to make its arguments. */
        final List<Step> added = new ArrayList<>();

        Place(Corpus.Entry parent, Script script, int index) {
            this.parent = parent;
            this.script = script;
            this.index = index;
        }
    }

    Arguments(Sides sides, Pools pools, Api api, Changes changes, Random random) {
        this.sides = sides;
        this.pools = pools;
        this.api = api;
        this.random = random;
        for (Object constant : changes.constants) {
            if (constant instanceof Number) {
                long number = ((Number) constant).longValue();
                Collections.addAll(numbers, (Number) constant, number - 1, number + 1);
            } else if (constant instanceof String) {
                hints.add(constant);
            }
        }
    }

    /** The class of a step's result, as its run showed it or else as it is declared. */
    String classOf(Step step, Corpus.Entry parent) {
        String seen = parent.classNames.get(step.id);
        return seen != null ? seen : sides.now.link(step.member).resultType.getName();
    }

    /** Adds the missing operands of a call to those that are given. Returns null if it cannot. */
    List<Operand> complete(Member member, List<Operand> given, Place place, int depth) {
        List<Operand> operands = new ArrayList<>(given);
        while (operands.size() < sides.now.link(member).operandCount()) {
            Operand operand = valueFor(member, operands.size(), place, depth);
            if (operand == null) {
                return null;
            }
            operands.add(operand);
        }
        return operands;
    }

    /** Returns null if no value is to be had. */
    Operand valueFor(Member member, int position, Place place, int depth) {
        Class<?> type = sides.now.link(member).operandType(position);
        Object borrowed = Choice.among(pools.literalsAt(member, position), random);
        if (Literals.boxed(type).isInstance(borrowed) && random.nextInt(4) > 0) {
            return Operand.literal(borrowed);
        }
        return valueOf(type, place, depth);
    }

    private Operand valueOf(Class<?> type, Place place, int depth) {
        if (Literals.boxed(type) == Boolean.class) {
            return Operand.literal(random.nextBoolean());
        }
        Operand number = number(Choice.among(numbers, random), type);
        if (number != null) {
            return number;
        }
        if (type.isAssignableFrom(String.class) && (type != Object.class || random.nextBoolean())) {
            // Such a parameter is often a type variable, which a string need not fit.
            Object text = string(place.script);
            return type == Object.class ? Operand.oddLiteral(text) : Operand.literal(text);
        }
        if (type.isArray()) {
            Operand element = valueOf(type.getComponentType(), place, depth);
            Member array =
                    new Member(Member.Kind.NEW_ARRAY, type.getName(), "array", Member.none());
            return element == null ? null : add(array, Collections.singletonList(element), place);
        }
        Operand object = random.nextBoolean() ? heldObject(type, place) : null;
        if (object == null && !type.isEnum() && random.nextInt(4) > 0) {
            object = borrowedObject(type, place);
        }
        return object != null ? object : newObject(type, place, depth);
    }

    /** Returns null unless the type is a number or a character. */
    Operand number(Number number, Class<?> type) {
        String primitive = Literals.boxed(type).getSimpleName().toLowerCase(Locale.ROOT)
                .replace("integer", "int").replace("character", "char");
        Object value = type.getClassLoader() == null ? Literals.convert(number, primitive) : null;
        if (value == null) {
            return null;
        }
        double size = number.doubleValue();
        boolean isUsual = value instanceof Character || size >= 0 && size <= LARGEST_USUAL_NUMBER;
        return isUsual ? Operand.literal(value) : Operand.oddLiteral(value);
    }

    /** A word of the script's own strings is often the name of something that it has made. */
    private Object string(Script script) {
        List<Object> ownWords = new ArrayList<>();
        Step step = Choice.among(script.steps, random);
        for (Operand operand : step == null ? Collections.<Operand>emptyList() : step.operands) {
            if (operand.value instanceof String) {
                Collections.addAll(ownWords, (Object[]) ((String) operand.value).split("\\W+"));
            }
        }
        List<List<?>> sources = Arrays.asList(ownWords, ownWords, pools.strings, hints);
        Object string = Choice.among(Choice.among(sources, random), random);
        return string != null ? string : Choice.among(PLAIN_STRINGS, random);
    }

    private Operand heldObject(Class<?> type, Place place) {
        List<Step> fitting = new ArrayList<>(place.script.steps.subList(0, place.index));
        fitting.removeIf(step -> {
            Class<?> held = sides.now.classNamed(classOf(step, place.parent));
            return held == null || !type.isAssignableFrom(held);
        });
        return fitting.isEmpty() ? null : Choice.among(fitting, random).result();
    }

    private Operand borrowedObject(Class<?> type, Place place) {
        Script producer = pools.producerOf(type, sides.now, random);
        String packageName = place.script.source.packageName;
        if (producer == null) {
            return null;
        }
        if (!producer.steps.stream().allMatch(it -> sides.isUsable(it.member, packageName))) {
            return null;
        }
        place.added.addAll(producer.copyOfSteps());
        return place.added.get(place.added.size() - 1).result();
    }

    private Operand newObject(Class<?> type, Place place, int depth) {
        List<Member> makers = new ArrayList<>(
                api.onClass(type.getName(), place.script.source.packageName));
        makers.removeIf(maker -> !type.isAssignableFrom(sides.now.link(maker).resultType));
        if (makers.isEmpty() || depth == MOST_NESTED_CONSTRUCTIONS) {
            return null;
        }
        Member maker = Choice.among(makers, random);
        List<Operand> operands = complete(maker, Collections.emptyList(), place, depth + 1);
        return operands == null ? null : add(maker, operands, place);
    }

    private static Operand add(Member member, List<Operand> operands, Place place) {
        Step step = Step.of(member, operands);
        place.added.add(step);
        return step.result();
    }
}
