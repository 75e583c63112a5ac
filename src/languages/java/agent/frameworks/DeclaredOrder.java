package forewarn;

import java.lang.annotation.Annotation;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds the annotations with which a class of JUnit or Spock asks for an order of its own. */
final class DeclaredOrder {
    private static final Pattern ANNOTATIONS =
            Pattern.compile("(FixMethod|TestMethod|TestClass)Order|OrderWith|Stepwise");

    private DeclaredOrder() {}

    /** Looks at the class, the classes around it, their supertypes, and composed annotations. */
    static boolean isIn(Class<?> testClass) {
        Set<Class<?>> visited = new HashSet<>();
        for (Class<?> type = testClass; type != null; type = type.getEnclosingClass()) {
            if (isInOrAbove(type, visited)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isInOrAbove(Class<?> type, Set<Class<?>> visited) {
        if (type == null || !visited.add(type)) {
            return false;
        }
        for (Annotation annotation : type.getDeclaredAnnotations()) {
            Class<?> annotationType = annotation.annotationType();
            if (ANNOTATIONS.matcher(annotationType.getSimpleName()).matches()
                    || isInOrAbove(annotationType, visited)) {
                return true;
            }
        }
        for (Class<?> implemented : type.getInterfaces()) {
            if (isInOrAbove(implemented, visited)) {
                return true;
            }
        }
        return isInOrAbove(type.getSuperclass(), visited);
    }
}
