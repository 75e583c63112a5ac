package shop;

import static org.junit.Assert.assertEquals;

import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/** Both rows have the same name. */
@RunWith(Parameterized.class)
public class RowsTest {
    @Parameterized.Parameter public int number;

    @Parameterized.Parameters(name = "row")
    public static Object[] rows() {
        return new Object[] {1, 2};
    }

    @Test
    public void doubles() {
        assertEquals(2 * number, Calc.add(number, number));
    }
}
