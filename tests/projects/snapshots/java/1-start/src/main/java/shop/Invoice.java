package shop;

public class Invoice {
    private Customer customer;

    public int amount(Priced item) {
        return item.price() - customer.bonus();
    }
}
