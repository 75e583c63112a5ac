package shop;

import static org.testng.Assert.assertEquals;

import org.testng.annotations.Test;

public class ChainTest {
    private int stock;

    @Test
    public void fills() {
        stock = 6;
    }

    @Test(dependsOnMethods = "fills")
    public void empties() {
        assertEquals(Calc.half(stock), 3);
    }
}
