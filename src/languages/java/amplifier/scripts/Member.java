package forewarn;

import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** Something that a step of a script can do. It is known by names, so it serves both versions. */
final class Member {
    enum Kind {
        METHOD, CONSTRUCTOR, READ_FIELD, WRITE_FIELD, NEW_ARRAY, READ_ELEMENT, JOIN_STRINGS
    }

    static final Member TO_STRING = method("java.lang.Object", "toString");
    static final Member JOIN = new Member(Kind.JOIN_STRINGS, "java.lang.String", "+", none());

    final Kind kind;
    /** The class on which it is used, as {@link Class#getName} spells it. */
    final String owner;
    final String name;
    final List<String> parameterTypes;
    private final String key;

    Member(Kind kind, String owner, String name, List<String> parameterTypes) {
        this.kind = kind;
        this.owner = owner;
        this.name = name;
        this.parameterTypes = parameterTypes;
        this.key = kind + " " + owner + "." + name + parameterTypes;
    }

    static List<String> none() {
        return Collections.emptyList();
    }

    static Member method(String owner, String name, String... parameterTypes) {
        return new Member(Kind.METHOD, owner, name, Arrays.asList(parameterTypes));
    }

    static Member of(Class<?> owner, Executable executable) {
        List<String> parameterTypes = new ArrayList<>();
        for (Class<?> type : executable.getParameterTypes()) {
            parameterTypes.add(type.getName());
        }
        if (executable instanceof Method) {
            return new Member(Kind.METHOD, owner.getName(), executable.getName(), parameterTypes);
        }
        return new Member(Kind.CONSTRUCTOR, owner.getName(), "<init>", parameterTypes);
    }

    boolean isCall() {
        return kind == Kind.METHOD || kind == Kind.CONSTRUCTOR;
    }

    /** Its name, or that of the class which it constructs. */
    String shortName() {
        return kind == Kind.CONSTRUCTOR ? owner.replaceAll(".*[.$]", "") : name;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Member && key.equals(((Member) other).key);
    }

    @Override
    public int hashCode() {
        return key.hashCode();
    }
}
