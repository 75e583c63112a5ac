package shop;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class CartTest {
    @Test
    public void smallTotal() {
        assertEquals(50, Cart.discount(50));
    }

    @Test
    public void lightParcel() {
        assertEquals(3, Cart.shipping(1));
    }
}
