package forewarn;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/** Makes a script as short as it can, while it still shows something at its last step. */
final class Shrinker {
    private static final int MOST_TRIES = 700;

    private final Predicate<Script> stillShows;
    private Script script;
    private int triesLeft = MOST_TRIES;

    private Shrinker(Script script, Predicate<Script> stillShows) {
        this.script = script;
        this.stillShows = stillShows;
    }

    static Script shrink(Script script, Predicate<Script> stillShows) {
        Shrinker shrinker = new Shrinker(script, stillShows);
        shrinker.tries(script.neededFor(script.steps.size() - 1));
        shrinker.dropSteps();
        shrinker.bypassSteps();
        shrinker.shortenStrings();
        shrinker.dropSteps();
        return shrinker.script;
    }

    /** Keeps the shorter script if it still shows the same, and says whether it did. */
    private boolean tries(Script shorter) {
        boolean keepsLastStep = !shorter.steps.isEmpty() && shorter.last().id == script.last().id;
        if (!keepsLastStep || triesLeft-- <= 0 || !stillShows.test(shorter)) {
            return false;
        }
        script = shorter;
        return true;
    }

    private void dropSteps() {
        for (int index = script.steps.size() - 2; index >= 0; index--) {
            if (index < script.steps.size() - 1) {
                tries(script.without(index));
            }
        }
    }

    /** A call in a chain, such as a builder's, can be left out by using its receiver instead. */
    private void bypassSteps() {
        for (int index = script.steps.size() - 2; index >= 0; index--) {
            Step bypassed = script.steps.get(index);
            if (bypassed.operands.isEmpty() || bypassed.operands.get(0).isLiteral()) {
                continue;
            }
            List<Step> steps = new ArrayList<>();
            for (Step step : script.steps) {
                List<Operand> operands = new ArrayList<>(step.operands);
                operands.replaceAll(it -> it.stepId == bypassed.id ? bypassed.operands.get(0) : it);
                steps.add(step.withCall(step.member, operands));
            }
            steps.remove(index);
            tries(new Script(script.source, steps));
        }
    }

    private void shortenStrings() {
        for (int index = 0; index < script.steps.size(); index++) {
            for (int position = 0; position < script.steps.get(index).operands.size(); position++) {
                Object value = script.steps.get(index).operands.get(position).value;
                if (value instanceof String) {
                    shorten((String) value, index, position);
                }
            }
        }
    }

    /** Whole words go, so that what is left still reads as the input that it was. */
    private void shorten(String text, int index, int position) {
        List<String> tokens = new ArrayList<>(Arrays.asList(text.split("(?<=\\W)|(?=\\W)")));
        int length = tokens.size();
        while (length > 1) {
            length = length > 8 ? length / 2 : length - 1;
            int start = 0;
            while (start + length <= tokens.size() && tokens.size() > length) {
                List<String> fewer = new ArrayList<>(tokens);
                fewer.subList(start, start + length).clear();
                Operand shorter = Operand.literal(String.join("", fewer));
                Step shortened = script.steps.get(index).withOperand(position, shorter);
                if (tries(script.replacing(index, shortened))) {
                    tokens = fewer;
                } else {
                    start += length > 8 || tokens.size() > 60 ? length : 1;
                }
            }
        }
    }
}
