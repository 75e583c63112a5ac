package forewarn;

import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.SourceVersion;

/** Writes a script as source. A result that is used once, and at once, gets no variable. */
final class Statements {
    /** Some source, with the type that the compiler gives it. That of null is null. */
    static final class Expression {
        final String text;
        final Class<?> type;

        Expression(String text, Class<?> type) {
            this.text = text;
            this.type = type;
        }
    }

    private static final int LONGEST_INLINED = 60;
    /** A written test has a variable of this name for the error that it catches. */
    private static final String TAKEN_NAME = "expected";

    /** All that comes before the last step. */
    final List<String> lines = new ArrayList<>();
    final Expression last;

    private final Script script;
    private final Side side;
    private final Side otherSide;
    private final TypeNames names;
    private final Map<Integer, Expression> results = new HashMap<>();
    /** The steps that are written as an expression, and still wait for their user. */
    private final List<Step> pending = new ArrayList<>();
    private final Set<String> variables = new HashSet<>(Arrays.asList(TAKEN_NAME));

    Statements(Script script, Sides sides, TypeNames names) {
        this.script = script;
        this.side = sides.now;
        this.otherSide = sides.old == null ? sides.now : sides.old;
        this.names = names;
        Expression expression = null;
        for (Step step : script.steps) {
            takePendingOperands(step);
            expression = expressionOf(step);
            results.put(step.id, expression);
            if (step != script.last()) {
                place(step, expression);
            }
        }
        declarePending();
        last = expression;
    }

    private void place(Step step, Expression expression) {
        int useCount = 0;
        for (Step user : script.steps) {
            useCount += user.operands.stream().filter(it -> it.stepId == step.id).count();
        }
        if (step.member.kind == Member.Kind.READ_FIELD && step.operands.isEmpty()) {
            return;
        }
        boolean isStatement = step.member.isCall() || step.member.kind == Member.Kind.WRITE_FIELD;
        if (useCount == 0 && isStatement) {
            declarePending();
            lines.add(expression.text + ";");
            return;
        }
        pending.add(step);
        if (useCount != 1 || expression.text.length() > LONGEST_INLINED) {
            declarePending();
        }
    }

    /** Operands are inlined only if that keeps the order in which the steps run. */
    private void takePendingOperands(Step user) {
        List<Step> used = new ArrayList<>();
        for (Operand operand : user.operands) {
            pending.stream().filter(step -> step.id == operand.stepId).forEach(used::add);
        }
        List<Step> latest = pending.subList(pending.size() - used.size(), pending.size());
        if (latest.equals(used)) {
            latest.clear();
        } else {
            declarePending();
        }
    }

    private void declarePending() {
        for (Step step : pending) {
            Expression value = results.get(step.id);
            String name = variableFor(step, value.type);
            lines.add(names.spell(value.type) + " " + name + " = " + value.text + ";");
            results.put(step.id, new Expression(name, names.nearestVisible(value.type)));
        }
        pending.clear();
    }

    private String variableFor(Step step, Class<?> type) {
        String word = names.nearestVisible(type).getSimpleName().replace("[]", "s");
        if (type.isPrimitive() || type == String.class || type == Object.class) {
            word = "value";
            if (step.member.isCall()) {
                word = step.member.shortName().replaceAll("^get(?=[A-Z])", "");
            }
        }
        word = Character.toLowerCase(word.charAt(0)) + word.substring(1);
        String name = word;
        for (int number = 2; SourceVersion.isKeyword(name) || !variables.add(name); number++) {
            name = word + number;
        }
        return name;
    }

    private Expression expressionOf(Step step) {
        Linked linked = side.link(step.member);
        List<String> operands = new ArrayList<>();
        for (int position = 0; position < step.operands.size(); position++) {
            operands.add(operandText(step, linked, position));
        }
        String target = linked.hasReceiver ? operands.remove(0) : null;
        if (target == null && linked.target != null || step.member.kind == Member.Kind.NEW_ARRAY) {
            target = names.spell(linked.owner);
        }
        return new Expression(textOf(step.member, target, operands), resultTypeOf(step, linked));
    }

    private static String textOf(Member member, String target, List<String> operands) {
        String list = String.join(", ", operands);
        switch (member.kind) {
            case METHOD:
                return target + "." + member.name + "(" + list + ")";
            case CONSTRUCTOR:
                return "new " + target + "(" + list + ")";
            case READ_FIELD:
                return target + "." + member.name;
            case WRITE_FIELD:
                return target + "." + member.name + " = " + list;
            case NEW_ARRAY:
                return "new " + target + " {" + list + "}";
            case READ_ELEMENT:
                return "(" + operands.get(0) + ")[" + operands.get(1) + "]";
            default:
                return "(\"\" + " + String.join(" + ", operands) + ")";
        }
    }

    /** If the versions declare other results, the test may rely only on what both have. */
    private Class<?> resultTypeOf(Step step, Linked linked) {
        Class<?> other = side.classNamed(otherSide.link(step.member).resultType.getName());
        if (other == linked.resultType || other == null
                || linked.resultType.isAssignableFrom(other)) {
            return linked.resultType;
        }
        return other.isAssignableFrom(linked.resultType) ? other : Object.class;
    }

    private String operandText(Step step, Linked linked, int position) {
        Expression operand = expressionOf(step.operands.get(position));
        Class<?> wanted = linked.operandType(position);
        if (linked.hasReceiver && position == 0) {
            boolean isCallable = operand.type != null && !operand.type.isPrimitive()
                    && (wanted.isAssignableFrom(operand.type) || inherits(operand.type, linked));
            return isCallable ? operand.text : "(" + cast(operand, wanted) + ")";
        }
        if (operand.type == wanted) {
            return operand.text;
        }
        boolean fits = operand.type != null && (operand.type.isPrimitive()
                || Literals.boxed(wanted).isAssignableFrom(operand.type));
        if (fits && !isOverloaded(linked)) {
            return operand.text;
        }
        boolean isPrimitive = operand.type != null && operand.type.isPrimitive();
        return cast(operand, isPrimitive ? wanted : Literals.boxed(wanted));
    }

    /** Whether the type has the method too, with the same result, so that no cast is needed. */
    private static boolean inherits(Class<?> type, Linked linked) {
        if (!(linked.target instanceof Method)) {
            return false;
        }
        Method wanted = (Method) linked.target;
        return Side.methodsOf(type, wanted.getName()).stream().anyMatch(method ->
                Modifier.isPublic(method.getModifiers())
                        && method.getReturnType() == wanted.getReturnType()
                        && Arrays.equals(method.getParameterTypes(), wanted.getParameterTypes()));
    }

    private static boolean isOverloaded(Linked linked) {
        if (!(linked.target instanceof Executable)) {
            return false;
        }
        Executable own = (Executable) linked.target;
        List<? extends Executable> namesakes = own instanceof Method
                ? Side.methodsOf(linked.owner, own.getName())
                : Arrays.asList(linked.owner.getDeclaredConstructors());
        return namesakes.stream().anyMatch(other -> !other.isSynthetic()
                && other.getParameterCount() == own.getParameterCount()
                && !Arrays.equals(other.getParameterTypes(), own.getParameterTypes()));
    }

    private String cast(Expression operand, Class<?> type) {
        String text = operand.text.startsWith("-") ? "(" + operand.text + ")" : operand.text;
        return "(" + names.spell(type) + ") " + text;
    }

    private Expression expressionOf(Operand operand) {
        if (!operand.isLiteral()) {
            return results.get(operand.stepId);
        }
        if (operand.value instanceof Operand.ClassLiteral) {
            Class<?> type = side.classNamed(((Operand.ClassLiteral) operand.value).name);
            String typeName = names.spell(type == null ? Object.class : type);
            return new Expression(typeName + ".class", Class.class);
        }
        Class<?> type = operand.value == null ? null : Literals.typeOf(operand.value);
        return new Expression(Literals.spell(operand.value), type);
    }
}
