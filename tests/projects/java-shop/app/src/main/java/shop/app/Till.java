package shop.app;

import shop.Cart;

public class Till {
    public int checkout(int total, int weight) {
        return Cart.discount(total) + Cart.shipping(weight);
    }
}
