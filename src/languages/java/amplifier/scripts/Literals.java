package forewarn;

import java.util.Arrays;
import java.util.List;

/** The types of literals, and how they are spelled in source. */
final class Literals {
    private static final List<Class<?>> PRIMITIVES = Arrays.asList(boolean.class, byte.class,
            char.class, short.class, int.class, long.class, float.class, double.class);
    private static final List<Class<?>> BOXES = Arrays.asList(Boolean.class, Byte.class,
            Character.class, Short.class, Integer.class, Long.class, Float.class, Double.class);
    private static final String ESCAPED = "\"'\\\n\r\t\b\f";
    private static final String ESCAPE_LETTERS = "\"'\\nrtbf";

    private Literals() {}

    static Class<?> boxed(Class<?> type) {
        return PRIMITIVES.contains(type) ? BOXES.get(PRIMITIVES.indexOf(type)) : type;
    }

    /** The type that the literal has in source. */
    static Class<?> typeOf(Object value) {
        if (value instanceof Operand.ClassLiteral) {
            return Class.class;
        }
        int index = BOXES.indexOf(value.getClass());
        return index < 0 ? value.getClass() : PRIMITIVES.get(index);
    }

    /** Does what a cast to a primitive does to a literal. Any other operand stays as it is. */
    static Operand cast(Operand operand, String type) {
        Object value = operand == null ? null : operand.value;
        if (value instanceof Character) {
            value = (int) (Character) value;
        }
        if (!(value instanceof Number) || type == null) {
            return operand;
        }
        Object converted = convert((Number) value, type);
        return converted == null ? operand : Operand.literal(converted);
    }

    /** Returns null unless the type is a primitive number. */
    static Object convert(Number number, String type) {
        switch (type) {
            case "byte":
                return number.byteValue();
            case "char":
                return (char) number.intValue();
            case "short":
                return number.shortValue();
            case "int":
                return number.intValue();
            case "long":
                return number.longValue();
            case "float":
                return number.floatValue();
            case "double":
                return number.doubleValue();
            default:
                return null;
        }
    }

    static String spell(Object value) {
        if (value instanceof String) {
            return quote((String) value, '"');
        }
        if (value instanceof Character) {
            return quote(value.toString(), '\'');
        }
        if (value instanceof Byte || value instanceof Short) {
            return "(" + typeOf(value) + ") " + value;
        }
        String text = String.valueOf(value);
        if (text.matches("-?Infinity|NaN")) {
            String name = text.replace("-Infinity", "NEGATIVE_INFINITY")
                    .replace("Infinity", "POSITIVE_INFINITY");
            return value.getClass().getSimpleName() + "." + name;
        }
        return text + (value instanceof Long ? "L" : value instanceof Float ? "f" : "");
    }

    /** The result is plain ASCII, so that it reads the same in any encoding. It is JSON too. */
    static String quote(String text, char quote) {
        StringBuilder quoted = new StringBuilder().append(quote);
        for (char letter : text.toCharArray()) {
            int escape = ESCAPED.indexOf(letter);
            boolean isOtherQuote = letter != quote && (letter == '"' || letter == '\'');
            if (escape >= 0 && !isOtherQuote) {
                quoted.append('\\').append(ESCAPE_LETTERS.charAt(escape));
            } else if (letter < ' ' || letter > '~') {
                quoted.append(String.format("\\u%04x", (int) letter));
            } else {
                quoted.append(letter);
            }
        }
        return quoted.append(quote).toString();
    }
}
