package shop;

import static org.junit.jupiter.api.Assertions.assertNotNull;

import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

class InvoiceTest {
    @Nested
    class WhenNew {
        @Test
        void exists() {
            assertNotNull(new Invoice());
        }
    }
}
