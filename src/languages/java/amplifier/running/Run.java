package forewarn;

import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.BitSet;

/** One run of a script on one version. Steps are taken by reflection, so nothing is compiled. */
final class Run {
    static final long USUAL_FUEL = 300_000;
    /** A script hangs if even this is not enough. It lasts about a second. */
    static final long FUEL_TO_PROVE_HANG = 200_000_000;

    /** When the running script started, or zero between scripts. The watchdog reads this. */
    static volatile long startedAt;

    final Outcome[] outcomes;
    final boolean[] stepRunsChange;
    /** The watched lines that it ran. */
    final BitSet lines;
    /** This is -1 if it ran no changed line. */
    final int lastChangedLine;
    /** It was stopped, ran out of memory or met a broken class, and so shows nothing. */
    final boolean isDiscarded;
    /** Roughly how much of the project's code it ran. */
    final long cost;

    private final Side side;
    private final Object[] values;
    private boolean hasMetTrouble;

    Run(Script script, Side side, long fuel) {
        this.side = side;
        int stepCount = script.steps.size();
        outcomes = new Outcome[stepCount];
        stepRunsChange = new boolean[stepCount];
        values = new Object[stepCount];
        Arrays.fill(outcomes, Outcome.SKIPPED);

        Thread.currentThread().setContextClassLoader(side.loader);
        Probes.reset(fuel);
        startedAt = System.nanoTime();
        for (int index = 0; index < stepCount && !Probes.isOutOfFuel && !hasMetTrouble; index++) {
            int hitsBefore = Probes.changedLineHits;
            Outcome outcome = take(script, index);
            outcomes[index] = Probes.isOutOfFuel ? Outcome.HANG : outcome;
            stepRunsChange[index] = Probes.changedLineHits != hitsBefore;
            hasMetTrouble |= Probes.isForbidden;
        }
        Watchdog.leaveIfAbandoned();
        startedAt = 0;
        isDiscarded = Thread.interrupted() || hasMetTrouble;
        cost = Math.max(fuel - Probes.fuel, 0);
        lines = (BitSet) Probes.LINES.clone();
        lastChangedLine = Probes.lastChangedLine;
        Arrays.fill(values, null);
    }

    boolean runsChange() {
        for (boolean runs : stepRunsChange) {
            if (runs) {
                return true;
            }
        }
        return false;
    }

    Outcome last() {
        return outcomes[outcomes.length - 1];
    }

    /** A written test would not get past a step that has no value. */
    boolean reachesLastStepCleanly() {
        for (int index = 0; index < outcomes.length - 1; index++) {
            if (!outcomes[index].isValue()) {
                return false;
            }
        }
        return !isDiscarded;
    }

    private Outcome take(Script script, int index) {
        Step step = script.steps.get(index);
        Linked linked = side.link(step.member);
        Object[] operands = operandsOf(script, step);
        if (linked == null || operands == null) {
            return Outcome.SKIPPED;
        }
        Probes.lastCreatedException = null;
        int hitsBefore = Probes.changedLineHits;
        try {
            try {
                values[index] = linked.perform(operands);
            } catch (InvocationTargetException wrapper) {
                boolean runsChange = Probes.changedLineHits != hitsBefore;
                Outcome error = outcomeOfError(wrapper.getCause(), linked, operands, runsChange);
                if (script.source.usesMocks && error.text.endsWith("NullPointerException")) {
                    error.hadOddOperand = true;
                }
                return error;
            }
            return Outcome.ofValue(values[index], linked.resultType, side.build);
        } catch (ReflectiveOperationException | RuntimeException wrongOperand) {
            return Outcome.SKIPPED;
        } catch (Error error) {
            hasMetTrouble |= !Probes.isOutOfFuel;
            return Outcome.SKIPPED;
        }
    }

    private Outcome outcomeOfError(
            Throwable error, Linked linked, Object[] operands, boolean runsChange) {
        if (error instanceof OutOfMemoryError || error instanceof LinkageError) {
            hasMetTrouble = true;
            return Outcome.SKIPPED;
        }
        Outcome outcome = Outcome.ofError(error, side.build);
        if (outcome == Outcome.SKIPPED) {
            return outcome;
        }
        for (int position = 0; position < operands.length; position++) {
            Class<?> type = linked.operandType(position);
            outcome.hadOddOperand |= operands[position] == null
                    || type == Object.class && error instanceof ClassCastException;
            outcome.isWrongIndex |=
                    type == int.class && error instanceof IndexOutOfBoundsException && !runsChange;
        }
        return outcome;
    }

    /** Returns null if one of them is missing. */
    private Object[] operandsOf(Script script, Step step) {
        Object[] operands = new Object[step.operands.size()];
        for (int position = 0; position < operands.length; position++) {
            Operand operand = step.operands.get(position);
            if (operand.value instanceof Operand.ClassLiteral) {
                operands[position] = side.classNamed(((Operand.ClassLiteral) operand.value).name);
            } else if (operand.isLiteral()) {
                operands[position] = operand.value;
            } else {
                int source = script.indexOf(operand.stepId);
                if (source < 0 || !outcomes[source].isValue()) {
                    return null;
                }
                operands[position] = values[source];
            }
        }
        return operands;
    }
}
