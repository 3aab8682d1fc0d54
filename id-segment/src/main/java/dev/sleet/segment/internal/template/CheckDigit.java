package dev.sleet.segment.internal.template;

/**
 * Damm's check digit, over every digit of a number from left to right. It catches any one wrong digit and any swap of
 * two neighbouring digits. Printed numbers depend on it, so it must never change.
 */
final class CheckDigit {
    /** Damm's table. The running result chooses the row, and the next digit the column. */
    private static final String[] TABLE = {
        "0317598642", "7092154863", "4206871359", "1750983426", "6123045978",
        "3674209581", "5869720134", "8945362017", "9438617205", "2581436790"
    };

    private CheckDigit() {}

    static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    static boolean isRight(String number) {
        char[] text = number.toCharArray();
        return fold(0, text, 0, text.length) == 0;
    }

    /**
     * Replaces the mark, in the number that runs from {@code start} to the array's end, by the digit that makes it right.
     * Each row and column of the table holds every digit once, so exactly one digit does, wherever the mark stands.
     */
    static void fillIn(char[] text, int start) {
        int mark = start;
        while (text[mark] != Template.CHECK_MARK) {
            mark++;
        }
        int before = fold(0, text, start, mark);
        text[mark] = '0';
        while (fold(before, text, mark, text.length) != 0) {
            text[mark]++;
        }
    }

    private static int fold(int initial, char[] text, int from, int to) {
        int result = initial;
        for (int i = from; i < to; i++) {
            if (isDigit(text[i])) {
                result = TABLE[result].charAt(text[i] - '0') - '0';
            }
        }
        return result;
    }
}
