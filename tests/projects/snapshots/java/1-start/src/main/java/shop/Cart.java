package shop;

public class Cart {
    public static int discount(int total) {
        if (total > 100) {
            return total - 10;
        }
        return total;
    }

    public static int shipping(int weight) {
        return weight > 5 ? 9 : 3;
    }

    public static int rounded(int cents) {
        int remainder = cents % 5;
        return remainder < 3 ? cents - remainder : cents + 5 - remainder;
    }

    public static boolean isEmpty(int items) {
        return items == 0;
    }

    public static String currency() { return "EUR"; }

    public static String label(String name, int price) {
        String padded = String.format("%-20s", name);
        return padded + price;
    }
}
