package a;

public interface Shape {
    int area();
}
