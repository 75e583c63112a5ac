package forewarn;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jacoco.cli.internal.asm.ClassReader;
import org.jacoco.cli.internal.asm.ClassVisitor;
import org.jacoco.cli.internal.asm.ClassWriter;
import org.jacoco.cli.internal.asm.MethodVisitor;
import org.jacoco.cli.internal.asm.Opcodes;
import org.jacoco.cli.internal.asm.Type;

/**
 * Adds a call to {@link Hooks} at the start of some methods of JUnit and Surefire. So the build's
 * settings need no listener.
 */
final class Weaver implements ClassFileTransformer {
    private static final String CONSTRUCTOR = "<init>";
    /** The names of the methods to weave, by the name of their class. */
    private static final Map<String, List<String>> WOVEN_METHODS = new HashMap<>();

    static {
        weave("org/junit/runner/notification/RunNotifier",
                "fireTestStarted",
                "fireTestFinished",
                "fireTestFailure",
                "fireTestAssumptionFailed",
                "fireTestIgnored");
        weave("org/junit/platform/launcher/core/ExecutionListenerAdapter",
                "executionStarted",
                "executionFinished",
                "executionSkipped");
        weave("org/junit/runners/ParentRunner", "run");
        weave("org/apache/maven/surefire/util/TestsToRun", CONSTRUCTOR);
        weave("org/apache/maven/surefire/api/util/TestsToRun", CONSTRUCTOR);
    }

    private static void weave(String className, String... methods) {
        WOVEN_METHODS.put(className, Arrays.asList(methods));
    }

    @Override
    public byte[] transform(
            ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] code) {
        List<String> methods = WOVEN_METHODS.get(name);
        if (methods == null) {
            return null;
        }
        ClassReader reader = new ClassReader(code);
        ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
        reader.accept(new ClassWeaver(writer, methods), 0);
        return writer.toByteArray();
    }

    private static final class ClassWeaver extends ClassVisitor {
        private final List<String> methods;

        ClassWeaver(ClassVisitor output, List<String> methods) {
            super(Opcodes.ASM9, output);
            this.methods = methods;
        }

        @Override
        public MethodVisitor visitMethod(
                int access, String name, String descriptor, String signature, String[] exceptions) {
            MethodVisitor output =
                    super.visitMethod(access, name, descriptor, signature, exceptions);
            if (!methods.contains(name)) {
                return output;
            }
            return new MethodWeaver(output, name, Type.getArgumentTypes(descriptor).length);
        }
    }

    /** Starts a method with {@code new Hooks().accept(name, new Object[] {this, arguments...})}. */
    private static final class MethodWeaver extends MethodVisitor {
        private static final String CLASS_LOADER = "java/lang/ClassLoader";
        private static final String BI_CONSUMER = "java/util/function/BiConsumer";

        private final String name;
        private final int parameterCount;

        MethodWeaver(MethodVisitor output, String name, int parameterCount) {
            super(Opcodes.ASM9, output);
            this.name = name;
            this.parameterCount = parameterCount;
        }

        @Override
        public void visitCode() {
            super.visitCode();
            pushHooks();
            visitLdcInsn(name);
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
