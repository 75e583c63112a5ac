package forewarn;

/** The receiver or an argument of a step: a literal, or the result of an earlier step. */
final class Operand {
    /** The value of a literal such as {@code String.class}. */
    static final class ClassLiteral {
        final String name;

        ClassLiteral(String name) {
            this.name = name;
        }
    }

    private static final int NO_STEP = -1;

    final int stepId;
    /** A string, a boxed primitive, a {@link ClassLiteral} or null. */
    final Object value;
    /** We put it here, and no sensible caller would. */
    final boolean isOdd;

    private Operand(int stepId, Object value, boolean isOdd) {
        this.stepId = stepId;
        this.value = value;
        this.isOdd = isOdd;
    }

    static Operand literal(Object value) {
        return new Operand(NO_STEP, value, false);
    }

    static Operand oddLiteral(Object value) {
        return new Operand(NO_STEP, value, true);
    }

    static Operand resultOf(int stepId) {
        return new Operand(stepId, null, false);
    }

    boolean isLiteral() {
        return stepId == NO_STEP;
    }
}
