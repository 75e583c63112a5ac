package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class RefundIT {
    @Test
    void refunds() {
        assertEquals(-3, Calc.negate(3));
    }
}
