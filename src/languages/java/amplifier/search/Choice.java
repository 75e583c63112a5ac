package forewarn;

import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Random choices. */
final class Choice {
    private Choice() {}

    /** Returns null if there is nothing to choose. */
    static <T> T among(List<T> items, Random random) {
        return items == null || items.isEmpty() ? null : items.get(random.nextInt(items.size()));
    }

    /** Mostly chooses one of the items that are preferred, if any is. */
    static <T> T preferring(List<T> items, Predicate<T> isPreferred, Random random) {
        if (random.nextInt(3) > 0) {
            List<T> preferred = items.stream().filter(isPreferred).collect(Collectors.toList());
            if (!preferred.isEmpty()) {
                return among(preferred, random);
            }
        }
        return among(items, random);
    }
}
