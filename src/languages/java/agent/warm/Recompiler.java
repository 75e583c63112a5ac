package forewarn;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The program that compiles in place of a build tool, with the options that the tool used. */
public final class Recompiler {
    private static final int DOES_NOT_COMPILE = 100;
    private static final int DIFFERS_FROM_BUILD = 101;

    private Recompiler() {}

    /** Takes `update` or `compare`, and then a file of {@link Orders} for each compilation. */
    public static void main(String[] arguments) throws IOException {
        List<Compilation> compilations = new ArrayList<>();
        for (int index = 1; index < arguments.length; index++) {
            compilations.add(new Compilation(arguments[index]));
        }
        System.exit(arguments[0].equals("update") ? update(compilations) : compare(compilations));
    }

    /** Compiles what changed, and all that may depend on it. An error leaves the old classes. */
    private static int update(List<Compilation> compilations) throws IOException {
        Map<String, String> movedFolders = new HashMap<>();
        for (Compilation compilation : compilations) {
            boolean takesAllSources = compilation.needsAllSources || !movedFolders.isEmpty();
            if (!takesAllSources && !compilation.changedSources.isEmpty()) {
                if (!compilation.compile(false, movedFolders)) {
                    return DOES_NOT_COMPILE;
                }
                takesAllSources = compilation.hasChangedApi();
            }
            if (takesAllSources) {
                if (!compilation.compile(true, movedFolders)) {
                    return DOES_NOT_COMPILE;
                }
                movedFolders.put(compilation.output.toString(), compilation.newClasses.toString());
            }
        }
        for (Compilation compilation : compilations) {
            if (compilation.newClasses != null) {
                compilation.install();
            }
        }
        return 0;
    }

    /** Checks that compiling all sources gives the very classes that the build has just made. */
    private static int compare(List<Compilation> compilations) throws IOException {
        for (Compilation compilation : compilations) {
            if (!compilation.compile(true, Collections.emptyMap())) {
                return DOES_NOT_COMPILE;
            }
            Path difference = compilation.firstDifference();
            if (difference != null) {
                System.out.println(difference + " is not as the build made it");
                return DIFFERS_FROM_BUILD;
            }
        }
        return 0;
    }
}
