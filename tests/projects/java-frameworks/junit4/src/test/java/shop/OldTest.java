package shop;

public class OldTest extends junit.framework.TestCase {
    public void testHalf() {
        assertEquals(2, Calc.half(4));
    }

    public void testNothing() {
        assertTrue(true);
    }
}
