package forewarn;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One version of the project, loaded. It finds classes and members by their names. */
final class Side {
    private static final Class<?>[] PRIMITIVES = {
        boolean.class, byte.class, char.class, short.class, int.class, long.class, float.class,
        double.class,
    };

    final Build build;
    final ClassLoader loader;
    private final Map<Member, Optional<Linked>> linked = new HashMap<>();
    private final Map<String, Optional<Class<?>>> classes = new HashMap<>();

    Side(Build build) {
        this.build = build;
        loader = build.newLoader();
        for (Class<?> primitive : PRIMITIVES) {
            classes.put(primitive.getName(), Optional.of(primitive));
        }
    }

    /** Returns null if this version lacks the class. */
    Class<?> classNamed(String name) {
        return classes.computeIfAbsent(name, key -> {
            try {
                return Optional.of(Class.forName(name, false, loader));
            } catch (ClassNotFoundException | LinkageError absent) {
                return Optional.empty();
            }
        }).orElse(null);
    }

    /** Returns null if this version lacks the member. */
    Linked link(Member member) {
        return linked.computeIfAbsent(member, key -> {
            try {
                return Optional.ofNullable(find(member));
            } catch (LinkageError | RuntimeException closedOrIncomplete) {
                return Optional.empty();
            }
        }).orElse(null);
    }

    private Linked find(Member member) {
        Class<?> owner = classNamed(member.owner);
        if (owner == null) {
            return null;
        }
        AccessibleObject target;
        switch (member.kind) {
            case METHOD:
                target = bestFit(methodsOf(owner, member.name), member);
                break;
            case CONSTRUCTOR:
                target = bestFit(Arrays.asList(owner.getDeclaredConstructors()), member);
                break;
            case READ_FIELD:
            case WRITE_FIELD:
                target = fieldOf(owner, member.name);
                break;
            default:
                return new Linked(member, owner, null);
        }
        if (target == null) {
            return null;
        }
        target.setAccessible(true);
        return new Linked(member, owner, target);
    }

    /**
     * Lists the methods of this name, the nearest first. A bridge method outside the JDK comes
     * last, since source can only call the method that it forwards to.
     */
    static List<Method> methodsOf(Class<?> owner, String name) {
        List<Method> methods = new ArrayList<>();
        for (Class<?> type = owner; type != null; type = type.getSuperclass()) {
            Collections.addAll(methods, type.getDeclaredMethods());
        }
        Collections.addAll(methods, owner.getMethods());
        Collections.addAll(methods, Object.class.getMethods());
        methods.removeIf(method -> !method.getName().equals(name));
        methods.sort(Comparator.comparing(
                method -> method.isBridge() && owner.getClassLoader() != null));
        return methods;
    }

    /** A parameter may have been widened, so that the same source calls another signature. */
    private Executable bestFit(List<? extends Executable> candidates, Member member) {
        Executable wider = null;
        for (Executable candidate : candidates) {
            if (Member.of(Object.class, candidate).parameterTypes.equals(member.parameterTypes)) {
                return candidate;
            }
            if (wider == null && accepts(candidate.getParameterTypes(), member.parameterTypes)) {
                wider = candidate;
            }
        }
        return wider;
    }

    private boolean accepts(Class<?>[] parameters, List<String> argumentTypes) {
        if (parameters.length != argumentTypes.size()) {
            return false;
        }
        for (int index = 0; index < parameters.length; index++) {
            Class<?> argument = classNamed(argumentTypes.get(index));
            if (argument == null || !parameters[index].isAssignableFrom(argument)) {
                return false;
            }
        }
        return true;
    }

    private static Field fieldOf(Class<?> owner, String name) {
        List<Field> fields = new ArrayList<>();
        for (Class<?> type = owner; type != null; type = type.getSuperclass()) {
            Collections.addAll(fields, type.getDeclaredFields());
        }
        Collections.addAll(fields, owner.getFields());
        return fields.stream().filter(each -> each.getName().equals(name)).findFirst().orElse(null);
    }
}
