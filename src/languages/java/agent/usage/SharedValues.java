package forewarn;

import java.util.BitSet;
import java.util.HashSet;
import java.util.Set;

/** Finds which values that outlive a test were within reach of an activity, and which changed. */
final class SharedValues {
    private final ProjectClasses project;
    private final Fingerprints fingerprints;
    /** We cannot look into this store, so each use counts as a change. */
    private final SharedValue rootStore = new SharedValue("the root store of JUnit");

    SharedValues(ProjectClasses project, Fingerprints fingerprints) {
        this.project = project;
        this.fingerprints = fingerprints;
    }

    /** What an initializer leaves in its own class counts as the initializer's work. */
    void onInitialized(ProjectClass initialized) {
        for (SharedValue field : initialized.staticFields.values()) {
            field.refresh(fingerprints);
        }
    }

    void onBeanMade(Object bean) throws ReflectiveOperationException {
        Class<?> type = bean == null ? null : bean.getClass();
        for (; type != null; type = type.getSuperclass()) {
            ProjectClass known = project.find(type.getName(), type.getClassLoader());
            if (known != null) {
                known.beans.addBean(bean, fingerprints);
            }
        }
    }

    Set<SharedValue> withinReachOf(Activity activity) {
        Set<SharedValue> values = new HashSet<>();
        BitSet hit = activity.probes;
        for (int number = hit.nextSetBit(0); number >= 0; number = hit.nextSetBit(number + 1)) {
            ProjectClass.Probe probe = Activities.probe(number);
            ProjectClass owner = probe.owner;
            if (probe == owner.reflection) {
                values.addAll(owner.staticFields.values());
            } else if (!probe.isStatic) {
                values.add(owner.beans);
            }
            if (probe.usesRootStore) {
                values.add(rootStore);
            }
            for (String field : probe.staticFields) {
                int dot = field.lastIndexOf('.');
                addField(field.substring(0, dot), field.substring(dot + 1), owner, values);
            }
        }
        return values;
    }

    /** Returns those values that have changed since they were last looked at. */
    Set<SharedValue> findChanges(Set<SharedValue> values) {
        Set<SharedValue> changed = new HashSet<>();
        for (SharedValue value : values) {
            if (value == rootStore || value.refresh(fingerprints)) {
                value.wasEverChanged = true;
                changed.add(value);
            }
        }
        return changed;
    }

    /** Code may name a field by any class that inherits it. */
    private void addField(
            String className, String name, ProjectClass user, Set<SharedValue> values) {
        ProjectClass named = project.find(className, user.loader.get());
        if (named == null) {
            return;
        }
        SharedValue field = named.staticFields.get(name);
        if (field != null) {
            values.add(field);
            return;
        }
        for (String supertype : named.supertypes) {
            addField(supertype, name, user, values);
        }
    }
}
