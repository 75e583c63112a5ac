package shop;

public class Cart {
    public static int discount(int total) {
        if (total > 100) {
            return total - 10;
        }
        return total;
    }

    public static int shipping(int weight) {
        if (weight > 5) {
            return 9;
        }
        return 3;
    }
}
