package forewarn;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** A {@link Member} as one version has it. */
final class Linked {
    final Member member;
    final Class<?> owner;
    /** The method, constructor or field. Arrays and strings have none. */
    final AccessibleObject target;
    final boolean hasReceiver;
    final Class<?> resultType;
    private final List<Class<?>> operandTypes = new ArrayList<>();
    private final int modifiers;
    private final Class<?> declarer;

    Linked(Member member, Class<?> owner, AccessibleObject target) {
        this.member = member;
        this.owner = owner;
        this.target = target;
        modifiers = target == null ? Modifier.PUBLIC : reflected().getModifiers();
        declarer = target == null ? owner : reflected().getDeclaringClass();
        boolean isOfInstance = target != null && !(target instanceof Constructor);
        hasReceiver = isOfInstance && !Modifier.isStatic(modifiers);
        if (hasReceiver) {
            operandTypes.add(owner);
        }
        if (target instanceof Executable) {
            Collections.addAll(operandTypes, ((Executable) target).getParameterTypes());
        } else if (member.kind == Member.Kind.WRITE_FIELD) {
            operandTypes.add(((Field) target).getType());
        } else if (member.kind == Member.Kind.READ_ELEMENT) {
            Collections.addAll(operandTypes, owner, int.class);
        }
        resultType = findResultType();
    }

    private java.lang.reflect.Member reflected() {
        return (java.lang.reflect.Member) target;
    }

    private Class<?> findResultType() {
        switch (member.kind) {
            case METHOD:
                return ((Method) target).getReturnType();
            case READ_FIELD:
                return ((Field) target).getType();
            case WRITE_FIELD:
                return void.class;
            case READ_ELEMENT:
                return owner.getComponentType();
            default:
                return owner;
        }
    }

    Class<?> operandType(int position) {
        switch (member.kind) {
            case NEW_ARRAY:
                return owner.getComponentType();
            case JOIN_STRINGS:
                return Object.class;
            default:
                return operandTypes.get(position);
        }
    }

    /** This is for calls, since an array takes any number. */
    int operandCount() {
        return operandTypes.size();
    }

    boolean isUsableFrom(String packageName) {
        return isVisible(owner, packageName) && isVisible(modifiers, declarer, packageName);
    }

    /** Whether a test in this package can spell the type. */
    static boolean isVisible(Class<?> type, String packageName) {
        if (type.isArray()) {
            return isVisible(type.getComponentType(), packageName);
        }
        Class<?> outer = type.getEnclosingClass();
        return type.getCanonicalName() != null
                && !type.getName().matches("(sun|jdk\\.internal|com\\.sun)\\..*")
                && isVisible(type.getModifiers(), type, packageName)
                && (outer == null || isVisible(outer, packageName));
    }

    private static boolean isVisible(int modifiers, Class<?> declarer, String packageName) {
        return Modifier.isPublic(modifiers)
                || !Modifier.isPrivate(modifiers) && packageOf(declarer).equals(packageName);
    }

    static String packageOf(Class<?> type) {
        String name = type.getName();
        return name.substring(0, Math.max(name.lastIndexOf('.'), 0));
    }

    /** Throws IllegalArgumentException if an operand has the wrong type. */
    Object perform(Object[] operands) throws ReflectiveOperationException {
        Object receiver = hasReceiver ? operands[0] : null;
        if (hasReceiver && receiver == null) {
            throw new IllegalArgumentException("there is no receiver");
        }
        Object[] arguments = Arrays.copyOfRange(operands, hasReceiver ? 1 : 0, operands.length);
        switch (member.kind) {
            case METHOD:
                return ((Method) target).invoke(receiver, arguments);
            case CONSTRUCTOR:
                return ((Constructor<?>) target).newInstance(arguments);
            case READ_FIELD:
                return ((Field) target).get(receiver);
            case WRITE_FIELD:
                ((Field) target).set(receiver, arguments[0]);
                return null;
            case NEW_ARRAY:
                Object array = Array.newInstance(owner.getComponentType(), arguments.length);
                for (int index = 0; index < arguments.length; index++) {
                    Array.set(array, index, arguments[index]);
                }
                return array;
            case READ_ELEMENT:
                return Array.get(arguments[0], (Integer) arguments[1]);
            default:
                return String.valueOf(arguments[0]) + arguments[1];
        }
    }
}
