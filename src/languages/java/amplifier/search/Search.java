package forewarn;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Random;

/**
 * Runs the seeds, and then variants of them until the time is up. It can be run again after a hang.
 */
final class Search implements Runnable {
    /** The last part of the time is for reporting what is still waiting. */
    private static final double SHARE_FOR_VARYING = 0.75;
    /** Until then, only differences with at least this score are reported, such as crashes. */
    private static final int SCORE_REPORTED_AT_ONCE = 65;
    private static final long MILLIS_BETWEEN_PROGRESS = 500;
    /**
     * A small project has shown all that it will once this many variants in a row show nothing new.
     */
    private static final int MOST_FRUITLESS_VARIANTS = 300_000;

    private final Changes changes;
    private final Events events;
    private final Random random;
    private final long deadline;
    private final long endOfVarying;
    private final Deque<Seed> untriedSeeds;
    private final List<String> changedTests;
    private final boolean areSeedsTested;
    private final Pools pools = new Pools();
    private final Corpus corpus;
    private final Findings findings;
    private final Covering covering;

    private Sides sides;
    private boolean hasRunBefore;
    private int seedCount;
    private int seedsRunningChange;
    private int variantCount;
    private int variantsRunningChange;
    private int fruitlessVariants;
    private long nextProgress;

    Search(Orders orders, Sides sides, Changes changes, List<Seed> seeds, Events events) {
        this.sides = sides;
        this.changes = changes;
        this.events = events;
        random = new Random(Long.parseLong(orders.value("seed")));
        deadline = Long.parseLong(orders.value("deadline"));
        long now = System.currentTimeMillis();
        endOfVarying = now + (long) ((deadline - now) * SHARE_FOR_VARYING);
        untriedSeeds = new ArrayDeque<>(seeds);
        changedTests = orders.values("changed-test");
        areSeedsTested = orders.values("knows-untested-lines").isEmpty();
        corpus = new Corpus(random);
        Reporter reporter = new Reporter(events, changes, orders.value("tag"));
        findings = new Findings(reporter);
        covering = new Covering(changes, reporter);
    }

    @Override
    public void run() {
        if (hasRunBefore) {
            // The script that hangs may hold a lock in the old classes.
            sides = sides.afresh();
        }
        hasRunBefore = true;
        while (!untriedSeeds.isEmpty() && System.currentTimeMillis() < endOfVarying) {
            trySeed(untriedSeeds.poll());
        }
        if (!untriedSeeds.isEmpty()) {
            events.send("note", "text", "the time ran out with " + untriedSeeds.size() + " of the "
                    + "tests untried; the builds count against it, and --budget allows longer");
        }
        events.send("seeds", "count", seedCount, "reaching", seedsRunningChange);
        if (sides.old == null) {
            covering.announceTargets();
        }
        Edits edits = new Edits(sides, changes, pools, random);
        while (!corpus.isEmpty() && isWorthVarying()) {
            Script variant = edits.vary(corpus.pick());
            fruitlessVariants++;
            if (variant != null) {
                tryVariant(variant);
            }
            if (System.currentTimeMillis() > nextProgress) {
                sendProgress();
                findings.reportBest(sides, SCORE_REPORTED_AT_ONCE);
            }
        }
        sendProgress();
        while (System.currentTimeMillis() < deadline
                && findings.reportBest(sides, Integer.MIN_VALUE)) {
            sendProgress();
        }
    }

    private boolean isWorthVarying() {
        boolean isCovering = sides.old == null;
        // With no finding waiting, no time has to be kept back for reporting.
        boolean usesAllTime = isCovering || findings.isEmpty();
        long end = usesAllTime ? deadline - MILLIS_BETWEEN_PROGRESS : endOfVarying;
        return System.currentTimeMillis() < end && fruitlessVariants < MOST_FRUITLESS_VARIANTS
                && !(isCovering && covering.isDone());
    }

    private void sendProgress() {
        nextProgress = System.currentTimeMillis() + MILLIS_BETWEEN_PROGRESS;
        events.send("progress",
                "lane", 0, "scripts", variantCount, "reached", variantsRunningChange);
    }

    private void trySeed(Seed seed) {
        Script script = seed.script;
        Run run = new Run(script, sides.now, Run.USUAL_FUEL);
        if (run.isDiscarded) {
            return;
        }
        corpus.learnFromProbes();
        seedCount += script.steps.isEmpty() ? 0 : 1;
        pools.add(seed, run);
        Corpus.Entry entry = new Corpus.Entry(script, run);
        corpus.addSeed(entry);
        if (!run.lines.isEmpty()) {
            corpus.add(entry, changes.changedAmong(run.lines));
        }
        if (!run.runsChange()) {
            return;
        }
        seedsRunningChange++;
        if (sides.old == null) {
            if (areSeedsTested) {
                covering.markAsTested(run.lines);
            }
            return;
        }
        List<Difference> differences = differencesIn(script, run);
        if (!differences.isEmpty()) {
            corpus.addFavourite(entry);
        }
        for (Difference difference : differences) {
            boolean isAsserted = seed.assertedSteps.contains(difference.script.last().id);
            if (isAsserted && changedTests.contains(script.source.path)) {
                findings.markAsIntended(difference);
            }
            findings.offer(difference);
        }
    }

    private void tryVariant(Script variant) {
        variantCount++;
        Run run = new Run(variant, sides.now, Run.USUAL_FUEL);
        if (run.isDiscarded) {
            return;
        }
        boolean isNew = corpus.learnFromProbes();
        if (run.runsChange()) {
            variantsRunningChange++;
            if (sides.old == null) {
                covering.offer(variant, run, sides);
            } else {
                for (Difference difference : differencesIn(variant, run)) {
                    isNew |= findings.offer(difference);
                }
            }
        }
        if (isNew) {
            fruitlessVariants = 0;
            corpus.add(new Corpus.Entry(variant, run), changes.changedAmong(run.lines));
        }
    }

    private List<Difference> differencesIn(Script script, Run newRun) {
        return Difference.allBetween(script, new Run(script, sides.old, Run.USUAL_FUEL), newRun);
    }
}
