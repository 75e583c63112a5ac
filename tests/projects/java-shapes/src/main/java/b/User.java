package b;

import a.*;
import static a.Util.twice;

class User<T extends Shape> {
    java.util.List<Box> boxes;

    // The second parameter hides the class Square.
    int run(T shape, Object Square) {
        var lid = boxes.get(0).lid();
        Square.toString();
        // This package's Marker hides the one in package a.
        Runnable r = (Marker) a.Util::reset;
        // The type of a lambda's parameter is not inferred, so this call stays unresolved.
        boxes.forEach(each -> each.lid());
        return twice(shape.area()) + lid.size + new Box.Lid().size;
    }
}
