package shop;

public interface Priced {
    int price();
}
