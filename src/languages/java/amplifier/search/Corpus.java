package forewarn;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** The scripts that are worth varying: each did something in the changed classes that none had. */
final class Corpus {
    /** A script, with what is known of it from its run on the new version. */
    static final class Entry {
        final Script script;
        /** The class of each step's result, by the step's id. */
        final Map<Integer, String> classNames = new HashMap<>();
        final Set<Integer> stepsRunningChange = new HashSet<>();
        final long weight;

        Entry(Script script, Run run) {
            List<Step> taken = new ArrayList<>();
            for (int index = 0; index < script.steps.size(); index++) {
                Step step = script.steps.get(index);
                if (run.outcomes[index].kind != Outcome.Kind.SKIPPED) {
                    taken.add(step);
                    classNames.put(step.id, run.outcomes[index].className);
                }
                if (run.stepRunsChange[index]) {
                    stepsRunningChange.add(step.id);
                }
            }
            this.script = new Script(script.source, taken);
            weight = (script.size() + run.cost / COST_PER_CHARACTER) * (1 + 3 * script.oddCount());
        }
    }

    private static final int COST_PER_CHARACTER = 50;
    private static final int MOST_ENTRIES_FOR_A_LINE = 24;

    private final Random random;
    private final List<Entry> seeds = new ArrayList<>();
    private final List<Entry> all = new ArrayList<>();
    /** The seeds of the tests that the change itself added or edited, and their variants. */
    private final List<Entry> favourites = new ArrayList<>();
    private final Map<Integer, List<Entry>> byChangedLine = new HashMap<>();
    private final List<Integer> reachedLines = new ArrayList<>();
    /** For each edge, a bit for each order of magnitude of the hits that some run had. */
    private final int[] seenHits = new int[Probes.EDGE_COUNT];

    Corpus(Random random) {
        this.random = random;
    }

    /** Says whether the run that has just ended took a new edge, or took one much more often. */
    boolean learnFromProbes() {
        boolean isNew = false;
        for (int index = 0; index < Probes.hitEdgeCount; index++) {
            int edge = Probes.HIT_EDGES[index];
            int magnitude = Integer.highestOneBit(Probes.EDGE_HITS[edge]);
            isNew |= (seenHits[edge] & magnitude) == 0;
            seenHits[edge] |= magnitude;
        }
        return isNew;
    }

    void addSeed(Entry entry) {
        seeds.add(entry);
    }

    void addFavourite(Entry entry) {
        favourites.add(entry);
    }

    void add(Entry entry, BitSet changedLines) {
        all.add(entry);
        changedLines.stream().forEach(line -> {
            List<Entry> entries = byChangedLine.computeIfAbsent(line, key -> new ArrayList<>());
            if (entries.isEmpty()) {
                reachedLines.add(line);
            }
            if (entries.size() < MOST_ENTRIES_FOR_A_LINE) {
                entries.add(entry);
            } else {
                int rival = random.nextInt(entries.size());
                if (entry.weight < entries.get(rival).weight) {
                    entries.set(rival, entry);
                }
            }
        });
    }

    boolean isEmpty() {
        return seeds.isEmpty() && all.isEmpty();
    }

    /** Choosing a changed line first gives a rare one as much time as a common one. */
    Entry pick() {
        List<List<Entry>> choices = new ArrayList<>(Arrays.asList(seeds, favourites, all, all));
        for (int count = 0; count < 2 && !reachedLines.isEmpty(); count++) {
            choices.add(byChangedLine.get(Choice.among(reachedLines, random)));
        }
        choices.removeIf(List::isEmpty);
        List<Entry> entries = Choice.among(choices, random);
        Entry first = Choice.among(entries, random);
        Entry second = Choice.among(entries, random);
        return first.weight <= second.weight ? first : second;
    }
}
