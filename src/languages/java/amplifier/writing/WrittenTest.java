package forewarn;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * A test that takes a script's steps and expects an outcome of the last, in the project's
 * framework.
 */
final class WrittenTest {
    /** The places of a test's definitions in its file, as forewarn lays it out. */
    private static final int PACKAGE = 0;
    private static final int STATIC_IMPORT = 1;
    private static final int IMPORT = 2;
    private static final int CLASS_HEADER = 3;

    private static final int LONGEST_NAME = 50;
    private static final int HANG_MILLIS = 5000;

    final String path;
    /** The steps as a reader is shown them. */
    final List<String> shownStatements = new ArrayList<>();

    private final TestSource source;
    private final String className;
    private final String name;
    private final TypeNames names;
    private final Statements statements;
    private final Set<String> staticImports = new TreeSet<>();
    private final List<String> lines = new ArrayList<>();
    private String annotation;

    /** `typeOwners` is shared by all the tests that go into one file. */
    WrittenTest(
            Script script, Sides sides, String tag, Map<String, Map<String, String>> typeOwners) {
        source = script.source;
        className = source.className.replaceAll("(?<=.)Tests?$", "") + "_" + tag + "_Test";
        path = source.path.replaceAll("[^/]*$", "") + className + ".java";
        Map<String, String> owners = typeOwners.computeIfAbsent(path, key -> new HashMap<>());
        names = new TypeNames(source.packageName, owners);
        annotation = "@" + names.spell(byFramework("org.junit.Test", "org.junit.jupiter.api.Test",
                "org.testng.annotations.Test"));
        statements = new Statements(script, sides, names);
        lines.addAll(statements.lines);
        shownStatements.addAll(statements.lines);
        shownStatements.add(statements.last.text);
        name = nameOf(script);
    }

    private static String nameOf(Script script) {
        String name = "";
        List<Step> calls = new ArrayList<>(script.steps);
        calls.removeIf(step -> !step.member.isCall());
        for (Step call : calls.subList(Math.max(calls.size() - 2, 0), calls.size())) {
            String word = call.member.shortName();
            String capitalized = Character.toUpperCase(word.charAt(0)) + word.substring(1);
            name += (name.isEmpty() ? "" : "Then") + capitalized;
        }
        return "test" + name.substring(0, Math.min(name.length(), LONGEST_NAME));
    }

    private String byFramework(String junit4, String jupiter, String testNg) {
        return Arrays.asList(junit4, jupiter, testNg).get(source.framework.ordinal());
    }

    WrittenTest withComment(String comment) {
        // A backslash and a `u` would be read as an escape even in a comment.
        lines.add(0, "// " + comment.replaceAll("[^ -~]+", " ").replaceAll("\\\\+u", "\\\\\\\\u"));
        return this;
    }

    /** With no outcome, the test only makes the last call. */
    WrittenTest expecting(Outcome outcome, Side side) {
        Statements.Expression last = statements.last;
        if (outcome == null || outcome.kind == Outcome.Kind.NOTHING) {
            lines.add(last.text + ";");
        } else if (outcome.kind == Outcome.Kind.NULL) {
            assertion("assertNull", last.text);
        } else if (outcome.kind == Outcome.Kind.OBJECT) {
            assertion("assertNotNull", last.text);
        } else if (outcome.kind == Outcome.Kind.LITERAL) {
            expectLiteral(outcome, last, side);
        } else {
            expectError(outcome, last, side);
        }
        return this;
    }

    private void expectLiteral(Outcome outcome, Statements.Expression last, Side side) {
        String quoted = Literals.spell(outcome.text);
        if (last.type == boolean.class) {
            assertion(outcome.text.equals("true") ? "assertTrue" : "assertFalse", last.text);
        } else if (last.type == int.class || last.type == long.class) {
            String suffix = last.type == long.class ? "L" : "";
            assertion("assertEquals", outcome.text + suffix + ", " + last.text);
        } else if (outcome.className.equals("java.lang.String")) {
            assertion("assertEquals", quoted + ", " + last.text);
        } else if (outcome.className.startsWith("[")) {
            String cast = "";
            if (!last.type.isArray()) {
                cast = "(" + names.spell(side.classNamed(outcome.className)) + ") ";
            }
            String text = names.spell(Arrays.class) + ".toString(" + cast + last.text + ")";
            assertion("assertEquals", quoted + ", " + text);
        } else {
            assertion("assertEquals", quoted + ", \"\" + " + last.text);
        }
    }

    /** This form serves every framework, and every version of Java. */
    private void expectError(Outcome error, Statements.Expression last, Side side) {
        String type = names.spell(side.classNamed(error.text));
        lines.add("try {");
        lines.add("    " + last.text + ";");
        String complaint = Literals.spell("expected " + type);
        lines.add("    " + call("fail", complaint));
        lines.add("} catch (" + type + " expected) {");
        if (error.message.isEmpty() && error.text.equals(AssertionError.class.getName())) {
            // The error of `fail` is caught here too.
            lines.add("    " + call("assertFalse", complaint + ".equals(expected.getMessage())"));
        } else if (error.message.isEmpty()) {
            lines.add("    // Its type is all that there is to check.");
        } else {
            String message = Literals.spell(error.message);
            lines.add("    " + call("assertEquals", message + ", expected.getMessage()"));
        }
        lines.add("}");
    }

    /** Makes the test fail, and not wait for ever, if its code hangs. */
    WrittenTest withTimeLimit() {
        annotation += byFramework(
                "(timeout = " + HANG_MILLIS + ")", "", "(timeOut = " + HANG_MILLIS + ")");
        if (source.framework == TestSource.Framework.JUPITER) {
            lines.replaceAll(line -> "    " + line);
            String limit = names.spell("java.time.Duration") + ".ofMillis(" + HANG_MILLIS + ")";
            // The call stays open, since the test's own lines go inside its lambda.
            String opening = call("assertTimeoutPreemptively", limit + ", () -> {");
            lines.add(0, opening.replace("{);", "{"));
            lines.add("});");
        }
        return this;
    }

    private void assertion(String method, String arguments) {
        lines.add(call(method, arguments));
    }

    private String call(String method, String arguments) {
        String holder = byFramework(
                "org.junit.Assert", "org.junit.jupiter.api.Assertions", "org.testng.AssertJUnit");
        staticImports.add("import static " + holder + "." + method + ";");
        return method + "(" + arguments + ");";
    }

    /** The whole method. Forewarn puts another name in, if two tests have the same. */
    private String body() {
        return "    " + annotation + "\n    public void " + name + "() throws Exception {\n        "
                + String.join("\n        ", lines) + "\n    }";
    }

    private List<List<Object>> definitions() {
        List<List<Object>> definitions = new ArrayList<>();
        if (!source.packageName.isEmpty()) {
            definitions.add(Arrays.asList(PACKAGE, "package " + source.packageName + ";"));
        }
        staticImports.forEach(line -> definitions.add(Arrays.asList(STATIC_IMPORT, line)));
        names.imports.forEach(line -> definitions.add(Arrays.asList(IMPORT, line)));
        String warnings =
                "@SuppressWarnings({\"rawtypes\", \"unchecked\", \"deprecation\", \"cast\"})\n";
        definitions.add(Arrays.asList(CLASS_HEADER, warnings + "public class " + className + " {"));
        return definitions;
    }

    /** One test that does not compile would cost the whole file, so each is tried alone. */
    boolean compilesWith(Javac javac) {
        StringBuilder file = new StringBuilder();
        definitions().forEach(definition -> file.append(definition.get(1)).append('\n'));
        return javac.accepts(path, file + body() + "\n}\n");
    }

    Map<String, Object> asJson() {
        return Events.object("name", name, "parameters", Collections.emptyList(), "body", body(),
                "definitions", definitions());
    }
}
