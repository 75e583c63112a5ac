package forewarn;

import org.jacoco.cli.internal.asm.ClassReader;
import org.jacoco.cli.internal.asm.ClassVisitor;
import org.jacoco.cli.internal.asm.ClassWriter;
import org.jacoco.cli.internal.asm.Label;
import org.jacoco.cli.internal.asm.MethodVisitor;
import org.jacoco.cli.internal.asm.Opcodes;

/**
 * Changes are found and followed by line, and some builds leave the numbers out. In such a class,
 * the start of a method and each place that it jumps to get a made-up number.
 */
final class LineNumbers extends ClassVisitor {
    private int lastNumber;

    private LineNumbers(ClassVisitor output) {
        super(Opcodes.ASM9, output);
    }

    static byte[] addIfMissing(byte[] code) {
        if (!new CompiledClass(code).methods.values().stream().allMatch(it -> it.isEmpty())) {
            return code;
        }
        ClassWriter writer = new ClassWriter(0);
        // The name of the source file goes too, so that nobody is shown a made-up line.
        new ClassReader(code).accept(new LineNumbers(writer), ClassReader.SKIP_DEBUG);
        return writer.toByteArray();
    }

    @Override
    public MethodVisitor visitMethod(
            int access, String name, String descriptor, String signature, String[] exceptions) {
        MethodVisitor output = super.visitMethod(access, name, descriptor, signature, exceptions);
        return new MethodVisitor(Opcodes.ASM9, output) {
            @Override
            public void visitCode() {
                super.visitCode();
                visitLabel(new Label());
            }

            @Override
            public void visitLabel(Label label) {
                super.visitLabel(label);
                visitLineNumber(++lastNumber, label);
            }
        };
    }
}
