package forewarn;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.util.Properties;

/** Writes down how the build started this JVM, so that forewarn can start one like it. */
final class JvmFacts {
    private JvmFacts() {}

    static void write(Plan plan) throws IOException {
        // Surefire deletes its two files once the run is over. They are the last of its arguments,
        // and lie in a folder that is the first.
        String[] words = System.getProperty("sun.java.command", "").split(" ");
        Properties settings = new Properties();
        Properties properties = new Properties();
        int endOfJarFolder = String.join(" ", words).indexOf("/surefirebooter");
        if (words.length >= 3 && endOfJarFolder > 0 && words[words.length - 1].contains("/")) {
            // Before version 2.20, it gives their whole paths, which lead to the folder of its jar.
            File folder = new File(String.join(" ", words).substring(0, endOfJarFolder));
            for (String word : words) {
                String name = new File(word).getName();
                if (name.endsWith("tmp")) {
                    load(new File(folder, name), name.startsWith("surefire_") ? properties : settings);
                }
            }
        } else if (words.length >= 5) {
            File folder = surefireFolder(words);
            load(new File(folder, words[words.length - 2]), settings);
            load(new File(folder, words[words.length - 1]), properties);
        }
        new Events(new File(plan.folder, "jvms")).named("jvm")
                .with("directory", new File("").getAbsolutePath())
                .with("java_home", System.getProperty("java.home"))
                .with("arguments", ManagementFactory.getRuntimeMXBean().getInputArguments())
                .with("variables", System.getenv())
                .with("settings", settings)
                .with("properties", properties)
                .send();
    }

    /** The folder's path may have spaces, so it is the longest run of words that names one. */
    private static File surefireFolder(String[] words) {
        String path = words[words.length - 4];
        File folder = new File(path);
        for (int index = words.length - 5; index >= 0; index--) {
            path = words[index] + " " + path;
            if (new File(path).isDirectory()) {
                folder = new File(path);
            }
        }
        return folder;
    }

    private static void load(File file, Properties into) throws IOException {
        if (file.isFile()) {
            try (InputStream input = new FileInputStream(file)) {
                into.load(input);
            }
        }
    }
}
