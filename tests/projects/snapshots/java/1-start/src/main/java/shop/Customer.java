package shop;

import java.util.List;

public class Customer {
    private List<Order> orders;
    private Invoice unpaid;

    public int bonus() {
        return unpaid == null ? orders.get(0).total / 100 : 0;
    }
}
