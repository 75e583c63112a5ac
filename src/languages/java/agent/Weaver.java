package forewarn;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import org.jacoco.cli.internal.asm.ClassReader;
import org.jacoco.cli.internal.asm.ClassVisitor;
import org.jacoco.cli.internal.asm.ClassWriter;
import org.jacoco.cli.internal.asm.MethodVisitor;
import org.jacoco.cli.internal.asm.Opcodes;
import org.jacoco.cli.internal.asm.Type;

/** Makes JUnit tell {@link Hooks} of each test, which needs no listener in the build's settings. */
final class Weaver implements ClassFileTransformer {
    private static final String HOOKED = "org/junit/runner/notification/RunNotifier"
            + "#fireTest(Started|Finished|Failure|AssumptionFailed|Ignored)"
            + "|org/junit/platform/launcher/core/ExecutionListenerAdapter#execution(Started|Finished|Skipped)"
            + "|org/junit/runners/ParentRunner#run"
            + "|org/apache/maven/surefire/util/TestsToRun#<init>|org/apache/maven/surefire/api/util/TestsToRun#<init>";

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        if (name == null || !name.startsWith("org/") || !HOOKED.contains(name + "#")) {
            return null;
        }
        ClassReader reader = new ClassReader(bytes);
        ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
        reader.accept(new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(int access, String method, String type, String generic, String[] thrown) {
                MethodVisitor code = super.visitMethod(access, method, type, generic, thrown);
                return !(name + "#" + method).matches(HOOKED) ? code : new MethodVisitor(Opcodes.ASM9, code) {
                    @Override
                    public void visitCode() {
                        super.visitCode();
                        callHooks(code, method, Type.getArgumentTypes(type).length + 1);
                    }
                };
            }
        }, 0);
        return writer.toByteArray();
    }

    /** By reflection, because JUnit's class loader or module may not see ours. */
    private static void callHooks(MethodVisitor code, String method, int arguments) {
        String loader = "java/lang/ClassLoader";
        String consumer = "java/util/function/BiConsumer";
        code.visitMethodInsn(Opcodes.INVOKESTATIC, loader, "getSystemClassLoader", "()L" + loader + ";", false);
        code.visitLdcInsn("forewarn.Hooks");
        code.visitMethodInsn(Opcodes.INVOKEVIRTUAL, loader, "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;", false);
        code.visitMethodInsn(Opcodes.INVOKEVIRTUAL, "java/lang/Class", "newInstance", "()Ljava/lang/Object;", false);
        code.visitTypeInsn(Opcodes.CHECKCAST, consumer);
        code.visitLdcInsn(method);
        code.visitIntInsn(Opcodes.BIPUSH, arguments);
        code.visitTypeInsn(Opcodes.ANEWARRAY, "java/lang/Object");
        // An object that is still being constructed may not be handed on.
        for (int argument = method.equals("<init>") ? 1 : 0; argument < arguments; argument++) {
            code.visitInsn(Opcodes.DUP);
            code.visitIntInsn(Opcodes.BIPUSH, argument);
            code.visitVarInsn(Opcodes.ALOAD, argument);
            code.visitInsn(Opcodes.AASTORE);
        }
        code.visitMethodInsn(Opcodes.INVOKEINTERFACE, consumer, "accept", "(Ljava/lang/Object;Ljava/lang/Object;)V", true);
    }
}
