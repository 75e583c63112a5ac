package forewarn;

import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * A place where one test can leave a value for the next: a static field, or the beans of a class.
 * It is known to have been filled when its fingerprint changes.
 */
final class SharedValue {
    /** What it is, for people to read. */
    final String name;
    /** Whether any test or set-up has changed it so far. */
    volatile boolean wasEverChanged;

    /** These two are null unless it is a static field. */
    private final ProjectClass owner;
    private final String fieldName;
    private volatile WeakReference<Field> field = new WeakReference<>(null);
    /** A field that has never been assigned has the fingerprint zero. */
    private volatile long fieldFingerprint;
    private final Queue<Bean> beans = new ConcurrentLinkedQueue<>();

    private static final class Bean extends WeakReference<Object> {
        volatile long fingerprint;

        Bean(Object instance, long fingerprint) {
            super(instance);
            this.fingerprint = fingerprint;
        }
    }

    SharedValue(String name) {
        this.name = name;
        owner = null;
        fieldName = null;
    }

    SharedValue(ProjectClass owner, String fieldName) {
        name = "the static field " + owner.name + "." + fieldName;
        this.owner = owner;
        this.fieldName = fieldName;
    }

    boolean isStaticField() {
        return owner != null;
    }

    void addBean(Object bean, Fingerprints fingerprints) throws ReflectiveOperationException {
        beans.add(new Bean(bean, fingerprints.ofBean(bean)));
    }

    /** Takes new fingerprints, and says whether they differ from the last ones. */
    boolean refresh(Fingerprints fingerprints) {
        try {
            return isStaticField() ? refreshField(fingerprints) : refreshBeans(fingerprints);
        } catch (ReflectiveOperationException | LinkageError unreadable) {
            // This happens if the type of some field is missing from the class path.
            return true;
        }
    }

    private boolean refreshField(Fingerprints fingerprints) throws ReflectiveOperationException {
        ClassLoader loader = owner.loader.get();
        if (loader == null) {
            return false;
        }
        // A strong reference would keep the loader alive, which some tests check.
        Field found = field.get();
        if (found == null) {
            boolean initialize = false;
            found = Class.forName(owner.name, initialize, loader).getDeclaredField(fieldName);
            field = new WeakReference<>(found);
        }
        long before = fieldFingerprint;
        fieldFingerprint = fingerprints.ofStaticField(found);
        return fieldFingerprint != before;
    }

    private boolean refreshBeans(Fingerprints fingerprints) throws ReflectiveOperationException {
        boolean hasChanged = false;
        for (Bean bean : beans) {
            Object instance = bean.get();
            if (instance == null) {
                beans.remove(bean);
                continue;
            }
            long before = bean.fingerprint;
            bean.fingerprint = fingerprints.ofBean(instance);
            hasChanged |= bean.fingerprint != before;
        }
        return hasChanged;
    }
}
