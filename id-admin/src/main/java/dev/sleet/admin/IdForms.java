package dev.sleet.admin;

import dev.sleet.admin.PastedIds.Format;
import dev.sleet.core.IdText;
import dev.sleet.core.internal.UserText;
import java.text.Normalizer;
import java.util.regex.Pattern;

/** Reads one ID, as it comes out of a log, a query, source code or a spreadsheet. */
final class IdForms {
    private static final int BASE32_WIDTH = 13;
    private static final Pattern WRAPPING = Pattern.compile(
            "^=?[\\s\"'`\\p{Pi}\\p{Pf}\\[(]+|(?<![\\s\"'`\\p{Pi}\\p{Pf}\\])])[\\s\"'`\\p{Pi}\\p{Pf}\\])]+$");
    private static final Pattern INVISIBLE = Pattern.compile("\\p{Cf}");
    private static final Pattern LONG_LITERAL = Pattern.compile("\\d{14,}[Lln]");
    private static final Pattern GROUPED = Pattern.compile("[1-9]\\d{0,2}([,._' ])\\d{3}(?:\\1\\d{3}){1,6}");
    private static final Pattern SCIENTIFIC =
            Pattern.compile("\\d+[.,]\\d+[eE][+-]?\\d+|\\d+[eE]\\+\\d+|\\d[eE]\\d\\d?");
    private static final Pattern FRACTION = Pattern.compile("\\d+[.,]\\d+");
    private static final Pattern NEGATIVE = Pattern.compile("[-\u2212]\\d+");
    private static final Pattern ID_LIKE = Pattern.compile("[+-]?\\d[^\\s:/]*|[^\\s\\d]{0,2}\\d\\S{9,}|.*\\d{13}.*");
    private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d.*");

    private IdForms() {}

    /** Returns the text without quotes, brackets and space around it. */
    static String bare(String cell) {
        if (isDigits(cell)) {
            return cell;
        }
        String plain = INVISIBLE
                .matcher(Normalizer.normalize(cell, Normalizer.Form.NFKC))
                .replaceAll("");
        return WRAPPING.matcher(UserText.trim(plain)).replaceAll("");
    }

    /** Returns whether bare text was meant as an ID, damaged or not, rather than as a heading or a date. */
    static boolean isMeantAsId(String bare) {
        return ID_LIKE.matcher(bare).matches() && !DATE.matcher(bare).matches();
    }

    /** Returns whether bare text is one number, although it may hold the commas or spaces that part a list. */
    static boolean isOneNumber(String bare) {
        return GROUPED.matcher(bare).matches() || SCIENTIFIC.matcher(bare).matches();
    }

    /** Reads text that is {@link #bare}, or throws {@link IllegalArgumentException} with the likely cause of its damage. */
    static long parse(String bare, Format format) {
        if (format != Format.BASE32 && isDigits(bare)) {
            return format == Format.AUTO && bare.length() == BASE32_WIDTH ? thirteenDigits(bare) : decimal(bare);
        }
        if (SCIENTIFIC.matcher(bare).matches()) {
            throw refuse(
                    bare,
                    "is in scientific notation: a spreadsheet has dropped its last digits."
                            + " Export it again, with the column as text");
        }
        if (format == Format.BASE32) {
            return IdText.fromBase32(bare);
        }
        if (GROUPED.matcher(bare).matches() || LONG_LITERAL.matcher(bare).matches()) {
            return decimal(bare.replaceAll("\\D", ""));
        }
        if (FRACTION.matcher(bare).matches()) {
            throw refuse(
                    bare,
                    "has a fraction, so it has been a floating-point number, which drops digits."
                            + " Export it again as text");
        }
        if (NEGATIVE.matcher(bare).matches()) {
            throw refuse(bare, "is negative, and no ID is");
        }
        if (format == Format.AUTO && bare.replace("-", "").length() == BASE32_WIDTH && isMeantAsId(bare)) {
            return IdText.fromBase32(bare);
        }
        throw refuse(
                bare,
                format == Format.AUTO ? "is neither a decimal ID nor 13 digits of base 32" : "is not a decimal ID");
    }

    /** Returns whether the text is one or more ASCII digits, and nothing else. */
    static boolean isDigits(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) < '0' || text.charAt(i) > '9') {
                return false;
            }
        }
        return !text.isEmpty();
    }

    /** Only base 32 is padded with zeros, and it never starts above 7. */
    private static long thirteenDigits(String digits) {
        if (digits.charAt(0) == '0') {
            return IdText.fromBase32(digits);
        }
        if (digits.charAt(0) > '7') {
            return decimal(digits);
        }
        throw refuse(
                digits,
                "has 13 digits, so it could be decimal or base 32. Name its format, as `sleet decode --format` does");
    }

    private static long decimal(String digits) {
        try {
            return Long.parseLong(digits);
        } catch (NumberFormatException e) {
            throw refuse(digits, "is above the largest ID, " + Long.MAX_VALUE);
        }
    }

    private static IllegalArgumentException refuse(String text, String reason) {
        return new IllegalArgumentException(UserText.quote(text) + " " + reason + ".");
    }
}
