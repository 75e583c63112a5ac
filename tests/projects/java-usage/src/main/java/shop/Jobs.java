package shop;

public class Jobs {
    public static void start(Runnable job) {
        job.run();
    }
}
