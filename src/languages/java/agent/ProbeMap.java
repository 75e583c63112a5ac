package forewarn;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jacoco.cli.internal.asm.Handle;
import org.jacoco.cli.internal.asm.Label;
import org.jacoco.cli.internal.core.internal.flow.ClassProbesAdapter;
import org.jacoco.cli.internal.core.internal.flow.ClassProbesVisitor;
import org.jacoco.cli.internal.core.internal.flow.IFrame;
import org.jacoco.cli.internal.core.internal.flow.LabelInfo;
import org.jacoco.cli.internal.core.internal.flow.MethodProbesVisitor;
import org.jacoco.cli.internal.core.internal.instr.InstrSupport;

/**
 * The lines and branches that each probe of a class proves to have run. JaCoCo's analyzer would
 * read the whole class again for every test, and would count branches without saying which.
 *
 * <p>A probe lies on an exit of an instruction. If it was hit, then that instruction ran, and so
 * did the one that leads to it, and so on back to the previous probe.
 */
final class ProbeMap extends ClassProbesVisitor {
    /** A line has this many bits for its branches. Any further branches share them. */
    private static final int BRANCH_BITS = 32;

    private final Map<Integer, Exit> exitsByProbe = new HashMap<>();
    private final List<Instruction> instructions = new ArrayList<>();

    private static final class Instruction {
        /** This is zero if the class has no line numbers. */
        final int line;
        /** An instruction with several exits is a branch point. */
        int exitCount;
        /** The bit of its first exit, among the branches of its line. */
        int firstBranchBit;
        /**
         * The exit that leads here without passing a probe, or null. An instruction with several
         * ways in has a probe on each, so there is at most one.
         */
        Exit reachedBy;

        Instruction(int line) {
            this.line = line;
        }

        Exit addExit() {
            return new Exit(this, exitCount++);
        }
    }

    /** One of the ways in which the flow of control leaves an instruction. */
    private static final class Exit {
        final Instruction from;
        final int index;

        Exit(Instruction from, int index) {
            this.from = from;
            this.index = index;
        }

        /** Returns the bit that stands for taking this exit, or zero if it is not a branch. */
        long branchBit() {
            return from.exitCount > 1 ? 1L << ((from.firstBranchBit + index) % BRANCH_BITS) : 0;
        }
    }

    ProbeMap(byte[] classFile) {
        boolean trackFrames = false;
        InstrSupport.classReaderFor(classFile).accept(new ClassProbesAdapter(this, trackFrames), 0);
        numberBranches();
    }

    /** Adds each line that the hit probes prove to have run, with a bit for each branch taken. */
    void addLines(boolean[] isHit, Map<Integer, Long> branchBitsByLine) {
        for (int probe = 0; probe < isHit.length; probe++) {
            if (isHit[probe]) {
                addLinesLeadingTo(exitsByProbe.get(probe), branchBitsByLine);
            }
        }
    }

    private void addLinesLeadingTo(Exit last, Map<Integer, Long> branchBitsByLine) {
        Exit exit = last;
        // The limit ends the walk even if the instructions form a loop without a probe.
        for (int steps = 0; exit != null && steps < instructions.size(); steps++) {
            if (exit.from.line > 0) {
                branchBitsByLine.merge(exit.from.line, exit.branchBit(), (old, bit) -> old | bit);
            }
            exit = exit.from.reachedBy;
        }
    }

    private void numberBranches() {
        Map<Integer, Integer> usedBitsByLine = new HashMap<>();
        for (Instruction instruction : instructions) {
            if (instruction.exitCount > 1) {
                int usedBits = usedBitsByLine.getOrDefault(instruction.line, 0);
                instruction.firstBranchBit = usedBits;
                usedBitsByLine.put(instruction.line, usedBits + instruction.exitCount);
            }
        }
    }

    @Override
    public void visitTotalProbeCount(int count) {}

    @Override
    public MethodProbesVisitor visitMethod(
            int access, String name, String descriptor, String signature, String[] exceptions) {
        return new MethodReader();
    }

    /** Adds the instructions of one method, and links them by their exits. */
    private final class MethodReader extends MethodProbesVisitor {
        /** The index of the instruction that follows each label. */
        private final Map<Label, Integer> indexesByLabel = new HashMap<>();
        /** The jumps without a probe. They are linked at the end, when all targets are known. */
        private final Map<Label, Exit> jumpsByTarget = new HashMap<>();
        /** The instruction that falls through to the next one, or null. */
        private Instruction previous;
        private int currentLine;

        private Instruction addInstruction() {
            Instruction instruction = new Instruction(currentLine);
            if (previous != null) {
                instruction.reachedBy = previous.addExit();
            }
            instructions.add(instruction);
            previous = instruction;
            return instruction;
        }

        private void addSwitch(Label defaultCase, Label[] cases) {
            Instruction instruction = addInstruction();
            Set<Label> targets = new LinkedHashSet<>(Arrays.asList(cases));
            targets.add(defaultCase);
            for (Label target : targets) {
                int probe = LabelInfo.getProbeId(target);
                if (probe == LabelInfo.NO_PROBE) {
                    jumpsByTarget.put(target, instruction.addExit());
                } else {
                    exitsByProbe.put(probe, instruction.addExit());
                }
            }
        }

        @Override
        public void visitLineNumber(int line, Label start) {
            currentLine = line;
        }

        @Override
        public void visitLabel(Label label) {
            indexesByLabel.put(label, instructions.size());
            if (!LabelInfo.isSuccessor(label)) {
                previous = null;
            }
        }

        @Override
        public void visitProbe(int probe) {
            if (previous != null) {
                exitsByProbe.put(probe, previous.addExit());
            }
            previous = null;
        }

        @Override
        public void visitEnd() {
            for (Map.Entry<Label, Exit> jump : jumpsByTarget.entrySet()) {
                Instruction target = instructions.get(indexesByLabel.get(jump.getKey()));
                target.reachedBy = jump.getValue();
            }
        }

        @Override
        public void visitJumpInsn(int opcode, Label target) {
            jumpsByTarget.put(target, addInstruction().addExit());
        }

        @Override
        public void visitJumpInsnWithProbe(int opcode, Label target, int probe, IFrame frame) {
            exitsByProbe.put(probe, addInstruction().addExit());
        }

        @Override
        public void visitInsnWithProbe(int opcode, int probe) {
            exitsByProbe.put(probe, addInstruction().addExit());
        }

        @Override
        public void visitTableSwitchInsn(int min, int max, Label defaultCase, Label... cases) {
            addSwitch(defaultCase, cases);
        }

        @Override
        public void visitLookupSwitchInsn(Label defaultCase, int[] keys, Label[] cases) {
            addSwitch(defaultCase, cases);
        }

        @Override
        public void visitTableSwitchInsnWithProbes(
                int min, int max, Label defaultCase, Label[] cases, IFrame frame) {
            addSwitch(defaultCase, cases);
        }

        @Override
        public void visitLookupSwitchInsnWithProbes(
                Label defaultCase, int[] keys, Label[] cases, IFrame frame) {
            addSwitch(defaultCase, cases);
        }

        // Each of the remaining instructions just falls through to the next.

        @Override
        public void visitInsn(int opcode) {
            addInstruction();
        }

        @Override
        public void visitIntInsn(int opcode, int operand) {
            addInstruction();
        }

        @Override
        public void visitVarInsn(int opcode, int variable) {
            addInstruction();
        }

        @Override
        public void visitTypeInsn(int opcode, String type) {
            addInstruction();
        }

        @Override
        public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
            addInstruction();
        }

        @Override
        public void visitMethodInsn(
                int opcode, String owner, String name, String descriptor, boolean isInterface) {
            addInstruction();
        }

        @Override
        public void visitInvokeDynamicInsn(
                String name, String descriptor, Handle bootstrap, Object... arguments) {
            addInstruction();
        }

        @Override
        public void visitLdcInsn(Object value) {
            addInstruction();
        }

        @Override
        public void visitIincInsn(int variable, int increment) {
            addInstruction();
        }

        @Override
        public void visitMultiANewArrayInsn(String descriptor, int dimensions) {
            addInstruction();
        }
    }
}
