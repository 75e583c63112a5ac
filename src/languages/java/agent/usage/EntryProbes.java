package forewarn;

import org.jacoco.cli.internal.asm.ClassReader;
import org.jacoco.cli.internal.asm.ClassVisitor;
import org.jacoco.cli.internal.asm.ClassWriter;
import org.jacoco.cli.internal.asm.MethodVisitor;
import org.jacoco.cli.internal.asm.Opcodes;

/**
 * Puts a probe at the start of each method of a class. JaCoCo's probes lie at the ends of blocks,
 * so a method that is left by an exception may hit none of them.
 */
final class EntryProbes extends ClassVisitor {
    private final ProjectClass probed;

    private EntryProbes(ProjectClass probed, ClassVisitor output) {
        super(Opcodes.ASM9, output);
        this.probed = probed;
    }

    static byte[] add(ProjectClass probed, byte[] code) {
        ClassReader reader = new ClassReader(code);
        ClassWriter writer = new ClassWriter(reader, 0);
        reader.accept(new EntryProbes(probed, writer), 0);
        return writer.toByteArray();
    }

    @Override
    public MethodVisitor visitMethod(
            int access, String name, String descriptor, String signature, String[] exceptions) {
        MethodVisitor output = super.visitMethod(access, name, descriptor, signature, exceptions);
        ProjectClass.Probe probe = probed.methods.get(name + descriptor);
        return probe == null ? output : new ProbedMethod(output, probe);
    }

    private static final class ProbedMethod extends MethodVisitor {
        private final int probe;
        private final boolean isInitializer;

        ProbedMethod(MethodVisitor output, ProjectClass.Probe probe) {
            super(Opcodes.ASM9, output);
            this.probe = probe.number;
            isInitializer = probe.name.equals("<clinit>");
        }

        @Override
        public void visitCode() {
            super.visitCode();
            callProbes(isInitializer ? "startInitializer" : "enter");
        }

        @Override
        public void visitInsn(int opcode) {
            if (isInitializer && opcode == Opcodes.RETURN) {
                callProbes("finishInitializer");
            }
            super.visitInsn(opcode);
        }

        @Override
        public void visitMaxs(int stackSize, int variableCount) {
            super.visitMaxs(stackSize + 1, variableCount);
        }

        private void callProbes(String method) {
            visitLdcInsn(probe);
            visitMethodInsn(
                    Opcodes.INVOKESTATIC, "java/lang/ForewarnProbes", method, "(I)V", false);
        }
    }
}
