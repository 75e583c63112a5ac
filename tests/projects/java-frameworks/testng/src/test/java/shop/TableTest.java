package shop;

import static org.testng.Assert.assertEquals;

import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

public class TableTest {
    @DataProvider
    Object[][] numbers() {
        return new Object[][] {{1}, {2}};
    }

    @Test(dataProvider = "numbers")
    public void sums(int number) {
        assertEquals(Calc.add(number, 2), number + 2);
    }

    @Test
    public void idles() {
        assertEquals(1, 1);
    }
}
