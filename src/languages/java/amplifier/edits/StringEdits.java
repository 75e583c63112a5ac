package forewarn;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Varies a string by its tokens, so that what a parser gets stays nearly well formed. */
final class StringEdits {
    private static final Pattern WORDS = Pattern.compile("(?s)\\w+|\\s+|.");
    /** These also take a tag, a quotation or a pair of brackets whole. */
    private static final Pattern PHRASES = Pattern.compile(
            "(?s)<[^<>]*>|\"[^\"]*\"|'[^']*'|\\([^()]*\\)|\\{[^{}]*\\}|\\[[^\\[\\]]*\\]"
                    + "|\\w+|\\s+|.");
    private static final List<String> SPACES = Arrays.asList(" ", " ", "\n", "\t", "\r\n", "  ");
    private static final List<String> RARE_TEXTS =
            Arrays.asList("\u00e9", "\u00a0", "\ud83d\ude00", "\\", "\"", "'", "0", "-1", ".", ",");
    private static final int LONGEST_STRING = 6000;
    private static final int MOST_REPEATS = 600;

    private final Random random;
    /** The strings of the changed code, and the characters that its numbers may stand for. */
    private final List<String> hints = new ArrayList<>();
    private final List<Integer> repeatCounts = new ArrayList<>(Arrays.asList(2, 2, 3, 5, 20, 130));

    StringEdits(Set<Object> constantsOfChange, Random random) {
        this.random = random;
        for (Object constant : constantsOfChange) {
            if (constant instanceof String) {
                hints.add((String) constant);
            } else if (constant instanceof Integer && (Integer) constant > 0) {
                int number = (Integer) constant;
                if (number < Character.MIN_SURROGATE) {
                    hints.add(String.valueOf((char) number));
                }
                if (number < MOST_REPEATS) {
                    repeatCounts.add(number + 1);
                }
            }
        }
        if (hints.isEmpty()) {
            hints.addAll(RARE_TEXTS);
        }
    }

    /** The donor is another string of the same kind, from which pieces are borrowed. */
    String vary(String text, String donor) {
        List<String> tokens = tokensOf(text);
        if (tokens.isEmpty()) {
            return random.nextBoolean() ? donor : Choice.among(hints, random);
        }
        int start = random.nextInt(tokens.size());
        List<String> chosen = tokens.subList(start, endOfSome(tokens, start));
        String original = String.join("", chosen);
        String before = String.join("", tokens.subList(0, start));
        String after = text.substring(before.length() + original.length());
        String varied = varyAround(before, original, after, donor);
        return varied.length() > LONGEST_STRING ? text : varied;
    }

    private String varyAround(String before, String chosen, String after, String donor) {
        switch (random.nextInt(16)) {
            case 0:
            case 1:
                return before + after;
            case 2:
                return random.nextBoolean() ? before : before + chosen.charAt(0);
            case 3:
                return random.nextBoolean() ? chosen + after : chosen;
            case 4:
                int count = Choice.among(repeatCounts, random);
                return before + String.join("", Collections.nCopies(count, chosen)) + after;
            case 5:
                return before + inOtherCase(chosen) + after;
            case 6:
                // A name mostly stands in several places, which must stay alike.
                String word = chosen.replaceAll("(?s)^\\W*(\\w*).*", "$1");
                String whole = before + chosen + after;
                return word.isEmpty() ? inOtherCase(whole) : whole.replace(word, inOtherCase(word));
            case 7:
                return before + Choice.among(SPACES, random) + chosen + after;
            case 8:
                String space = Choice.among(SPACES, random);
                String unpadded = before + chosen + after;
                return random.nextBoolean() ? space + unpadded : unpadded + space;
            case 9:
            case 10:
                return before + pieceOf(donor) + chosen + after;
            case 11:
                return before + pieceOf(donor) + after;
            case 12:
            case 13:
                return before + Choice.among(hints, random) + chosen + after;
            case 14:
                List<String> replacements = random.nextBoolean() ? hints : RARE_TEXTS;
                return before + Choice.among(replacements, random) + after;
            default:
                if (random.nextBoolean()) {
                    return before + chosen + after + donor;
                }
                return before + after + chosen;
        }
    }

    private String pieceOf(String donor) {
        List<String> tokens = tokensOf(donor);
        if (tokens.isEmpty()) {
            return "";
        }
        int start = random.nextInt(tokens.size());
        return String.join("", tokens.subList(start, endOfSome(tokens, start)));
    }

    private int endOfSome(List<String> tokens, int start) {
        int count = random.nextBoolean() ? 1 : 1 + random.nextInt(6);
        return Math.min(start + count, tokens.size());
    }

    private List<String> tokensOf(String text) {
        List<String> tokens = new ArrayList<>();
        Matcher token = (random.nextBoolean() ? WORDS : PHRASES).matcher(text);
        while (token.find()) {
            tokens.add(token.group());
        }
        return tokens;
    }

    private static String inOtherCase(String text) {
        String upper = text.toUpperCase(Locale.ROOT);
        return upper.equals(text) ? text.toLowerCase(Locale.ROOT) : upper;
    }
}
