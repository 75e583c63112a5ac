package forewarn;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jacoco.cli.internal.asm.ClassReader;
import org.jacoco.cli.internal.asm.ClassVisitor;
import org.jacoco.cli.internal.asm.ClassWriter;
import org.jacoco.cli.internal.asm.Label;
import org.jacoco.cli.internal.asm.MethodVisitor;
import org.jacoco.cli.internal.asm.Opcodes;

/** Makes a class of the project report to {@link Probes}. */
final class Instrumenter extends ClassVisitor {
    private static final String PROBES = "forewarn/Probes";

    /** The lines of this class that get a probe, by their numbers in the source. */
    private final Map<Integer, Changes.Line> watchedLines;

    private Instrumenter(ClassVisitor output, Map<Integer, Changes.Line> watchedLines) {
        super(Opcodes.ASM9, output);
        this.watchedLines = watchedLines;
    }

    static byte[] instrument(byte[] code, Map<Integer, Changes.Line> watchedLines) {
        try {
            ClassReader reader = new ClassReader(code);
            ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
            reader.accept(new Instrumenter(writer, watchedLines), 0);
            return writer.toByteArray();
        } catch (IndexOutOfBoundsException methodTooLarge) {
            // The watchdog still ends a hang in this class.
            return code;
        }
    }

    @Override
    public MethodVisitor visitMethod(
            int access, String name, String descriptor, String signature, String[] exceptions) {
        MethodVisitor output = super.visitMethod(access, name, descriptor, signature, exceptions);
        return name.equals("<clinit>") ? output : new ProbeInserter(output);
    }

    private final class ProbeInserter extends MethodVisitor {
        private final Set<Label> passedLabels = new HashSet<>();
        /** A probe must follow its line's frame, and so waits for the line's first instruction. */
        private Changes.Line waitingLine;

        ProbeInserter(MethodVisitor output) {
            super(Opcodes.ASM9, output);
        }

        @Override
        public void visitCode() {
            super.visitCode();
            callProbes("tick", "()V");
        }

        @Override
        public void visitLabel(Label label) {
            passedLabels.add(label);
            super.visitLabel(label);
        }

        @Override
        public void visitLineNumber(int line, Label start) {
            waitingLine = watchedLines.get(line);
            super.visitLineNumber(line, start);
        }

        @Override
        public void visitJumpInsn(int opcode, Label target) {
            insertWaitingProbe();
            if (passedLabels.contains(target)) {
                callProbes("tick", "()V");
            }
            super.visitJumpInsn(opcode, target);
        }

        @Override
        public void visitMethodInsn(
                int opcode, String owner, String name, String descriptor, boolean isInterface) {
            insertWaitingProbe();
            if (name.equals("<init>") && (owner.endsWith("Exception") || owner.endsWith("Error"))) {
                mv.visitLdcInsn(owner.replace('/', '.'));
                callProbes("created", "(Ljava/lang/String;)V");
            }
            super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
        }

        /** Frames know a new object by the label just before its instruction, so we come after. */
        @Override
        public void visitTypeInsn(int opcode, String type) {
            super.visitTypeInsn(opcode, type);
            insertWaitingProbe();
        }

        @Override
        public void visitInsn(int opcode) {
            insertWaitingProbe();
            super.visitInsn(opcode);
        }

        @Override
        public void visitVarInsn(int opcode, int variable) {
            insertWaitingProbe();
            super.visitVarInsn(opcode, variable);
        }

        @Override
        public void visitIincInsn(int variable, int increment) {
            insertWaitingProbe();
            super.visitIincInsn(variable, increment);
        }

        @Override
        public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
            insertWaitingProbe();
            super.visitFieldInsn(opcode, owner, name, descriptor);
        }

        private void insertWaitingProbe() {
            if (waitingLine != null) {
                mv.visitLdcInsn(waitingLine.number);
                mv.visitInsn(waitingLine.isChanged ? Opcodes.ICONST_1 : Opcodes.ICONST_0);
                callProbes("line", "(IZ)V");
                waitingLine = null;
            }
        }

        private void callProbes(String name, String descriptor) {
            mv.visitMethodInsn(Opcodes.INVOKESTATIC, PROBES, name, descriptor, false);
        }
    }
}
