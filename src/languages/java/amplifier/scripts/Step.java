package forewarn;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** One call, or one access to a field or an array. A step never changes. */
final class Step {
    /** This stays the same when a step's operands are replaced, and later steps refer to it. */
    final int id;
    final Member member;
    /** The receiver comes first, if there is one. */
    final List<Operand> operands;
    /** No test asked for its result; we added it in order to look into an object. */
    final boolean isInspection;

    private static int lastId;

    private Step(int id, Member member, List<Operand> operands, boolean isInspection) {
        this.id = id;
        this.member = member;
        this.operands = operands;
        this.isInspection = isInspection;
    }

    static Step of(Member member, List<Operand> operands) {
        return new Step(++lastId, member, operands, false);
    }

    static Step inspection(Member member, Operand... operands) {
        return new Step(++lastId, member, Arrays.asList(operands), true);
    }

    Step withCall(Member otherMember, List<Operand> otherOperands) {
        return new Step(id, otherMember, otherOperands, isInspection);
    }

    Step withOperand(int position, Operand operand) {
        List<Operand> replaced = new ArrayList<>(operands);
        replaced.set(position, operand);
        return withCall(member, replaced);
    }

    Operand result() {
        return Operand.resultOf(id);
    }

    boolean usesAnyOf(Set<Integer> stepIds) {
        for (Operand operand : operands) {
            if (stepIds.contains(operand.stepId)) {
                return true;
            }
        }
        return false;
    }
}
