package shop;

import static org.junit.Assert.assertEquals;

import org.junit.Ignore;
import org.junit.Test;

public class CartTest {
    @Test public void small() { assertEquals(50, Cart.discount(50)); }
    @Test public void light() { assertEquals(3, Cart.shipping(1)); }
    @Ignore @Test public void later() { assertEquals(0, Cart.shipping(0)); }
}
