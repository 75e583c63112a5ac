package forewarn;

import java.util.HashMap;
import java.util.Map;

/** Both versions, loaded. There is no old one if the aim is to cover new code. */
final class Sides {
    final Side old;
    final Side now;
    private final Map<String, Map<Member, Boolean>> usableByPackage = new HashMap<>();

    Sides(Build oldBuild, Build newBuild) {
        old = oldBuild == null ? null : new Side(oldBuild);
        now = new Side(newBuild);
    }

    /** The same versions with none of the static state that scripts have left. */
    Sides afresh() {
        return new Sides(old == null ? null : old.build, now.build);
    }

    /** Whether a test in this package could use the member, and compile on both versions. */
    boolean isUsable(Member member, String packageName) {
        Map<Member, Boolean> usable =
                usableByPackage.computeIfAbsent(packageName, key -> new HashMap<>());
        return usable.computeIfAbsent(member, key -> isUsableOn(now, member, packageName)
                && (old == null || isUsableOn(old, member, packageName)));
    }

    private static boolean isUsableOn(Side side, Member member, String packageName) {
        Linked linked = side.link(member);
        try {
            return linked != null && linked.isUsableFrom(packageName);
        } catch (LinkageError incompleteOuterClass) {
            return false;
        }
    }
}
