package forewarn;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One of the project's files of tests. */
final class TestSource {
    enum Framework { JUNIT_4, JUPITER, TEST_NG }

    private static final Pattern PACKAGE = Pattern.compile("(?m)^\\s*package\\s+([\\w.]+)");
    private static final Pattern CONTAINER = Pattern.compile(
            "@(SpringBootTest|WebMvcTest|WebFluxTest|Data\\w+Test|ContextConfiguration"
            + "|SpringJUnit\\w*Config|QuarkusTest|MicronautTest|Testcontainers)\\b");

    /** This is from the repository's root. */
    final String path;
    final String className;
    final String packageName;
    final String text;
    final Set<String> words;
    final Framework framework;
    /** Its scripts lack the mocks, so their objects may not be wholly set up. */
    final boolean usesMocks;

    TestSource(String path, String text) {
        this.path = path;
        this.text = text;
        className = path.replaceAll(".*/|\\.java$", "");
        Matcher declaration = PACKAGE.matcher(text);
        packageName = declaration.find() ? declaration.group(1) : "";
        words = new HashSet<>(Arrays.asList(text.split("\\W+")));
        usesMocks = words.contains("mockito") || words.contains("easymock");
        if (words.contains("jupiter")) {
            framework = Framework.JUPITER;
        } else if (words.contains("testng")) {
            framework = Framework.TEST_NG;
        } else {
            framework = Framework.JUNIT_4;
        }
    }

    boolean hasTests() {
        return text.contains("@Test") || text.contains("@ParameterizedTest")
                || text.contains("void test");
    }

    boolean needsContainer() {
        return CONTAINER.matcher(text).find();
    }
}
