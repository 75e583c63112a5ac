package a;

// The inner class must not be taken for the interface of the same name.
public record Square(int side) implements Shape {
    class Shape {}

    public int area() {
        return side;
    }
}
