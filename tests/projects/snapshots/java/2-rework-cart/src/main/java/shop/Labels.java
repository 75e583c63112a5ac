package shop;

public class Labels {
    public static String label(String name, int price) {
        String padded = String.format("%-20s", name);
        return padded + price;
    }

    public static String heading(Customer customer) {
        return "Bonus: " + customer.bonus();
    }
}
