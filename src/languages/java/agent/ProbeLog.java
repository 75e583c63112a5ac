package forewarn;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/**
 * The file in which one test JVM records what its tests ran.
 *
 * <p>Each entry is a text and some data, and each of the two has its length before it. The data is
 * JaCoCo's probes and the text names their owners, or there is no data and the text is a folder of
 * the project's classes. An owner is a test, `Class#` for what ran while a class was set up, or
 * empty for what ran outside any test.
 */
final class ProbeLog {
    private static final String EXTENSION = ".chunks";
    private static final String OWNER_SEPARATOR = "\0";

    private final DataOutputStream output;

    /** Takes the entries of logs. */
    interface Visitor {
        void visitProbes(List<String> owners, byte[] probes) throws IOException;

        default void visitClassFolder(String folder) {}
    }

    ProbeLog(File folder) throws IOException {
        File file = File.createTempFile("jvm", EXTENSION, folder);
        output = new DataOutputStream(new BufferedOutputStream(new FileOutputStream(file)));
    }

    void addProbes(List<String> owners, byte[] probes) throws IOException {
        addEntry(String.join(OWNER_SEPARATOR, owners), probes);
    }

    void addClassFolder(String folder) throws IOException {
        addEntry(folder, new byte[0]);
    }

    void flush() throws IOException {
        output.flush();
    }

    /** Reads the log of each JVM that wrote to the folder. */
    static void readAll(File folder, Visitor visitor) throws IOException {
        for (File file : folder.listFiles((parent, name) -> name.endsWith(EXTENSION))) {
            try (DataInputStream input =
                    new DataInputStream(new BufferedInputStream(new FileInputStream(file)))) {
                while (true) {
                    readEntry(input, visitor);
                }
            } catch (EOFException end) {
                // A log ends after an entry, or within one if its JVM was killed.
            }
        }
    }

    private void addEntry(String text, byte[] data) throws IOException {
        writePart(text.getBytes(StandardCharsets.UTF_8));
        writePart(data);
    }

    private void writePart(byte[] bytes) throws IOException {
        output.writeInt(bytes.length);
        output.write(bytes);
    }

    private static void readEntry(DataInputStream input, Visitor visitor) throws IOException {
        String text = new String(readPart(input), StandardCharsets.UTF_8);
        byte[] data = readPart(input);
        if (data.length == 0) {
            visitor.visitClassFolder(text);
        } else {
            visitor.visitProbes(Arrays.asList(text.split(OWNER_SEPARATOR)), data);
        }
    }

    private static byte[] readPart(DataInputStream input) throws IOException {
        byte[] bytes = new byte[input.readInt()];
        input.readFully(bytes);
        return bytes;
    }
}
