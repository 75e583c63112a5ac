package forewarn;

import java.lang.ref.Reference;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Queue;
import java.util.Set;

/** Digests an object and those that it refers to, without running any of their code. */
final class Fingerprints {
    /** Nearer objects come first, so a new entry in even a huge cache shows in the cache's size. */
    private static final int MAX_VALUES = 4_000;
    /** These change as they are used, but keep nothing that the project computed. */
    private static final Class<?>[] IGNORED_TYPES = {
        Class.class, ClassLoader.class, Thread.class, ThreadGroup.class, java.io.File.class,
        java.io.PrintStream.class, java.lang.ref.ReferenceQueue.class, java.nio.file.Path.class,
        java.util.Calendar.class, java.util.Locale.class, java.util.Random.class,
        java.util.TimeZone.class, java.util.concurrent.ThreadPoolExecutor.class,
        java.util.concurrent.ForkJoinPool.class, Throwable.class,
    };
    private static final String[] IGNORED_PACKAGES = {
        "java.lang.Module", "java.lang.invoke.", "java.lang.reflect.", "java.math.", "java.net.",
        "java.nio.charset.", "java.security.", "java.text.", "java.time.", "java.util.logging.",
        "java.util.regex.", "java.util.concurrent.locks.", "sun.", "ch.qos.logback.",
        "org.slf4j.", "org.apache.logging.", "org.apache.log4j.", "org.apache.commons.logging.",
        "org.jboss.logging.", "org.mockito.", "org.junit.", "groovy.lang.MetaClass",
    };
    /** A bean leads to these, and through them to all of its context, which is watched as such. */
    private static final String[] CONTEXT_PACKAGES = {
        "org.springframework.aop.", "org.springframework.beans.", "org.springframework.boot.",
        "org.springframework.context.", "org.springframework.core.", "org.springframework.jdbc.",
        "org.springframework.orm.", "org.springframework.transaction.", "org.springframework.web.",
        "org.hibernate.", "com.zaxxer.", "io.micrometer.", "com.fasterxml.", "tools.jackson.",
    };
    /** The JDK's maps make these views of themselves on first use. */
    private static final List<String> VIEW_FIELDS = Arrays.asList("keySet", "values", "entrySet");

    private final JdkInternals jdk;
    private final Slot referent;
    private final Slot threadLocals;
    private final ClassValue<Layout> layouts = new ClassValue<Layout>() {
        @Override
        protected Layout computeValue(Class<?> type) {
            return new Layout(type);
        }
    };

    /** Where an object keeps one of its fields. */
    private final class Slot {
        private final long offset;
        private final Class<?> type;

        Slot(Field field) throws ReflectiveOperationException {
            offset = jdk.offsetOf(field);
            type = field.getType();
        }

        Object readFrom(Object holder) throws ReflectiveOperationException {
            return jdk.read(holder, offset, type);
        }
    }

    /** What to look at in the instances of one class. */
    private final class Layout {
        final List<Slot> slots = new ArrayList<>();
        final boolean isPartOfContext;
        boolean isReadable = true;

        Layout(Class<?> type) {
            isPartOfContext = Proxy.isProxyClass(type) || isIn(type, CONTEXT_PACKAGES);
            if (isIgnored(type)) {
                return;
            }
            try {
                for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
                    // The fields of a reference belong to the garbage collector.
                    if (!owner.getName().startsWith("java.lang.ref.")) {
                        addSlotsOf(owner);
                    }
                }
            } catch (ReflectiveOperationException | LinkageError missingType) {
                isReadable = false;
            }
        }

        private void addSlotsOf(Class<?> owner) throws ReflectiveOperationException {
            boolean isOfJdk = owner.getClassLoader() == null;
            for (Field field : owner.getDeclaredFields()) {
                boolean isView = isOfJdk && VIEW_FIELDS.contains(field.getName());
                if (!Modifier.isStatic(field.getModifiers()) && !isView) {
                    slots.add(new Slot(field));
                }
            }
        }
    }

    Fingerprints(JdkInternals jdk) throws ReflectiveOperationException {
        this.jdk = jdk;
        referent = new Slot(Reference.class.getDeclaredField("referent"));
        threadLocals = new Slot(Thread.class.getDeclaredField("threadLocals"));
    }

    /** Returns zero for a field that still has its default value. */
    long ofStaticField(Field field) throws ReflectiveOperationException {
        boolean stopsAtContext = false;
        return new Walk(stopsAtContext).from(jdk.readStatic(field));
    }

    long ofBean(Object bean) throws ReflectiveOperationException {
        boolean stopsAtContext = true;
        return new Walk(stopsAtContext).from(bean);
    }

    private final class Walk {
        private final boolean stopsAtContext;
        private final Set<Object> met = Collections.newSetFromMap(new IdentityHashMap<>());
        private final Queue<Object> pending = new ArrayDeque<>();
        private long digest;
        private int valueCount;

        Walk(boolean stopsAtContext) {
            this.stopsAtContext = stopsAtContext;
        }

        long from(Object start) throws ReflectiveOperationException {
            add(start);
            while (!pending.isEmpty() && valueCount < MAX_VALUES) {
                addContentOf(pending.remove());
            }
            return digest;
        }

        private void add(Object value) {
            digest *= 1_000_003;
            if (value == null) {
                return;
            }
            valueCount++;
            if (value instanceof Boolean) {
                digest += (Boolean) value ? 1 : 0;
            } else if (isPlainValue(value)) {
                digest += value.hashCode();
            } else {
                digest += System.identityHashCode(value);
                if (met.size() < MAX_VALUES && met.add(value)) {
                    pending.add(value);
                }
            }
        }

        private void addContentOf(Object holder) throws ReflectiveOperationException {
            if (holder instanceof Object[]) {
                for (Object element : (Object[]) holder) {
                    add(element);
                }
                return;
            }
            if (holder.getClass().isArray()) {
                // This is the one method that digests an array of any primitive type.
                add(Arrays.deepHashCode(new Object[] {holder}));
                return;
            }
            Layout layout = layouts.get(holder.getClass());
            if (stopsAtContext && layout.isPartOfContext) {
                return;
            }
            if (!layout.isReadable || holder instanceof ClassValue) {
                // What cannot be looked into must count as changed each time.
                add(System.nanoTime());
                return;
            }
            if (holder instanceof Reference) {
                add(referent.readFrom(holder));
            } else if (holder instanceof ThreadLocal) {
                addValueOnThisThread(holder);
            }
            for (Slot slot : layout.slots) {
                add(slot.readFrom(holder));
            }
        }

        /** Each entry of a thread's table is a weak reference to its `ThreadLocal`. */
        private void addValueOnThisThread(Object threadLocal) throws ReflectiveOperationException {
            Object map = threadLocals.readFrom(Thread.currentThread());
            if (map == null) {
                return;
            }
            for (Slot slot : layouts.get(map.getClass()).slots) {
                if (!slot.type.isArray()) {
                    continue;
                }
                for (Object entry : (Object[]) slot.readFrom(map)) {
                    if (entry != null && referent.readFrom(entry) == threadLocal) {
                        add(entry);
                    }
                }
            }
        }
    }

    private static boolean isPlainValue(Object value) {
        boolean isBoxedNumber =
                value instanceof Number && value.getClass().getName().startsWith("java.lang.");
        return isBoxedNumber || value instanceof String || value instanceof Character;
    }

    private static boolean isIgnored(Class<?> type) {
        for (Class<?> ignored : IGNORED_TYPES) {
            if (ignored.isAssignableFrom(type)) {
                return true;
            }
        }
        return isIn(type, IGNORED_PACKAGES);
    }

    private static boolean isIn(Class<?> type, String[] prefixes) {
        for (String prefix : prefixes) {
            if (type.getName().startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }
}
