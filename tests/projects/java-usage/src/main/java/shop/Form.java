package shop;

public class Form {
    public String title() {
        return "form";
    }
}
