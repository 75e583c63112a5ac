package forewarn;

import java.io.StringWriter;
import java.util.Arrays;
import java.util.Collection;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** What one step came to, in terms that can be compared between the versions. */
final class Outcome {
    enum Kind {
        /** The step could not be taken, as when an earlier one failed. */
        SKIPPED,
        NOTHING,
        NULL,
        /** A value of the JDK's whose text says all about it. */
        LITERAL,
        /** Any other value. Only further steps can tell more of it. */
        OBJECT,
        ERROR,
        HANG,
    }

    static final Outcome SKIPPED = new Outcome(Kind.SKIPPED, "");
    static final Outcome HANG = new Outcome(Kind.HANG, "");

    /** The JVM and its library throw these where code has gone wrong. */
    private static final List<Class<?>> INTERNAL_ERRORS = Arrays.asList(
            NullPointerException.class, IndexOutOfBoundsException.class, ClassCastException.class,
            ArithmeticException.class, NegativeArraySizeException.class, ArrayStoreException.class,
            StackOverflowError.class, ConcurrentModificationException.class);
    /** Such text differs from run to run. */
    private static final Pattern IDENTITY_HASH = Pattern.compile("[\\w;]@[0-9a-f]{5,8}\\b");
    private static final int LONGEST_TEXT = 20_000;

    final Kind kind;
    /** A literal's text, or the class of an error. */
    final String text;
    /** The class of a value. */
    String className = "";
    /** An error's message, unless it has none that is stable. */
    String message = "";
    /** The project did not throw this error on purpose. */
    boolean isInternal;
    /** The innermost frame of an error that lies in production code. It may be null. */
    StackTraceElement place;
    /** The step that threw was given a null, or an object that may lack its type or its set-up. */
    boolean hadOddOperand;
    /** The step asked unchanged code for an element that is not there, which is its own fault. */
    boolean isWrongIndex;

    private Outcome(Kind kind, String text) {
        this.kind = kind;
        this.text = text;
    }

    static Outcome ofValue(Object value, Class<?> declaredType, Build build) {
        if (value == null) {
            return new Outcome(declaredType == void.class ? Kind.NOTHING : Kind.NULL, "");
        }
        String text = isPlain(value, 0) ? textOf(value) : null;
        boolean isLiteral = text != null && isStable(text, build);
        Outcome outcome =
                isLiteral ? new Outcome(Kind.LITERAL, text) : new Outcome(Kind.OBJECT, "");
        outcome.className = value.getClass().getName();
        return outcome;
    }

    static Outcome ofError(Throwable error, Build build) {
        Outcome outcome = new Outcome(Kind.ERROR, error.getClass().getName());
        String calledLibraryMethod = "";
        for (StackTraceElement frame : error.getStackTrace()) {
            if (build.isProductionClass(frame.getClassName())) {
                outcome.place = frame;
                break;
            }
            calledLibraryMethod = frame.getMethodName();
        }
        if (outcome.place == null && error instanceof AssertionError) {
            // A helper of the tests has checked something.
            return SKIPPED;
        }
        boolean isOnPurpose = outcome.text.equals(Probes.lastCreatedException)
                || calledLibraryMethod.matches("(require|check|not|valid)[A-Z].*");
        outcome.isInternal = outcome.place != null && !isOnPurpose
                && INTERNAL_ERRORS.stream().anyMatch(type -> type.isInstance(error));
        String message = error.getMessage();
        if (message != null && isStable(message, build)) {
            outcome.message = message;
        }
        return outcome;
    }

    private static boolean isStable(String text, Build build) {
        return text.length() < LONGEST_TEXT
                && !text.contains(build.root.toString())
                && !(text.indexOf('@') >= 0 && IDENTITY_HASH.matcher(text).find());
    }

    private static boolean isPlain(Object value, int depth) {
        if (value == null || value instanceof Enum) {
            return true;
        }
        if (value.getClass().isArray()) {
            boolean isOfPrimitives = value.getClass().getComponentType().isPrimitive();
            return depth == 0 && (isOfPrimitives || arePlain(Arrays.asList((Object[]) value), 1));
        }
        if (value.getClass().getClassLoader() != null || depth > 2) {
            return false;
        }
        if (value instanceof Collection) {
            return arePlain((Collection<?>) value, depth + 1);
        }
        if (value instanceof Map) {
            Map<?, ?> map = (Map<?, ?>) value;
            return arePlain(map.keySet(), depth + 1) && arePlain(map.values(), depth + 1);
        }
        if (value instanceof Optional) {
            return isPlain(((Optional<?>) value).orElse(null), depth + 1);
        }
        return value instanceof CharSequence || value instanceof Number || value instanceof Boolean
                || value instanceof Character || value instanceof StringWriter;
    }

    private static boolean arePlain(Collection<?> values, int depth) {
        return values.stream().allMatch(value -> isPlain(value, depth));
    }

    /** A written test gets the same from Arrays.toString or String.valueOf. */
    private static String textOf(Object value) {
        if (!value.getClass().isArray()) {
            return value.toString();
        }
        String wrapped = Arrays.deepToString(new Object[] {value});
        return wrapped.substring(1, wrapped.length() - 1);
    }

    boolean isValue() {
        return kind != Kind.SKIPPED && kind != Kind.ERROR && kind != Kind.HANG;
    }

    /** The messages of internal errors name variables, which says nothing of behaviour. */
    boolean isSameAs(Outcome other) {
        return kind == other.kind && text.equals(other.text)
                && (isInternal || other.isInternal || message.equals(other.message));
    }
}
