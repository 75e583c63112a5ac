package forewarn;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Varies the project's tests, and reports how two versions differ on them.
 *
 * <p>javac reads the tests, which become {@link Script}s. Those are run by reflection in one JVM,
 * with a class loader for each version, so that no variant has to be compiled.
 */
public final class Amplifier {
    private static volatile boolean hasFailed;

    private Amplifier() {}

    /** Takes the path of its {@link Orders}. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        Orders orders = new Orders(arguments[0]);
        Events events = new Events(orders.value("events"));
        Build newBuild = new Build(orders.value("new-root"), orders.values("new-class-path"));
        List<String> productionFiles = orders.values("production-file");
        Build oldBuild = null;
        Changes changes;
        if (orders.values("old-root").isEmpty()) {
            Set<String> wanted = new HashSet<>(orders.values("line-to-cover"));
            changes = Changes.ofLines(wanted, newBuild, productionFiles);
        } else {
            oldBuild = new Build(orders.value("old-root"), orders.values("old-class-path"));
            changes = Changes.between(oldBuild, newBuild, productionFiles);
        }
        events.send("change", "statements", changes.changedLines.cardinality());
        if (changes.changedLines.isEmpty()) {
            return;
        }
        Sides sides = new Sides(oldBuild, newBuild);
        List<Seed> seeds = readSeeds(orders, sides, changes, events);

        silenceProject();
        Guard.turnOn(Paths.get(orders.value("scratch")));
        Thread.setDefaultUncaughtExceptionHandler((thread, error) -> {
            if (thread.getName().equals("search") && !(error instanceof Probes.Stop)) {
                error.printStackTrace(Events.LOG);
                hasFailed = true;
            }
        });
        if (!Watchdog.supervise(new Search(orders, sides, changes, seeds, events))) {
            events.send("note", "text", "the search ended early, since too many variants hung");
        }
        // The threads and the shutdown hooks that variants left behind get no say.
        Runtime.getRuntime().halt(hasFailed ? 1 : 0);
    }

    private static List<Seed> readSeeds(Orders orders, Sides sides, Changes changes, Events events)
            throws IOException {
        TestSources sources = new TestSources(sides.now.build.root, orders.values("test-file"),
                orders.values("changed-test"), changes);
        if (sources.containerFileCount > 0) {
            events.send("note", "text", "tests that need a container, such as Spring's, were not "
                    + "varied; those are in " + sources.containerFileCount + " of the files");
        }
        List<TestSource> all = new ArrayList<>(sources.chosen);
        all.addAll(sources.bases);
        List<Seed> seeds = new ArrayList<>();
        if (!all.isEmpty()) {
            Analysis analysis = new Analysis(all, sides.now.build);
            for (TestSource source : sources.chosen) {
                Predicate<Member> isUsable = member -> sides.isUsable(member, source.packageName);
                seeds.addAll(SeedReader.read(analysis, source, isUsable));
            }
        }
        for (String className : changes.classNames) {
            if (!className.contains("$")) {
                seeds.add(emptySeedFor(className, orders.value("test-folder"), sides));
            }
        }
        return seeds;
    }

    /** Variants of this call a changed class directly, which serves where no test does. */
    private static Seed emptySeedFor(String className, String testFolder, Sides sides) {
        String text = "";
        if (className.contains(".")) {
            text = "package " + className.replaceAll("\\.[^.]*$", "") + ";";
        }
        if (sides.now.classNamed("org.junit.jupiter.api.Test") != null) {
            text += "import org.junit.jupiter.api.Test;";
        } else if (sides.now.classNamed("org.testng.annotations.Test") != null) {
            text += "import org.testng.annotations.Test;";
        }
        String path = testFolder + "/" + className.replace('.', '/') + "Test.java";
        Script script = new Script(new TestSource(path, text), Collections.emptyList());
        return new Seed(script, Collections.emptySet());
    }

    private static void silenceProject() {
        PrintStream nowhere = new PrintStream(new OutputStream() {
            @Override
            public void write(int letter) {}
        });
        System.setOut(nowhere);
        System.setErr(nowhere);
        System.setIn(new ByteArrayInputStream(new byte[0]));
    }
}
