package shop;

public class Cart {
    public static int discount(int total) {
        if (total > 100) {
            return total - 10;
        }
        return total;
    }

    public static int shipping(int weight) {
        if (weight > 50) {
            return 40;
        }
        return weight > 5 ? 9 : 4;
    }

    public static int toNearestCoin(int cents) {
        int remainder = cents % 5;
        return remainder < 3 ? cents - remainder : cents + 5 - remainder;
    }

    public static String currency() {
        return "EUR";
    }
}
