package forewarn;

import com.sun.source.tree.AnnotationTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.TreeScanner;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.util.ElementFilter;

/** Finds the tests in a file, and turns each into a seed along with its set-up. */
final class SeedReader extends TreePathScanner<Void, Void> {
    private static final Pattern TEST_ANNOTATION =
            Pattern.compile("@[\\w.]*\\b(Test|ParameterizedTest|RepeatedTest)\\b");
    private static final Pattern SET_UP_ANNOTATION = Pattern.compile("@[\\w.]*\\bBefore\\w*\\b");
    private static final Pattern OFF_ANNOTATION =
            Pattern.compile("@[\\w.]*\\b(Ignore|Disabled)\\b");
    private static final int MOST_ROWS = 6;

    private final Analysis analysis;
    private final TestSource source;
    private final Predicate<Member> isUsable;
    private final List<Seed> seeds = new ArrayList<>();

    private SeedReader(Analysis analysis, TestSource source, Predicate<Member> isUsable) {
        this.analysis = analysis;
        this.source = source;
        this.isUsable = isUsable;
    }

    /** A step whose member is not usable is left out, with all that need its result. */
    static List<Seed> read(Analysis analysis, TestSource source, Predicate<Member> isUsable) {
        SeedReader reader = new SeedReader(analysis, source, isUsable);
        reader.scan(analysis.units.get(source), null);
        return reader.seeds;
    }

    @Override
    public Void visitMethod(MethodTree method, Void nothing) {
        Element element = analysis.trees.getElement(getCurrentPath());
        String modifiers = method.getModifiers().toString();
        boolean isTest = TEST_ANNOTATION.matcher(modifiers).find()
                || method.getName().toString().startsWith("test") && modifiers.contains("public");
        if (element instanceof ExecutableElement && isTest && method.getBody() != null
                && !OFF_ANNOTATION.matcher(modifiers).find()) {
            ExecutableElement test = (ExecutableElement) element;
            for (List<Operand> row : rowsOf(method, test)) {
                addSeed(test, row);
            }
        }
        return null;
    }

    private void addSeed(ExecutableElement test, List<Operand> arguments) {
        List<TypeElement> ownClasses = new ArrayList<>();
        for (Element outer = test.getEnclosingElement(); outer instanceof TypeElement;
                outer = outer.getEnclosingElement()) {
            ownClasses.addAll(Analysis.lineageOf((TypeElement) outer));
        }
        Lowering lowering = new Lowering(analysis, ownClasses, isUsable);
        for (ExecutableElement constructor :
                ElementFilter.constructorsIn(ownClasses.get(0).getEnclosedElements())) {
            lowering.inline(constructor, Collections.emptyList());
        }
        for (int index = ownClasses.size() - 1; index >= 0; index--) {
            for (ExecutableElement method :
                    ElementFilter.methodsIn(ownClasses.get(index).getEnclosedElements())) {
                if (method.getSimpleName().contentEquals("setUp")
                        || SET_UP_ANNOTATION.matcher(method.getAnnotationMirrors() + "").find()) {
                    lowering.inline(method, Collections.emptyList());
                }
            }
        }
        lowering.inline(test, arguments);
        if (!lowering.steps.isEmpty()) {
            seeds.add(new Seed(new Script(source, lowering.steps), lowering.assertedSteps));
        }
    }

    /** The arguments that the test's annotations list, or else one row of plain values. */
    private List<List<Operand>> rowsOf(MethodTree method, ExecutableElement test) {
        List<String> written = new ArrayList<>();
        for (AnnotationTree annotation : method.getModifiers().getAnnotations()) {
            if (annotation.getAnnotationType().toString().matches(".*(Value|Csv)Source")) {
                written.addAll(literalsIn(annotation));
            }
        }
        if (written.isEmpty()) {
            written.add("");
        }
        List<List<Operand>> rows = new ArrayList<>();
        for (String text : written.subList(0, Math.min(written.size(), MOST_ROWS))) {
            String[] cells = text.split("\\s*,\\s*", Math.max(test.getParameters().size(), 1));
            List<Operand> row = new ArrayList<>();
            for (VariableElement parameter : test.getParameters()) {
                String cell = row.size() < cells.length ? cells[row.size()] : "";
                row.add(operandOf(cell, analysis.nameOf(parameter.asType())));
            }
            rows.add(row);
        }
        return rows;
    }

    private static List<String> literalsIn(Tree tree) {
        List<String> literals = new ArrayList<>();
        tree.accept(new TreeScanner<Void, Void>() {
            @Override
            public Void visitLiteral(LiteralTree literal, Void nothing) {
                literals.add(String.valueOf(literal.getValue()));
                return null;
            }
        }, null);
        return literals;
    }

    /** Returns null for a type that has no literals. */
    private static Operand operandOf(String cell, String type) {
        switch (String.valueOf(type)) {
            case "java.lang.String":
                return Operand.literal(cell.isEmpty() ? "a" : cell.replaceAll("^'|'$", ""));
            case "boolean":
                return Operand.literal(Boolean.valueOf(cell));
            case "int":
            case "long":
            case "double":
                return Operand.literal(cell.matches("-?\\d{1,9}") ? Integer.parseInt(cell) : 1);
            default:
                return null;
        }
    }
}
