package forewarn;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.HashMap;
import java.util.Map;
import org.jacoco.cli.internal.asm.ClassReader;
import org.jacoco.cli.internal.asm.ClassVisitor;
import org.jacoco.cli.internal.asm.ClassWriter;
import org.jacoco.cli.internal.asm.MethodVisitor;
import org.jacoco.cli.internal.asm.Opcodes;
import org.jacoco.cli.internal.asm.Type;

/**
 * Adds a call to {@link Hooks} to some methods of the test frameworks and of Surefire. So the
 * build's settings need no listener.
 */
final class Weaver implements ClassFileTransformer {
    static final String SUREFIRE_CLASSES = "Surefire has its classes";
    static final String JUNIT4_RUNNER_STARTS = "a JUnit 4 runner starts";
    static final String JUNIT4_RUNNER_ENDS = "a JUnit 4 runner ends";
    static final String JUNIT3_RUNNER_STARTS = "a JUnit 3 runner starts";
    static final String TESTNG_RUNNER_STARTS = "a TestNG runner starts";

    private static final String CONSTRUCTOR = "<init>";
    /** The event that the start of each woven method stands for, by its class and its name. */
    private static final Map<String, Map<String, String>> EVENTS = new HashMap<>();

    static {
        for (String event : "Started Finished Failure AssumptionFailed Ignored".split(" ")) {
            String method = "fireTest" + event;
            weave("org/junit/runner/notification/RunNotifier", method, method);
        }
        for (String event : "Started Finished Skipped".split(" ")) {
            String method = "execution" + event;
            weave("org/junit/platform/launcher/core/ExecutionListenerAdapter", method, method);
        }
        weave("org/junit/runners/ParentRunner", "run", JUNIT4_RUNNER_STARTS);
        weave("org/junit/internal/runners/JUnit38ClassRunner", "run", JUNIT3_RUNNER_STARTS);
        weave("org/testng/TestRunner", "run", TESTNG_RUNNER_STARTS);
        weave("org/apache/maven/surefire/util/TestsToRun", CONSTRUCTOR, SUREFIRE_CLASSES);
        weave("org/apache/maven/surefire/api/util/TestsToRun", CONSTRUCTOR, SUREFIRE_CLASSES);
    }

    private static void weave(String className, String method, String event) {
        EVENTS.putIfAbsent(className, new HashMap<>());
        EVENTS.get(className).put(method, event);
    }

    @Override
    public byte[] transform(
            ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] code) {
        Map<String, String> events = EVENTS.get(name);
        if (events == null) {
            return null;
        }
        ClassReader reader = new ClassReader(code);
        ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
        reader.accept(new ClassWeaver(writer, events), 0);
        return writer.toByteArray();
    }

    private static final class ClassWeaver extends ClassVisitor {
        private final Map<String, String> events;

        ClassWeaver(ClassVisitor output, Map<String, String> events) {
            super(Opcodes.ASM9, output);
            this.events = events;
        }

        @Override
        public MethodVisitor visitMethod(
                int access, String name, String descriptor, String signature, String[] exceptions) {
            MethodVisitor output =
                    super.visitMethod(access, name, descriptor, signature, exceptions);
            if (!events.containsKey(name)) {
                return output;
            }
            int parameterCount = Type.getArgumentTypes(descriptor).length;
            return new MethodWeaver(output, name, events.get(name), parameterCount);
        }
    }

    /** Gives a method a {@code new Hooks().accept(event, new Object[] {this, arguments...})}. */
    private static final class MethodWeaver extends MethodVisitor {
        private static final String CLASS_LOADER = "java/lang/ClassLoader";
        private static final String BI_CONSUMER = "java/util/function/BiConsumer";

        private final String name;
        private final String event;
        private final int parameterCount;

        MethodWeaver(MethodVisitor output, String name, String event, int parameterCount) {
            super(Opcodes.ASM9, output);
            this.name = name;
            this.event = event;
            this.parameterCount = parameterCount;
        }

        @Override
        public void visitCode() {
            super.visitCode();
            callHooks(event);
        }

        @Override
        public void visitInsn(int opcode) {
            if (opcode == Opcodes.RETURN && event.equals(JUNIT4_RUNNER_STARTS)) {
                callHooks(JUNIT4_RUNNER_ENDS);
            }
            super.visitInsn(opcode);
        }

        private void callHooks(String reportedEvent) {
            pushHooks();
            visitLdcInsn(reportedEvent);
            pushThisAndArguments();
            call(Opcodes.INVOKEINTERFACE, BI_CONSUMER, "accept",
                    "(Ljava/lang/Object;Ljava/lang/Object;)V");
        }

        /** Makes the hooks by reflection, because JUnit's loader or module may not see them. */
        private void pushHooks() {
            call(Opcodes.INVOKESTATIC, CLASS_LOADER, "getSystemClassLoader",
                    "()Ljava/lang/ClassLoader;");
            visitLdcInsn("forewarn.Hooks");
            call(Opcodes.INVOKEVIRTUAL, CLASS_LOADER, "loadClass",
                    "(Ljava/lang/String;)Ljava/lang/Class;");
            call(Opcodes.INVOKEVIRTUAL, "java/lang/Class", "newInstance", "()Ljava/lang/Object;");
            visitTypeInsn(Opcodes.CHECKCAST, BI_CONSUMER);
        }

        private void pushThisAndArguments() {
            int length = 1 + parameterCount;
            visitIntInsn(Opcodes.BIPUSH, length);
            visitTypeInsn(Opcodes.ANEWARRAY, "java/lang/Object");
            // An object that is still being constructed may not be handed on, so null stands in.
            int firstVariable = name.equals(CONSTRUCTOR) ? 1 : 0;
            for (int variable = firstVariable; variable < length; variable++) {
                visitInsn(Opcodes.DUP);
                visitIntInsn(Opcodes.BIPUSH, variable);
                visitVarInsn(Opcodes.ALOAD, variable);
                visitInsn(Opcodes.AASTORE);
            }
        }

        private void call(int opcode, String owner, String method, String descriptor) {
            visitMethodInsn(opcode, owner, method, descriptor, opcode == Opcodes.INVOKEINTERFACE);
        }
    }
}
