package shop;

public class Tariffs {
    public static int lookUp(String name) {
        return 7;
    }

    public static int base() {
        return 20;
    }

    public static String region() {
        return "north";
    }

    public static int opening() {
        return 100;
    }
}
