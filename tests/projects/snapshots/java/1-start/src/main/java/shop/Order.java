package shop;

public class Order implements Priced {
    private Customer customer;
    int total;
    int weight;

    public int price() {
        return Cart.discount(total) + Cart.shipping(weight) - customer.bonus();
    }
}
