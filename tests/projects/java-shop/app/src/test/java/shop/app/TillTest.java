package shop.app;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TillTest {
    @DisplayName("a large order")
    @Test
    void large() {
        assertEquals(193, new Till().checkout(200, 1));
    }

    @Nested
    class Small {
        @ParameterizedTest
        @ValueSource(ints = {1, 2})
        void plain(int total) {
            assertEquals(total + 3, new Till().checkout(total, 1));
        }
    }
}
