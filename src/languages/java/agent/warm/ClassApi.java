package forewarn;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.jacoco.cli.internal.asm.ClassReader;
import org.jacoco.cli.internal.asm.ClassVisitor;
import org.jacoco.cli.internal.asm.ClassWriter;
import org.jacoco.cli.internal.asm.MethodVisitor;
import org.jacoco.cli.internal.asm.Opcodes;

/** All of a class that the compiling of other classes can depend on, with its constants. */
final class ClassApi extends ClassVisitor {
    private final ClassWriter writer;
    /** The name of the file that it was compiled from. This is null if the class does not say. */
    String sourceName;
    /** It is declared inside a method, so no other file can name it. */
    boolean isLocal;
    private String name;

    private ClassApi(ClassWriter writer) {
        super(Opcodes.ASM9, writer);
        this.writer = writer;
    }

    static ClassApi of(Path classFile) throws IOException {
        ClassApi api = new ClassApi(new ClassWriter(0));
        new ClassReader(Files.readAllBytes(classFile)).accept(api, ClassReader.SKIP_CODE);
        return api;
    }

    boolean isSameAs(ClassApi other) {
        return Arrays.equals(writer.toByteArray(), other.writer.toByteArray());
    }

    @Override
    public void visit(
            int version, int access, String name, String signature, String base, String[] faces) {
        this.name = name;
        super.visit(version, access, name, signature, base, faces);
    }

    @Override
    public void visitSource(String source, String debug) {
        sourceName = source;
    }

    @Override
    public void visitOuterClass(String owner, String method, String descriptor) {
        isLocal = true;
    }

    /** These lists also name the classes that the methods merely use. */
    @Override
    public void visitInnerClass(String inner, String outer, String simpleName, int access) {
        if (inner.equals(name)) {
            super.visitInnerClass(inner, outer, simpleName, access);
        }
    }

    @Override
    public void visitNestMember(String member) {}

    /** The compiler makes a method of each lambda. */
    @Override
    public MethodVisitor visitMethod(
            int access, String method, String descriptor, String signature, String[] exceptions) {
        if ((access & Opcodes.ACC_SYNTHETIC) != 0 && method.startsWith("lambda$")) {
            return null;
        }
        return super.visitMethod(access, method, descriptor, signature, exceptions);
    }
}
