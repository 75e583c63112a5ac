package shop;

public class Calc {
    public static int add(int a, int b) {
        return a + b;
    }

    public static int half(int a) {
        return a / 2;
    }

    public static int negate(int a) {
        return -a;
    }
}
