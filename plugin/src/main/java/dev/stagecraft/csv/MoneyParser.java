package dev.stagecraft.csv;

import dev.stagecraft.sql.SqlType;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses {@code money} cells, which PostgreSQL would round, and in which it ignores any misplaced group separator. */
final class MoneyParser {
    private static final int DEFAULT_SCALE = 2;
    private static final int PRECISION = 19;

    /** What surrounds the digits of an amount in a locale's format: a currency symbol, a sign or parentheses. */
    private static final Pattern AFFIXES = Pattern.compile("^\\D*?(?=[.,]?\\d)|(?<=\\d)\\D++$");

    private final char decimalMark;
    private final UnaryOperator<String> numberReader;
    private final UnaryOperator<String> localizedReader;

    /** With no {@code locale}, the seed script checks the amounts that have a currency symbol. */
    MoneyParser(Numbers numbers, CsvFile.@Nullable MoneyLocale locale) {
        SqlType type = new SqlType("numeric", List.of(PRECISION, locale == null ? DEFAULT_SCALE : locale.scale()), 0);
        decimalMark = locale == null ? '.' : locale.decimalMark();
        numberReader = numbers.reader(type, "money");
        localizedReader = locale == null
                ? UnaryOperator.identity()
                : Numbers.withDecimalMark(decimalMark).reader(type, "money");
    }

    /** A plain number follows the file's decimal mark; an amount with a currency symbol follows the server's locale. */
    String parseAmount(String text) {
        if (Numbers.isNumber(text)) {
            return numberReader.apply(text).replace('.', decimalMark);
        }
        if (text.chars().noneMatch(Character::isDigit)) {
            throw new BadCell("is not an amount of money", "write digits; leave the cell empty for null");
        }
        var _ = localizedReader.apply(AFFIXES.matcher(text).replaceAll(""));
        return text;
    }
}
