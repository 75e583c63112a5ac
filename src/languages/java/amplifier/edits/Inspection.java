package forewarn;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;

/** Adds steps that look into an object, so that a change of its state shows as a value. */
final class Inspection {
    private static final Pattern GETTER = Pattern.compile("(get|is|has|to|as)[A-Z].*|size|length");
    private static final int MOST_GETTERS = 25;

    private final Sides sides;
    private final Api api;
    private final Pools pools;

    Inspection(Sides sides, Api api, Pools pools) {
        this.sides = sides;
        this.api = api;
        this.pools = pools;
    }

    /** Calls the getters of an object, and takes its first element if it has elements. */
    List<Step> of(Step holder, String className, String packageName, Random random) {
        List<Member> getters = new ArrayList<>(api.onInstanceOf(className, packageName));
        boolean isIterable = getters.removeIf(member -> member.name.equals("iterator"));
        getters.removeIf(member -> !isGetter(member));
        Collections.shuffle(getters, random);

        List<Step> steps = new ArrayList<>();
        for (Member getter : getters.subList(0, Math.min(getters.size(), MOST_GETTERS))) {
            steps.add(Step.inspection(getter, holder.result()));
        }
        if (isIterable) {
            Step iterator = Step.inspection(
                    Member.method("java.lang.Iterable", "iterator"), holder.result());
            Step first = Step.inspection(
                    Member.method("java.util.Iterator", "next"), iterator.result());
            Collections.addAll(steps, iterator, first, textOf(first));
        }
        return steps;
    }

    static Step textOf(Step holder) {
        return Step.inspection(Member.TO_STRING, holder.result());
    }

    /** A method that the tests assert on is taken for a getter, whatever its name. */
    private boolean isGetter(Member member) {
        return member.parameterTypes.isEmpty()
                && sides.now.link(member).resultType != void.class
                && (GETTER.matcher(member.name).matches()
                        || pools.assertedNames.contains(member.name));
    }
}
