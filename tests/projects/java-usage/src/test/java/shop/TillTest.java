package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

class TillTest {
    @BeforeAll
    static void open() {
        System.setProperty("cash", Integer.toString(Tariffs.opening()));
    }

    @Nested
    class Inner {
        @Test
        void nested() {
            assertEquals("100", System.getProperty("cash"));
        }
    }
}
