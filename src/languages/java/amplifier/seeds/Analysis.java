package forewarn;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;

/** The tests as javac understands them, with every name resolved. */
final class Analysis {
    final Trees trees;
    final Map<TestSource, CompilationUnitTree> units = new LinkedHashMap<>();
    private final JavacTask task;

    Analysis(List<TestSource> sources, Build build) throws IOException {
        List<JavaFileObject> files = new ArrayList<>();
        sources.forEach(source -> files.add(Javac.fileOf(source.path, source.text)));
        // Code that a processor writes is missing here, which must not end the analysis.
        task = new Javac(build).task(files, new DiagnosticCollector<>(),
                "-XDshould-stop.ifError=ATTR", "-XDshouldStopPolicyIfError=ATTR");
        trees = Trees.instance(task);
        Iterator<TestSource> inOrder = sources.iterator();
        task.parse().forEach(unit -> units.put(inOrder.next(), unit));
        task.analyze();
    }

    /** The erased type as {@link Class#getName} spells it, or null if it is not known. */
    String nameOf(TypeMirror type) {
        if (type == null || type.getKind() == TypeKind.ERROR
                || type.getKind() == TypeKind.PACKAGE) {
            return null;
        }
        TypeMirror erased = task.getTypes().erasure(type);
        if (erased.getKind().isPrimitive()) {
            return erased.getKind().name().toLowerCase(Locale.ROOT);
        }
        if (erased.getKind() == TypeKind.DECLARED) {
            TypeElement element = (TypeElement) ((DeclaredType) erased).asElement();
            return task.getElements().getBinaryName(element).toString();
        }
        if (erased.getKind() != TypeKind.ARRAY) {
            return null;
        }
        TypeMirror component = ((ArrayType) erased).getComponentType();
        String name = nameOf(component);
        if (name == null || !component.getKind().isPrimitive()) {
            return name == null ? null : "[" + (name.startsWith("[") ? name : "L" + name + ";");
        }
        // The JVM's letter for a primitive is its first, but for these two.
        String letters = name.replace("boolean", "Z").replace("long", "J");
        return "[" + Character.toUpperCase(letters.charAt(0));
    }

    /** Returns null if a type in its signature is not known. */
    Member memberOf(ExecutableElement method, String owner) {
        List<String> parameterTypes = new ArrayList<>();
        method.getParameters().forEach(parameter -> parameterTypes.add(nameOf(parameter.asType())));
        if (owner == null || parameterTypes.contains(null)) {
            return null;
        }
        boolean isConstructor = method.getKind() == ElementKind.CONSTRUCTOR;
        Member.Kind kind = isConstructor ? Member.Kind.CONSTRUCTOR : Member.Kind.METHOD;
        return new Member(kind, owner, method.getSimpleName().toString(), parameterTypes);
    }

    /** The class, and then each that it extends. */
    static List<TypeElement> lineageOf(TypeElement type) {
        List<TypeElement> lineage = new ArrayList<>();
        for (TypeMirror next = type.asType(); next.getKind() == TypeKind.DECLARED; ) {
            TypeElement element = (TypeElement) ((DeclaredType) next).asElement();
            lineage.add(element);
            next = element.getSuperclass();
        }
        return lineage;
    }
}
