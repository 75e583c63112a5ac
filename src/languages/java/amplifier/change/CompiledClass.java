package forewarn;

import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jacoco.cli.internal.asm.ClassReader;
import org.jacoco.cli.internal.asm.ClassVisitor;
import org.jacoco.cli.internal.asm.Handle;
import org.jacoco.cli.internal.asm.Label;
import org.jacoco.cli.internal.asm.MethodVisitor;
import org.jacoco.cli.internal.asm.Opcodes;

/** The instructions of a class, line by line, in a form that does not depend on their places. */
final class CompiledClass extends ClassVisitor {
    /** The instructions of one method that belong to one line of the source. */
    static final class CompiledLine {
        final StringBuilder instructions = new StringBuilder();
        final Set<Object> constants = new LinkedHashSet<>();
        final Set<String> usedNames = new HashSet<>();
        boolean readsStaticField;
    }

    /** The lines of each method, by its name and descriptor, and then by their numbers. */
    final Map<String, Map<Integer, CompiledLine>> methods = new LinkedHashMap<>();
    /** The source file's name below the folders of its package. */
    String sourcePath = "";
    private String packageFolder = "";

    CompiledClass(byte[] code) {
        super(Opcodes.ASM9);
        if (code != null) {
            new ClassReader(code).accept(this, ClassReader.SKIP_FRAMES);
        }
    }

    @Override
    public void visit(
            int version, int access, String name, String signature, String base, String[] others) {
        packageFolder = name.substring(0, name.lastIndexOf('/') + 1);
    }

    @Override
    public void visitSource(String file, String debugInformation) {
        sourcePath = packageFolder + file;
    }

    @Override
    public MethodVisitor visitMethod(
            int access, String name, String descriptor, String signature, String[] exceptions) {
        boolean isOnlyForwarding = (access & Opcodes.ACC_BRIDGE) != 0 || name.startsWith("access$");
        if (isOnlyForwarding) {
            return null;
        }
        Map<Integer, CompiledLine> lines = new TreeMap<>();
        methods.put(name + descriptor, lines);
        return new LineReader(lines);
    }

    /** The compiler numbers lambdas and anonymous classes, so a new one renames the others. */
    private static String withoutNumbers(String name) {
        return name.indexOf('$') < 0 ? name : name.replaceAll("\\$\\d+", "\\$");
    }

    private static final class LineReader extends MethodVisitor {
        private final Map<Integer, CompiledLine> lines;
        private CompiledLine line = new CompiledLine();

        LineReader(Map<Integer, CompiledLine> lines) {
            super(Opcodes.ASM9);
            this.lines = lines;
        }

        private void add(int opcode, Object detail) {
            line.instructions.append(opcode).append(' ').append(detail).append(';');
        }

        @Override
        public void visitLineNumber(int number, Label start) {
            line = lines.computeIfAbsent(number, key -> new CompiledLine());
        }

        @Override
        public void visitInsn(int opcode) {
            add(opcode, "");
        }

        @Override
        public void visitIntInsn(int opcode, int operand) {
            add(opcode, operand);
            line.constants.add(operand);
        }

        @Override
        public void visitVarInsn(int opcode, int variable) {
            add(opcode, variable);
        }

        @Override
        public void visitIincInsn(int variable, int increment) {
            add(Opcodes.IINC, increment);
        }

        @Override
        public void visitTypeInsn(int opcode, String type) {
            add(opcode, withoutNumbers(type));
        }

        @Override
        public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
            add(opcode, withoutNumbers(owner) + name);
            line.usedNames.add(name);
            line.readsStaticField |= opcode == Opcodes.GETSTATIC;
        }

        @Override
        public void visitMethodInsn(
                int opcode, String owner, String name, String descriptor, boolean isInterface) {
            add(opcode, withoutNumbers(owner + name + descriptor));
            line.usedNames.add(name);
        }

        @Override
        public void visitInvokeDynamicInsn(
                String name, String descriptor, Handle bootstrap, Object... arguments) {
            add(Opcodes.INVOKEDYNAMIC, name + withoutNumbers(Arrays.toString(arguments)));
        }

        @Override
        public void visitJumpInsn(int opcode, Label target) {
            add(opcode, "");
        }

        @Override
        public void visitLdcInsn(Object value) {
            add(Opcodes.LDC, value);
            line.constants.add(value);
        }

        @Override
        public void visitLookupSwitchInsn(Label otherwise, int[] keys, Label[] targets) {
            add(Opcodes.LOOKUPSWITCH, Arrays.toString(keys));
            Arrays.stream(keys).forEach(line.constants::add);
        }

        @Override
        public void visitTableSwitchInsn(int least, int most, Label otherwise, Label... targets) {
            add(Opcodes.TABLESWITCH, least + " to " + most);
        }
    }
}
