package dev.stagecraft.sql;

import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;

/** The ways in which PostgreSQL lets a value be written, wherever it is typed: in a model or in a data file. */
public final class Spellings {
    private Spellings() {}

    /** Empty if the text is neither true nor false. */
    public static Optional<Boolean> truth(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "on", "1" -> Optional.of(true);
            case "false", "f", "no", "n", "off", "0" -> Optional.of(false);
            default -> Optional.empty();
        };
    }

    /** 32 hexadecimal digits, with or without each of the usual hyphens. A pattern would slow down a load. */
    public static boolean isUuid(String text) {
        int digits = 0;
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            if (HexFormat.isHexDigit(next)) {
                digits++;
            } else if (next != '-' || digits < 8 || digits > 20 || digits % 4 != 0 || text.charAt(i - 1) == '-') {
                return false;
            }
        }
        return digits == 32;
    }
}
