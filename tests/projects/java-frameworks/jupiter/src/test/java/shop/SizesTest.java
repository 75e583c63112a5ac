package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(ints = {1, 2})
class SizesTest {
    @Parameter int size;

    @Test
    void grows() {
        assertEquals(size + 2, Calc.add(size, 2));
    }

    @Test
    void exists() {
        assertTrue(size > 0);
    }
}
