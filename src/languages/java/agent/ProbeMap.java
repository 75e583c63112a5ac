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
 * The lines and branches that each probe of a class proves to have run. JaCoCo's analyzer would read the whole class
 * again for every test, and would count branches without saying which.
 */
final class ProbeMap extends ClassProbesVisitor {
    private final Map<Integer, Edge> probes = new HashMap<>();
    private final List<Instruction> instructions = new ArrayList<>();

    private static final class Instruction {
        int line;
        int ways;
        int firstBit;
        /** An instruction with several ways in has a probe on each, so one is enough here. */
        Edge entry;
    }

    private static final class Edge {
        final Instruction from;
        final int way;

        Edge(Instruction from) {
            this.from = from;
            this.way = from.ways++;
        }
    }

    ProbeMap(byte[] bytes) {
        InstrSupport.classReaderFor(bytes).accept(new ClassProbesAdapter(this, false), 0);
        Map<Integer, Integer> bitsUsed = new HashMap<>();
        for (Instruction instruction : instructions) {
            if (instruction.ways > 1) {
                instruction.firstBit = bitsUsed.merge(instruction.line, instruction.ways, Integer::sum) - instruction.ways;
            }
        }
    }

    /** Adds each line that ran, with a bit for each branch taken on it. */
    void addLines(boolean[] hits, Map<Integer, Long> lines) {
        for (int probe = 0; probe < hits.length; probe++) {
            int steps = instructions.size();
            for (Edge edge = hits[probe] ? probes.get(probe) : null; edge != null && steps-- > 0; edge = edge.from.entry) {
                long bit = edge.from.ways > 1 ? 1L << ((edge.from.firstBit + edge.way) % 32) : 0;
                if (edge.from.line > 0) {
                    lines.merge(edge.from.line, bit, (a, b) -> a | b);
                }
            }
        }
    }

    @Override
    public void visitTotalProbeCount(int count) {}

    @Override
    public MethodProbesVisitor visitMethod(int access, String name, String type, String generic, String[] thrown) {
        return new Flow();
    }

    private final class Flow extends MethodProbesVisitor {
        private final Map<Label, Integer> places = new HashMap<>();
        private final Map<Label, Edge> jumps = new HashMap<>();
        private Instruction current;
        private int line;

        private void add() {
            Instruction next = new Instruction();
            next.line = line;
            next.entry = current == null ? null : new Edge(current);
            instructions.add(next);
            current = next;
        }

        private void addSwitch(Label otherwise, Label[] cases) {
            add();
            Set<Label> targets = new LinkedHashSet<>(Arrays.asList(cases));
            targets.add(otherwise);
            for (Label target : targets) {
                if (LabelInfo.getProbeId(target) == LabelInfo.NO_PROBE) {
                    jumps.put(target, new Edge(current));
                } else {
                    probes.put(LabelInfo.getProbeId(target), new Edge(current));
                }
            }
        }

        @Override public void visitEnd() {
            jumps.forEach((label, edge) -> instructions.get(places.get(label)).entry = edge);
        }

        @Override public void visitLabel(Label label) {
            places.put(label, instructions.size());
            current = LabelInfo.isSuccessor(label) ? current : null;
        }

        @Override public void visitProbe(int probe) {
            if (current != null) {
                probes.put(probe, new Edge(current));
            }
            current = null;
        }

        @Override public void visitJumpInsn(int opcode, Label target) {
            add();
            jumps.put(target, new Edge(current));
        }

        @Override public void visitJumpInsnWithProbe(int opcode, Label target, int probe, IFrame frame) {
            visitInsnWithProbe(opcode, probe);
        }

        @Override public void visitInsnWithProbe(int opcode, int probe) {
            add();
            probes.put(probe, new Edge(current));
        }

        @Override public void visitLineNumber(int number, Label start) { line = number; }
        @Override public void visitInsn(int opcode) { add(); }
        @Override public void visitIntInsn(int opcode, int operand) { add(); }
        @Override public void visitVarInsn(int opcode, int variable) { add(); }
        @Override public void visitTypeInsn(int opcode, String type) { add(); }
        @Override public void visitFieldInsn(int opcode, String owner, String name, String type) { add(); }
        @Override public void visitMethodInsn(int opcode, String owner, String name, String type, boolean face) { add(); }
        @Override public void visitInvokeDynamicInsn(String name, String type, Handle boot, Object... given) { add(); }
        @Override public void visitLdcInsn(Object value) { add(); }
        @Override public void visitIincInsn(int variable, int step) { add(); }
        @Override public void visitMultiANewArrayInsn(String type, int dimensions) { add(); }
        @Override public void visitTableSwitchInsn(int min, int max, Label other, Label... cases) { addSwitch(other, cases); }
        @Override public void visitLookupSwitchInsn(Label other, int[] keys, Label[] cases) { addSwitch(other, cases); }

        @Override public void visitTableSwitchInsnWithProbes(int min, int max, Label other, Label[] cases, IFrame frame) {
            addSwitch(other, cases);
        }

        @Override public void visitLookupSwitchInsnWithProbes(Label other, int[] keys, Label[] cases, IFrame frame) {
            addSwitch(other, cases);
        }
    }
}
