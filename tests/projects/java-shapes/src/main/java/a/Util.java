package a;

public class Util {
    public static int twice(int n) {
        return n;
    }

    public static void reset() {}
}

class Marker {}
