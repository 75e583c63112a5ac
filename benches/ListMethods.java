import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.SourcePositions;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** Prints the path, name, line and last line of each method that javac parses in a folder. */
public final class ListMethods extends TreePathScanner<Void, Void> {
    private final Path path;
    private final String source;
    private final CompilationUnitTree unit;
    private final SourcePositions positions;
    private final StringBuilder rows = new StringBuilder();

    private ListMethods(Path path, CompilationUnitTree unit, SourcePositions positions)
            throws IOException {
        this.path = path;
        this.source = unit.getSourceFile().getCharContent(true).toString();
        this.unit = unit;
        this.positions = positions;
    }

    public static void main(String[] arguments) throws IOException {
        Path folder = Path.of(arguments[0]);
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager files = compiler.getStandardFileManager(null, null, null);
        List<Path> paths;
        try (Stream<Path> all = Files.walk(folder)) {
            paths = all.filter(path -> path.toString().endsWith(".java")).sorted().toList();
        }
        for (Path path : paths) {
            JavacTask task = (JavacTask) compiler.getTask(
                    null, files, null, null, null, files.getJavaFileObjects(path));
            SourcePositions positions = Trees.instance(task).getSourcePositions();
            for (CompilationUnitTree unit : task.parse()) {
                ListMethods lister = new ListMethods(folder.relativize(path), unit, positions);
                lister.scan(unit, null);
                System.out.print(lister.rows);
            }
        }
    }

    /** A class is listed with no name. */
    @Override
    public Void visitClass(ClassTree tree, Void nothing) {
        addRow("", positions.getStartPosition(unit, tree), tree);
        return super.visitClass(tree, nothing);
    }

    @Override
    public Void visitMethod(MethodTree tree, Void nothing) {
        String name = tree.getName().toString();
        if (tree.getReturnType() == null) {
            name = ((ClassTree) getCurrentPath().getParentPath().getLeaf()).getSimpleName().toString();
        }
        // The public API has no position for the name, which is the first one after the result.
        long before = positions.getStartPosition(unit, tree);
        before = Math.max(before, positions.getEndPosition(unit, tree.getModifiers()));
        if (tree.getReturnType() != null) {
            before = Math.max(before, positions.getStartPosition(unit, tree.getReturnType()));
        }
        String pattern = "(?<![\\w$])" + Pattern.quote(name) + "\\s*[({]";
        Matcher found = Pattern.compile(pattern).matcher(source);
        addRow(name, found.find((int) before) ? found.start() : before, tree);
        return super.visitMethod(tree, nothing);
    }

    private void addRow(String name, long namePosition, Tree tree) {
        long line = unit.getLineMap().getLineNumber(namePosition);
        long lastLine = unit.getLineMap().getLineNumber(positions.getEndPosition(unit, tree) - 1);
        rows.append(path + "\t" + name + "\t" + line + "\t" + lastLine + "\n");
    }
}
