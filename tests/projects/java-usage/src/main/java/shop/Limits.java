package shop;

public class Limits {
    public static final int LARGEST = Tariffs.base();
}
