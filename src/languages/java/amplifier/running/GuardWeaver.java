package forewarn;

import java.util.Map;
import org.jacoco.cli.internal.asm.ClassReader;
import org.jacoco.cli.internal.asm.ClassVisitor;
import org.jacoco.cli.internal.asm.ClassWriter;
import org.jacoco.cli.internal.asm.MethodVisitor;
import org.jacoco.cli.internal.asm.Opcodes;
import org.jacoco.cli.internal.asm.Type;

/** Starts some methods with {@code guard.accept(action, new Object[] {this, arguments...})}. */
final class GuardWeaver extends ClassVisitor {
    private static final String BI_CONSUMER = "java/util/function/BiConsumer";

    private final Map<String, String> actionsByMethod;
    private final String property;

    private GuardWeaver(ClassVisitor output, Map<String, String> actionsByMethod, String property) {
        super(Opcodes.ASM9, output);
        this.actionsByMethod = actionsByMethod;
        this.property = property;
    }

    /** The guard is the value of this system property. */
    static byte[] weave(byte[] code, Map<String, String> actionsByMethod, String property) {
        ClassReader reader = new ClassReader(code);
        ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
        reader.accept(new GuardWeaver(writer, actionsByMethod, property), 0);
        return writer.toByteArray();
    }

    @Override
    public MethodVisitor visitMethod(
            int access, String name, String descriptor, String signature, String[] exceptions) {
        MethodVisitor output = super.visitMethod(access, name, descriptor, signature, exceptions);
        if (!actionsByMethod.containsKey(name)) {
            return output;
        }
        return new MethodVisitor(Opcodes.ASM9, output) {
            @Override
            public void visitCode() {
                super.visitCode();
                visitMethodInsn(Opcodes.INVOKESTATIC, "java/lang/System", "getProperties",
                        "()Ljava/util/Properties;", false);
                visitLdcInsn(property);
                visitMethodInsn(Opcodes.INVOKEVIRTUAL, "java/util/Properties", "get",
                        "(Ljava/lang/Object;)Ljava/lang/Object;", false);
                visitTypeInsn(Opcodes.CHECKCAST, BI_CONSUMER);
                visitLdcInsn(actionsByMethod.get(name));
                pushThisAndArguments(this, access, name, descriptor);
                visitMethodInsn(Opcodes.INVOKEINTERFACE, BI_CONSUMER, "accept",
                        "(Ljava/lang/Object;Ljava/lang/Object;)V", true);
            }
        };
    }

    /** Null stands in for a primitive, and for an instance that is absent or not yet made. */
    private static void pushThisAndArguments(
            MethodVisitor code, int access, String name, String descriptor) {
        Type[] types = Type.getArgumentTypes(descriptor);
        code.visitIntInsn(Opcodes.BIPUSH, 1 + types.length);
        code.visitTypeInsn(Opcodes.ANEWARRAY, "java/lang/Object");
        int variable = (access & Opcodes.ACC_STATIC) == 0 ? 1 : 0;
        if (variable == 1 && !name.equals("<init>")) {
            store(code, 0, 0);
        }
        for (int index = 0; index < types.length; index++) {
            if (types[index].getSort() == Type.OBJECT) {
                store(code, 1 + index, variable);
            }
            variable += types[index].getSize();
        }
    }

    private static void store(MethodVisitor code, int index, int variable) {
        code.visitInsn(Opcodes.DUP);
        code.visitIntInsn(Opcodes.BIPUSH, index);
        code.visitVarInsn(Opcodes.ALOAD, variable);
        code.visitInsn(Opcodes.AASTORE);
    }
}
