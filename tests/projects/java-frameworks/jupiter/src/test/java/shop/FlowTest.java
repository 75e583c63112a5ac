package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class FlowTest {
    @Test
    @Order(1)
    void opens() {
        System.setProperty("opened", "8");
    }

    @Test
    @Order(2)
    void closes() {
        assertEquals(4, Calc.half(Integer.getInteger("opened")));
    }
}
