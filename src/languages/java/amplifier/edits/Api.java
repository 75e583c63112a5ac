package forewarn;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The members that a variant may call on an object, or on a class. */
final class Api {
    /** Of the JDK's methods, only those are called that get at what a container holds. */
    private static final List<Member> CONTAINER_METHODS = Arrays.asList(
            Member.method("java.lang.Iterable", "iterator"),
            Member.method("java.util.Iterator", "hasNext"),
            Member.method("java.util.Iterator", "next"),
            Member.method("java.util.Collection", "size"),
            Member.method("java.util.List", "get", "int"),
            Member.method("java.util.Map", "size"),
            Member.method("java.util.Map", "entrySet"),
            Member.method("java.util.Map$Entry", "getKey"),
            Member.method("java.util.Map$Entry", "getValue"),
            Member.method("java.util.Optional", "get"));
    /** A hash code may change at will, and the others are no behaviour of the project's. */
    private static final List<String> LEFT_OUT_METHODS =
            Arrays.asList("hashCode", "finalize", "main", "values", "valueOf");

    private final Sides sides;
    private final Map<String, List<Member>> instanceMembers = new HashMap<>();
    private final Map<String, List<Member>> classMembers = new HashMap<>();

    Api(Sides sides) {
        this.sides = sides;
    }

    /** The public methods of an object of this class. */
    List<Member> onInstanceOf(String className, String packageName) {
        return instanceMembers.computeIfAbsent(className + " " + packageName, key -> {
            List<Member> members = new ArrayList<>();
            Class<?> type = sides.now.classNamed(className);
            for (Member member : CONTAINER_METHODS) {
                if (type != null && sides.now.classNamed(member.owner).isAssignableFrom(type)) {
                    members.add(member);
                }
            }
            for (Method method : publicMethodsOf(type)) {
                if (!Modifier.isStatic(method.getModifiers())) {
                    members.addAll(throughVisibleOwner(type, method, packageName));
                }
            }
            return members;
        });
    }

    /** The public constructors, static methods and constants of this class. */
    List<Member> onClass(String className, String packageName) {
        return classMembers.computeIfAbsent(className + " " + packageName, key -> {
            List<Member> members = new ArrayList<>();
            Class<?> type = sides.now.classNamed(className);
            for (Method method : publicMethodsOf(type)) {
                if (Modifier.isStatic(method.getModifiers())) {
                    members.add(Member.of(type, method));
                }
            }
            try {
                addConstructorsAndConstants(type, members);
            } catch (LinkageError incomplete) {
                // An optional library is missing, so the tests cannot use these either.
            }
            members.removeIf(member -> !sides.isUsable(member, packageName));
            return members;
        });
    }

    private void addConstructorsAndConstants(Class<?> type, List<Member> members) {
        if (type == null || !(type.isEnum() || sides.now.build.isProductionClass(type.getName()))) {
            return;
        }
        if (!Modifier.isAbstract(type.getModifiers()) && !type.isEnum()) {
            for (Constructor<?> constructor : sorted(type.getDeclaredConstructors())) {
                boolean isForPackage = !Modifier.isPublic(type.getModifiers());
                if (isForPackage || Modifier.isPublic(constructor.getModifiers())) {
                    members.add(Member.of(type, constructor));
                }
            }
        }
        for (Field field : sorted(type.getFields())) {
            if (Modifier.isStatic(field.getModifiers()) && field.getType() == type) {
                String name = field.getName();
                members.add(
                        new Member(Member.Kind.READ_FIELD, type.getName(), name, Member.none()));
            }
        }
    }

    private List<Method> publicMethodsOf(Class<?> type) {
        List<Method> methods = new ArrayList<>();
        try {
            methods.addAll(type == null ? Collections.emptyList() : sorted(type.getMethods()));
        } catch (LinkageError incomplete) {
            // An optional library is missing, so the tests cannot use these either.
        }
        methods.removeIf(method -> method.isSynthetic()
                || LEFT_OUT_METHODS.contains(method.getName())
                || !sides.now.build.isProductionClass(method.getDeclaringClass().getName()));
        return methods;
    }

    /** An object's own class may be hidden or new, so each supertype is tried too. */
    private List<Member> throughVisibleOwner(Class<?> type, Method method, String packageName) {
        Deque<Class<?>> owners = new ArrayDeque<>(Arrays.asList(method.getDeclaringClass(), type));
        while (!owners.isEmpty()) {
            Class<?> owner = owners.poll();
            Member member = Member.of(owner, method);
            if (sides.isUsable(member, packageName)) {
                return Collections.singletonList(member);
            }
            Collections.addAll(owners, owner.getInterfaces());
            if (owner.getSuperclass() != null) {
                owners.add(owner.getSuperclass());
            }
        }
        return Collections.emptyList();
    }

    /** Reflection gives members in any order, and the same seed must give the same search. */
    private static <T> List<T> sorted(T[] members) {
        List<T> sorted = new ArrayList<>(Arrays.asList(members));
        sorted.sort(Comparator.comparing(Object::toString));
        return sorted;
    }
}
