package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ResourceBundle;
import org.junit.jupiter.api.Test;

/** Each test depends on something that its coverage does not show. */
class UsageTest {
    @Test
    void leavesByException() {
        assertThrows(NullPointerException.class, () -> Jobs.start(null));
    }

    @Test
    void cacheOne() {
        assertEquals(7, Rates.of("tea"));
    }

    @Test
    void cacheTwo() {
        assertEquals(7, Rates.of("tea"));
    }

    @Test
    void staticOne() {
        assertEquals(20, Limits.LARGEST);
    }

    @Test
    void staticTwo() {
        assertEquals(20, Limits.LARGEST);
    }

    private static String region() {
        if (System.getProperty("region") == null) {
            System.setProperty("region", Tariffs.region());
        }
        return System.getProperty("region");
    }

    @Test
    void propertyOne() {
        assertEquals("north", region());
    }

    @Test
    void propertyTwo() {
        assertEquals("north", region());
    }

    @Test
    void bundleOne() {
        assertEquals("Cart", ResourceBundle.getBundle("labels").getString("cart"));
    }

    @Test
    void bundleTwo() {
        assertEquals("Cart", ResourceBundle.getBundle("labels").getString("cart"));
    }

    @Test
    void resource() throws Exception {
        assertEquals('t', getClass().getResourceAsStream("order.txt").read());
        assertNull(getClass().getResource("/absent.txt"));
    }

    @Test
    void listing() {
        assertEquals(1, new File("samples").list().length);
    }

    @Test
    void bytecode() throws Exception {
        assertNotNull(Files.readAllBytes(Paths.get("target/classes/shop/Form.class")));
    }

    @Test
    void reflection() throws Exception {
        assertEquals(0, Class.forName("shop." + "Form").getFields().length);
    }

    @Test
    void variable() {
        assertFalse("closed".equals(System.getenv("SHOP_STATE")));
    }

    @Test
    void child() throws Exception {
        assertEquals(0, new ProcessBuilder("true").start().waitFor());
    }
}
