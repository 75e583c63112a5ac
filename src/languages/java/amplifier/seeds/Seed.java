package forewarn;

import java.util.Set;

/** One of the project's tests as a script, before any variation. */
final class Seed {
    final Script script;
    /** The ids of the steps whose results or errors the test asserts. */
    final Set<Integer> assertedSteps;

    Seed(Script script, Set<Integer> assertedSteps) {
        this.script = script;
        this.assertedSteps = assertedSteps;
    }
}
