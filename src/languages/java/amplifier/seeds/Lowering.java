package forewarn;

import com.sun.source.tree.ArrayAccessTree;
import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.EnhancedForLoopTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.ForLoopTree;
import com.sun.source.tree.IfTree;
import com.sun.source.tree.InstanceOfTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.NewArrayTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.ReturnTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TryTree;
import com.sun.source.tree.TypeCastTree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.tree.WhileLoopTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;

/**
 * Turns the code of one test into steps. The test class's own helpers and fields are inlined, a
 * loop runs once, and an assertion leaves only its arguments. Null stands for a value that no step
 * gives, such as a lambda or a mock, and a call that needs one is left out.
 */
final class Lowering {
    private static final Pattern ASSERTION_LIBRARY = Pattern.compile(
            "(org\\.(junit|testng|hamcrest|assertj)|junit|com\\.google\\.common\\.truth)\\..*");
    /** These change the whole JVM, wait, or make classes of their own. */
    private static final Pattern LEFT_OUT_CLASS = Pattern.compile(
            "java\\.lang\\.(System|Thread|Runtime)|java\\.util\\.(concurrent|logging)\\..*"
            + "|org\\.(mockito|easymock)\\..*");
    private static final Pattern LEAVES_BLOCK = Pattern.compile("\\b(return|throw|fail)\\b");
    private static final int MOST_INLINED_LEVELS = 5;
    private static final int MOST_STEPS = 150;

    final List<Step> steps = new ArrayList<>();
    final Set<Integer> assertedSteps = new HashSet<>();

    private final Analysis analysis;
    private final Trees trees;
    private final List<TypeElement> ownClasses;
    private final Predicate<Member> isUsable;
    private final Map<Element, Operand> variables = new HashMap<>();
    private int inlinedLevels;
    private Operand returned;

    Lowering(Analysis analysis, List<TypeElement> ownClasses, Predicate<Member> isUsable) {
        this.analysis = analysis;
        this.trees = analysis.trees;
        this.ownClasses = ownClasses;
        this.isUsable = isUsable;
    }

    /** Adds the steps of a method's body, and returns its result. */
    Operand inline(ExecutableElement method, List<Operand> arguments) {
        TreePath path = trees.getPath(method);
        if (path == null || inlinedLevels == MOST_INLINED_LEVELS) {
            return null;
        }
        for (int index = 0; index < method.getParameters().size(); index++) {
            Operand argument = index < arguments.size() ? arguments.get(index) : null;
            variables.put(method.getParameters().get(index), argument);
        }
        inlinedLevels++;
        returned = null;
        statement(path, ((MethodTree) path.getLeaf()).getBody());
        inlinedLevels--;
        Operand result = returned;
        returned = null;
        return result;
    }

    private void statement(TreePath parent, Tree tree) {
        if (tree == null || steps.size() > MOST_STEPS) {
            return;
        }
        TreePath path = new TreePath(parent, tree);
        if (tree instanceof BlockTree) {
            ((BlockTree) tree).getStatements().forEach(each -> statement(path, each));
        } else if (tree instanceof VariableTree) {
            Operand value = value(path, ((VariableTree) tree).getInitializer());
            variables.put(trees.getElement(path), value);
        } else if (tree instanceof ExpressionStatementTree) {
            value(path, ((ExpressionStatementTree) tree).getExpression());
        } else if (tree instanceof ReturnTree) {
            returned = value(path, ((ReturnTree) tree).getExpression());
        } else if (tree instanceof TryTree) {
            ((TryTree) tree).getResources().forEach(each -> statement(path, each));
            boolean expectsError = !((TryTree) tree).getCatches().isEmpty();
            lowerChecked(expectsError, () -> statement(path, ((TryTree) tree).getBlock()));
        } else if (tree instanceof IfTree) {
            IfTree choice = (IfTree) tree;
            value(path, choice.getCondition());
            boolean leaves = LEAVES_BLOCK.matcher(choice.getThenStatement().toString()).find();
            statement(path, leaves ? choice.getElseStatement() : choice.getThenStatement());
        } else if (tree instanceof ForLoopTree) {
            ((ForLoopTree) tree).getInitializer().forEach(each -> statement(path, each));
            statement(path, ((ForLoopTree) tree).getStatement());
        } else if (tree instanceof WhileLoopTree) {
            value(path, ((WhileLoopTree) tree).getCondition());
            statement(path, ((WhileLoopTree) tree).getStatement());
        } else if (tree instanceof EnhancedForLoopTree) {
            EnhancedForLoopTree loop = (EnhancedForLoopTree) tree;
            Element variable = trees.getElement(new TreePath(path, loop.getVariable()));
            variables.put(variable, firstElement(path, loop.getExpression()));
            statement(path, loop.getStatement());
        } else if (tree instanceof ExpressionTree) {
            value(parent, tree);
        }
    }

    /** If the test checks what this code throws, all its steps count as asserted. */
    private void lowerChecked(boolean isChecked, Runnable lower) {
        int firstStep = steps.size();
        lower.run();
        if (isChecked) {
            steps.subList(firstStep, steps.size()).forEach(step -> assertedSteps.add(step.id));
        }
    }

    private Operand firstElement(TreePath parent, ExpressionTree container) {
        Operand value = value(parent, container);
        String type = typeOf(parent, container);
        if (type != null && type.startsWith("[")) {
            return element(type, value, Operand.literal(0));
        }
        Operand iterator = add(Member.method("java.lang.Iterable", "iterator"), value);
        return add(Member.method("java.util.Iterator", "next"), iterator);
    }

    private Operand value(TreePath parent, Tree tree) {
        if (tree == null) {
            return null;
        }
        TreePath path = new TreePath(parent, tree);
        switch (tree.getKind()) {
            case IDENTIFIER:
            case MEMBER_SELECT:
                return variable(path);
            case METHOD_INVOCATION:
                return call(path, (MethodInvocationTree) tree);
            case NEW_CLASS:
                return construction(path, (NewClassTree) tree);
            case NEW_ARRAY:
                List<? extends ExpressionTree> elements = ((NewArrayTree) tree).getInitializers();
                if (elements == null) {
                    return null;
                }
                return array(typeOf(parent, tree), values(path, elements));
            case ARRAY_ACCESS:
                ArrayAccessTree access = (ArrayAccessTree) tree;
                return element(typeOf(path, access.getExpression()),
                        value(path, access.getExpression()), value(path, access.getIndex()));
            case ASSIGNMENT:
                return assignment(path, (AssignmentTree) tree);
            case PARENTHESIZED:
                return value(path, ((ParenthesizedTree) tree).getExpression());
            case TYPE_CAST:
                Operand uncast = value(path, ((TypeCastTree) tree).getExpression());
                return Literals.cast(uncast, typeOf(parent, tree));
            case CONDITIONAL_EXPRESSION:
                return value(path, ((ConditionalExpressionTree) tree).getTrueExpression());
            default:
                return otherValue(path, tree);
        }
    }

    private Operand otherValue(TreePath path, Tree tree) {
        if (tree instanceof LiteralTree) {
            return Operand.literal(((LiteralTree) tree).getValue());
        }
        if (tree instanceof UnaryTree) {
            value(path, ((UnaryTree) tree).getExpression());
        } else if (tree instanceof InstanceOfTree) {
            value(path, ((InstanceOfTree) tree).getExpression());
        } else if (tree instanceof BinaryTree) {
            Operand left = value(path, ((BinaryTree) tree).getLeftOperand());
            Operand right = value(path, ((BinaryTree) tree).getRightOperand());
            boolean isString = "java.lang.String".equals(typeOf(path.getParentPath(), tree));
            if (isString && left != null && right != null) {
                return left.isLiteral() && right.isLiteral()
                        ? Operand.literal(String.valueOf(left.value) + right.value)
                        : add(Member.JOIN, left, right);
            }
        }
        return null;
    }

    private Operand variable(TreePath path) {
        Element element = trees.getElement(path);
        if (element == null || variables.containsKey(element)) {
            return variables.get(element);
        }
        if (element.getSimpleName().contentEquals("class")) {
            String type = typeOf(path, qualifierOf(path.getLeaf()));
            return type == null ? null : Operand.literal(new Operand.ClassLiteral(type));
        }
        if (!element.getKind().isField()) {
            return null;
        }
        Object constant = ((VariableElement) element).getConstantValue();
        if (constant != null) {
            return Operand.literal(constant);
        }
        TreePath declaration = isOwn(element) ? trees.getPath(element) : null;
        if (declaration != null) {
            // This stands while the initializer is read, which may name its own field.
            variables.put(element, null);
            statement(declaration.getParentPath(), declaration.getLeaf());
            return variables.get(element);
        }
        return fieldAccess(Member.Kind.READ_FIELD, path, element, Collections.emptyList());
    }

    private Operand assignment(TreePath path, AssignmentTree tree) {
        Operand value = value(path, tree.getExpression());
        TreePath target = new TreePath(path, tree.getVariable());
        Element element = trees.getElement(target);
        if (element != null && element.getKind().isField() && !isOwn(element)) {
            fieldAccess(Member.Kind.WRITE_FIELD, target, element, Collections.singletonList(value));
        } else if (element != null) {
            variables.put(element, value);
        }
        return value;
    }

    private Operand fieldAccess(
            Member.Kind kind, TreePath path, Element field, List<Operand> rest) {
        List<Operand> operands = receiverOf(path, field);
        operands.addAll(rest);
        String name = field.getSimpleName().toString();
        return add(new Member(kind, ownerOf(path, field), name, Member.none()), operands);
    }

    private Operand call(TreePath path, MethodInvocationTree tree) {
        Element element = trees.getElement(path);
        if (!(element instanceof ExecutableElement)) {
            return null;
        }
        ExecutableElement method = (ExecutableElement) element;
        TreePath callee = new TreePath(path, tree.getMethodSelect());
        String declarer = analysis.nameOf(method.getEnclosingElement().asType());
        if (ASSERTION_LIBRARY.matcher(String.valueOf(declarer)).matches()) {
            value(callee, qualifierOf(callee.getLeaf()));
            tree.getArguments().forEach(argument -> assertedArgument(path, argument));
            return null;
        }
        if (isOwn(method) && trees.getPath(method) != null) {
            return inline(method, arguments(path, method, tree.getArguments()));
        }
        if (method.getKind() == ElementKind.CONSTRUCTOR) {
            return null;
        }
        List<Operand> operands = receiverOf(callee, method);
        operands.addAll(arguments(path, method, tree.getArguments()));
        return add(analysis.memberOf(method, ownerOf(callee, method)), operands);
    }

    private void assertedArgument(TreePath call, ExpressionTree argument) {
        if (argument instanceof LambdaExpressionTree) {
            Tree body = ((LambdaExpressionTree) argument).getBody();
            lowerChecked(true, () -> statement(new TreePath(call, argument), body));
            return;
        }
        int stepCount = steps.size();
        Operand value = value(call, argument);
        if (value != null) {
            assertedSteps.add(value.stepId);
        } else if (steps.size() > stepCount) {
            assertedSteps.add(steps.get(steps.size() - 1).id);
        }
    }

    private Operand construction(TreePath path, NewClassTree tree) {
        Element element = trees.getElement(path);
        if (tree.getClassBody() != null || !(element instanceof ExecutableElement)) {
            return null;
        }
        ExecutableElement constructor = (ExecutableElement) element;
        Member member = analysis.memberOf(constructor, typeOf(path.getParentPath(), tree));
        return add(member, arguments(path, constructor, tree.getArguments()));
    }

    /** Those that a call spreads over `...` become one array. */
    private List<Operand> arguments(
            TreePath call, ExecutableElement method, List<? extends ExpressionTree> written) {
        List<Operand> arguments = values(call, written);
        int last = method.getParameters().size() - 1;
        if (!method.isVarArgs() || arguments.size() < last) {
            return arguments;
        }
        if (written.size() == last + 1) {
            String type = typeOf(call, written.get(last));
            if (type == null || type.startsWith("[")) {
                return arguments;
            }
        }
        List<Operand> spread = arguments.subList(last, arguments.size());
        String arrayType = analysis.nameOf(method.getParameters().get(last).asType());
        Operand array = array(arrayType, new ArrayList<>(spread));
        spread.clear();
        arguments.add(array);
        return arguments;
    }

    private List<Operand> values(TreePath parent, List<? extends ExpressionTree> expressions) {
        List<Operand> values = new ArrayList<>();
        expressions.forEach(expression -> values.add(value(parent, expression)));
        return values;
    }

    /** The list is empty for a static member. */
    private List<Operand> receiverOf(TreePath use, Element member) {
        List<Operand> receiver = new ArrayList<>();
        if (!isStatic(member)) {
            receiver.add(value(use, qualifierOf(use.getLeaf())));
        }
        return receiver;
    }

    /**
     * The class that the source uses the member on, which may be more visible than its declarer.
     */
    private String ownerOf(TreePath use, Element member) {
        String written = typeOf(use, qualifierOf(use.getLeaf()));
        return written != null ? written : analysis.nameOf(member.getEnclosingElement().asType());
    }

    private static Tree qualifierOf(Tree tree) {
        return tree instanceof MemberSelectTree ? ((MemberSelectTree) tree).getExpression() : null;
    }

    private static boolean isStatic(Element element) {
        return element.getModifiers().contains(javax.lang.model.element.Modifier.STATIC);
    }

    private boolean isOwn(Element member) {
        return ownClasses.contains(member.getEnclosingElement());
    }

    private String typeOf(TreePath parent, Tree tree) {
        if (tree == null) {
            return null;
        }
        return analysis.nameOf(trees.getTypeMirror(new TreePath(parent, tree)));
    }

    private Operand array(String type, List<Operand> elements) {
        return add(new Member(Member.Kind.NEW_ARRAY, type, "array", Member.none()), elements);
    }

    private Operand element(String type, Operand array, Operand index) {
        Member read = new Member(Member.Kind.READ_ELEMENT, type, "element", Member.none());
        return add(read, array, index);
    }

    private Operand add(Member member, Operand... operands) {
        return add(member, Arrays.asList(operands));
    }

    private Operand add(Member member, List<Operand> operands) {
        if (member == null || member.owner == null || operands.contains(null)
                || LEFT_OUT_CLASS.matcher(member.owner).matches() || !isUsable.test(member)) {
            return null;
        }
        Step step = Step.of(member, operands);
        steps.add(step);
        return step.result();
    }
}
