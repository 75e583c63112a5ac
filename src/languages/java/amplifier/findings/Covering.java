package forewarn;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;

/** Writes tests for the new lines that no test runs, and reports the crashes in those lines. */
final class Covering {
    private final Changes changes;
    private final Reporter reporter;
    /** The lines that none of the project's tests runs. */
    private final BitSet targets = new BitSet();
    /** The targets that no written test runs yet. */
    private final BitSet uncovered;
    /** The lines that so far only a test with odd input runs. */
    private final BitSet oddlyCovered = new BitSet();
    private final Set<Changes.Line> crashedLines = new HashSet<>();

    Covering(Changes changes, Reporter reporter) {
        this.changes = changes;
        this.reporter = reporter;
        uncovered = (BitSet) changes.changedLines.clone();
    }

    void markAsTested(BitSet lines) {
        uncovered.andNot(lines);
    }

    void announceTargets() {
        targets.or(uncovered);
        reporter.reportTargets(targets);
    }

    boolean isDone() {
        return uncovered.isEmpty();
    }

    void offer(Script script, Run run, Sides sides) {
        for (int index = 0; index < script.steps.size(); index++) {
            Outcome outcome = run.outcomes[index];
            Changes.Line line = changes.lineOf(outcome.place);
            boolean isCrash =
                    outcome.isInternal && !outcome.hadOddOperand && script.oddCount() == 0;
            if (isCrash && line != null && line.isChanged && crashedLines.add(line)) {
                reportCrash(script.upTo(index), outcome, sides);
            }
            if (run.stepRunsChange[index] && !wantedOf(script, run).isEmpty()) {
                reportCovering(script, index, sides);
            }
        }
    }

    private BitSet wantedOf(Script script, Run run) {
        BitSet wanted = (BitSet) run.lines.clone();
        wanted.and(uncovered);
        if (script.oddCount() > 0) {
            wanted.andNot(oddlyCovered);
        }
        return wanted;
    }

    private void reportCrash(Script script, Outcome crash, Sides sides) {
        Script shrunk = Shrinker.shrink(script, it -> {
            Outcome last = new Run(it, sides.now, Run.USUAL_FUEL).last();
            return last.isSameAs(crash) && crash.place.equals(last.place) && !last.hadOddOperand;
        });
        Run fresh = new Run(shrunk, sides.afresh().now, Run.FUEL_TO_PROVE_HANG);
        if (fresh.reachesLastStepCleanly() && fresh.last().isSameAs(crash)) {
            reporter.reportCrashInNewCode(shrunk, fresh, sides);
        }
    }

    private void reportCovering(Script whole, int index, Sides sides) {
        Script script = whole.upTo(index);
        Run run = new Run(script, sides.now, Run.USUAL_FUEL);
        BitSet wanted = wantedOf(script, run);
        if (wanted.isEmpty() || !isTestable(run)) {
            return;
        }
        Script shrunk = Shrinker.shrink(script, it -> {
            Run again = new Run(it, sides.now, Run.USUAL_FUEL);
            return isTestable(again) && wantedOf(script, again).equals(wanted);
        });
        shrunk = withSomethingToAssert(shrunk, sides);
        Run fresh = new Run(shrunk, sides.afresh().now, Run.FUEL_TO_PROVE_HANG);
        Run again = new Run(shrunk, sides.now, Run.USUAL_FUEL);
        if (fresh.reachesLastStepCleanly() && isTestable(fresh)
                && fresh.last().isSameAs(again.last())) {
            reporter.reportCovering(shrunk, fresh, targets, sides);
        }
        // Lines for which no test could be written are not tried again either.
        if (shrunk.oddCount() > 0) {
            oddlyCovered.or(wanted);
        } else {
            uncovered.andNot(wanted);
        }
    }

    private static boolean isTestable(Run run) {
        Outcome last = run.last();
        return !run.isDiscarded
                && (last.isValue() || last.kind == Outcome.Kind.ERROR && !last.isInternal);
    }

    /** If the last call gives no literal, a getter of its result or its receiver is asserted. */
    private static Script withSomethingToAssert(Script script, Sides sides) {
        Run run = new Run(script, sides.now, Run.USUAL_FUEL);
        int index = script.steps.size() - 1;
        if (run.last().kind == Outcome.Kind.NOTHING
                && sides.now.link(script.last().member).hasReceiver) {
            index = script.indexOf(script.last().operands.get(0).stepId);
        } else if (run.last().kind != Outcome.Kind.OBJECT) {
            return script;
        }
        if (index < 0) {
            return script;
        }
        Step holder = script.steps.get(index);
        List<Step> questions = new ArrayList<>(Collections.singleton(Inspection.textOf(holder)));
        questions.addAll(new Inspection(sides, new Api(sides), new Pools()).of(
                holder, run.outcomes[index].className, script.source.packageName, new Random(0)));
        for (Step question : questions) {
            Script longer =
                    script.inserting(script.steps.size(), Collections.singletonList(question));
            if (new Run(longer, sides.now, Run.USUAL_FUEL).last().kind == Outcome.Kind.LITERAL) {
                return longer;
            }
        }
        return script;
    }
}
