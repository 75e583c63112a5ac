package a;

public class Box {
    public static class Lid {
        public int size;
    }

    public Lid lid() {
        return null;
    }
}
