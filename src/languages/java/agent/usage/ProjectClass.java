package forewarn;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** One of the project's classes, as one loader defined it. All names of types have dots. */
final class ProjectClass {
    final String name;
    /** The folder or jar that it was loaded from. */
    final String location;
    final WeakReference<ClassLoader> loader;
    final List<String> supertypes = new ArrayList<>();
    /** The types of its fields and of its annotations, leaving out the JDK's. */
    final Set<String> types = new TreeSet<>();
    /** Its static fields, apart from constants, by name. */
    final Map<String, SharedValue> staticFields = new HashMap<>();
    /** Its instances that Spring has made. */
    final SharedValue beans;
    /** This is hit when the class is examined by reflection. */
    final Probe reflection = new Probe(this, "");
    /** The probe of each method, by the method's name and descriptor. */
    final Map<String, Probe> methods = new LinkedHashMap<>();
    /** This is null if the class was compiled without it. */
    String sourceFile;
    boolean hasLines;
    /** This is false if its code is too new or too large to be changed. */
    boolean hasProbes;

    /** The entry of a method, with what the code of that method refers to. */
    static final class Probe {
        final ProjectClass owner;
        final String name;
        /** Its first line, or every line if it also runs the initializers of fields. */
        final Set<Integer> lines = new TreeSet<>();
        /** The types that it names, leaving out the JDK's. */
        final Set<String> types = new TreeSet<>();
        /** The static fields that it names, as `package.Class.field`. */
        final Set<String> staticFields = new TreeSet<>();
        final int number;
        boolean isStatic;
        /** Whether it asks for the store that JUnit keeps from one test class to the next. */
        boolean usesRootStore;

        Probe(ProjectClass owner, String name) {
            this.owner = owner;
            this.name = name;
            number = Activities.addProbe(this);
        }
    }

    ProjectClass(String name, String location, ClassLoader loader) {
        this.name = name;
        this.location = location;
        this.loader = new WeakReference<>(loader);
        beans = new SharedValue("the bean " + name);
    }

    void send(Events.Event event) {
        List<Map<String, Object>> described = new ArrayList<>();
        for (Probe method : methods.values()) {
            Map<String, Object> fields = new HashMap<>();
            fields.put("probe", method.number);
            fields.put("lines", method.lines);
            fields.put("types", method.types);
            described.add(fields);
        }
        event.with("name", name)
                .with("location", location)
                .with("source_file", sourceFile)
                .with("has_lines", hasLines)
                .with("has_probes", hasProbes)
                .with("supertypes", supertypes)
                .with("types", types)
                .with("reflection_probe", reflection.number)
                .with("methods", described)
                .send();
    }
}
