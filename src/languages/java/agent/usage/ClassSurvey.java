package forewarn;

import java.util.Set;
import org.jacoco.cli.internal.asm.AnnotationVisitor;
import org.jacoco.cli.internal.asm.ClassReader;
import org.jacoco.cli.internal.asm.ClassVisitor;
import org.jacoco.cli.internal.asm.FieldVisitor;
import org.jacoco.cli.internal.asm.Handle;
import org.jacoco.cli.internal.asm.Label;
import org.jacoco.cli.internal.asm.MethodVisitor;
import org.jacoco.cli.internal.asm.Opcodes;
import org.jacoco.cli.internal.asm.Type;

/** Reads a class file for its methods, and for the lines, types and static fields of each. */
final class ClassSurvey extends ClassVisitor {
    private static final String JACOCO_MEMBER_PREFIX = "$jacoco";
    /** The field in which the compiler lists the constants of an enum. */
    private static final String ENUM_CONSTANTS = "$VALUES";

    private final ProjectClass surveyed;

    private ClassSurvey(ProjectClass surveyed) {
        super(Opcodes.ASM9);
        this.surveyed = surveyed;
    }

    static void fillIn(ProjectClass surveyed, byte[] code) {
        new ClassReader(code).accept(new ClassSurvey(surveyed), ClassReader.SKIP_FRAMES);
    }

    @Override
    public void visit(
            int version, int access, String name, String signature, String base, String[] others) {
        if (base != null) {
            surveyed.supertypes.add(base.replace('/', '.'));
        }
        for (String implemented : others) {
            surveyed.supertypes.add(implemented.replace('/', '.'));
        }
    }

    @Override
    public void visitSource(String file, String debugInformation) {
        surveyed.sourceFile = file;
    }

    @Override
    public AnnotationVisitor visitAnnotation(String descriptor, boolean isVisible) {
        addType(Type.getType(descriptor), surveyed.types);
        return null;
    }

    @Override
    public FieldVisitor visitField(
            int access, String name, String descriptor, String signature, Object value) {
        addType(Type.getType(descriptor), surveyed.types);
        boolean isPlain = descriptor.length() == 1 || descriptor.equals("Ljava/lang/String;");
        boolean isConstant = (access & Opcodes.ACC_FINAL) != 0 && isPlain;
        boolean isSynthetic = (access & Opcodes.ACC_SYNTHETIC) != 0;
        if (isConstant || isSynthetic && !name.equals(ENUM_CONSTANTS)) {
            return null;
        }
        if ((access & Opcodes.ACC_STATIC) != 0) {
            surveyed.staticFields.put(name, new SharedValue(surveyed, name));
        }
        return null;
    }

    @Override
    public MethodVisitor visitMethod(
            int access, String name, String descriptor, String signature, String[] exceptions) {
        boolean hasCode = (access & (Opcodes.ACC_ABSTRACT | Opcodes.ACC_NATIVE)) == 0;
        if (!hasCode || name.startsWith(JACOCO_MEMBER_PREFIX)) {
            return null;
        }
        ProjectClass.Probe method = new ProjectClass.Probe(surveyed, name);
        method.isStatic = (access & Opcodes.ACC_STATIC) != 0;
        addType(Type.getType(descriptor), method.types);
        if (!method.isStatic && surveyed.staticFields.containsKey(ENUM_CONSTANTS)) {
            // A constant can be had by its name, and may keep a value from an earlier test.
            method.staticFields.add(surveyed.name + "." + ENUM_CONSTANTS);
        }
        surveyed.methods.put(name + descriptor, method);
        return new MethodSurvey(method);
    }

    private static void addType(Type type, Set<String> types) {
        if (type.getSort() == Type.METHOD) {
            addType(type.getReturnType(), types);
            for (Type parameter : type.getArgumentTypes()) {
                addType(parameter, types);
            }
        } else if (type.getSort() == Type.ARRAY) {
            addType(type.getElementType(), types);
        } else if (type.getSort() == Type.OBJECT && !type.getInternalName().startsWith("java/")) {
            types.add(type.getClassName().intern());
        }
    }

    private final class MethodSurvey extends MethodVisitor {
        private final ProjectClass.Probe method;

        MethodSurvey(ProjectClass.Probe method) {
            super(Opcodes.ASM9);
            this.method = method;
        }

        @Override
        public void visitLineNumber(int line, Label start) {
            surveyed.hasLines = true;
            if (method.lines.isEmpty() || method.name.startsWith("<")) {
                method.lines.add(line);
            }
        }

        @Override
        public AnnotationVisitor visitAnnotation(String descriptor, boolean isVisible) {
            addType(Type.getType(descriptor), method.types);
            return null;
        }

        @Override
        public void visitTypeInsn(int opcode, String type) {
            addType(Type.getObjectType(type), method.types);
        }

        @Override
        public void visitMultiANewArrayInsn(String descriptor, int dimensions) {
            addType(Type.getType(descriptor), method.types);
        }

        @Override
        public void visitTryCatchBlock(Label start, Label end, Label handler, String caught) {
            if (caught != null) {
                addType(Type.getObjectType(caught), method.types);
            }
        }

        @Override
        public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
            addMember(owner, descriptor);
            boolean isStatic = opcode == Opcodes.GETSTATIC || opcode == Opcodes.PUTSTATIC;
            String ownerName = owner.replace('/', '.');
            // An initializer has run before any test could leave something in its own class.
            boolean isFirstUse = method.name.equals("<clinit>") && ownerName.equals(surveyed.name);
            if (isStatic && !isFirstUse && !owner.startsWith("java/")) {
                method.staticFields.add(ownerName + "." + name);
            }
        }

        @Override
        public void visitMethodInsn(
                int opcode, String owner, String name, String descriptor, boolean isInterface) {
            addMember(owner, descriptor);
            if (name.equals("getRoot") && owner.endsWith("/ExtensionContext")) {
                method.usesRootStore = true;
            }
        }

        @Override
        public void visitInvokeDynamicInsn(
                String name, String descriptor, Handle bootstrap, Object... arguments) {
            addType(Type.getType(descriptor), method.types);
            for (Object argument : arguments) {
                visitLdcInsn(argument);
            }
        }

        @Override
        public void visitLdcInsn(Object constant) {
            if (constant instanceof Type) {
                addType((Type) constant, method.types);
            } else if (constant instanceof Handle) {
                addMember(((Handle) constant).getOwner(), ((Handle) constant).getDesc());
            }
        }

        private void addMember(String owner, String descriptor) {
            addType(Type.getObjectType(owner), method.types);
            addType(Type.getType(descriptor), method.types);
        }
    }
}
