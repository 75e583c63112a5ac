package forewarn;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import org.jacoco.cli.internal.asm.ClassReader;
import org.jacoco.cli.internal.asm.ClassVisitor;
import org.jacoco.cli.internal.asm.ClassWriter;
import org.jacoco.cli.internal.asm.MethodVisitor;
import org.jacoco.cli.internal.asm.Opcodes;

/** Makes each {@link WatchedMethod} report its calls. */
final class CallWeaver implements ClassFileTransformer {
    /** Weaves the classes that are loaded already, and the others when they load. */
    static void start(Instrumentation jvm) throws UnmodifiableClassException {
        List<Class<?>> loaded = new ArrayList<>();
        for (Class<?> type : jvm.getAllLoadedClasses()) {
            if (WatchedMethod.inClass(type.getName().replace('.', '/')) != null) {
                loaded.add(type);
            }
        }
        boolean canRetransform = true;
        jvm.addTransformer(new CallWeaver(), canRetransform);
        jvm.retransformClasses(loaded.toArray(new Class<?>[0]));
    }

    @Override
    public byte[] transform(
            ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] code) {
        List<WatchedMethod> methods = WatchedMethod.inClass(name);
        if (methods == null) {
            return null;
        }
        try {
            ClassReader reader = new ClassReader(code);
            ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
            reader.accept(new ClassWeaver(writer, methods), 0);
            return writer.toByteArray();
        } catch (RuntimeException | LinkageError error) {
            Activities.reportLoss(error);
            return null;
        }
    }

    private static final class ClassWeaver extends ClassVisitor {
        private final List<WatchedMethod> methods;

        ClassWeaver(ClassVisitor output, List<WatchedMethod> methods) {
            super(Opcodes.ASM9, output);
            this.methods = methods;
        }

        @Override
        public MethodVisitor visitMethod(
                int access, String name, String descriptor, String signature, String[] exceptions) {
            MethodVisitor output =
                    super.visitMethod(access, name, descriptor, signature, exceptions);
            for (WatchedMethod method : methods) {
                if ((name + descriptor).startsWith(method.signatureStart)) {
                    output = new MethodWeaver(output, method);
                }
            }
            return output;
        }
    }

    private static final class MethodWeaver extends MethodVisitor {
        private final WatchedMethod method;

        MethodWeaver(MethodVisitor output, WatchedMethod method) {
            super(Opcodes.ASM9, output);
            this.method = method;
        }

        @Override
        public void visitCode() {
            super.visitCode();
            if (!method.reportsOnReturn) {
                report();
            }
        }

        @Override
        public void visitInsn(int opcode) {
            if (method.reportsOnReturn && opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) {
                report();
            }
            super.visitInsn(opcode);
        }

        private void report() {
            push(method.first);
            push(method.second);
            visitIntInsn(Opcodes.BIPUSH, method.call.ordinal());
            visitMethodInsn(Opcodes.INVOKESTATIC, "java/lang/ForewarnProbes", "call",
                    "(Ljava/lang/Object;Ljava/lang/Object;I)V", false);
        }

        private void push(int value) {
            if (value == WatchedMethod.NOTHING) {
                super.visitInsn(Opcodes.ACONST_NULL);
            } else if (value == WatchedMethod.RESULT) {
                super.visitInsn(Opcodes.DUP);
            } else {
                visitVarInsn(Opcodes.ALOAD, value);
            }
        }
    }
}
