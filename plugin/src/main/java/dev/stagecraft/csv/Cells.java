package dev.stagecraft.csv;

import dev.stagecraft.model.Column;
import dev.stagecraft.sql.Spellings;
import dev.stagecraft.sql.SqlType;
import java.io.IOException;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Picks the reader for each column's cells. A reader returns the text for PostgreSQL, or throws {@link BadCell}. */
final class Cells {
    private static final Pattern ELEMENT =
            Pattern.compile("(?s)(?<=[{,])\\s*+(?:\"((?:[^\"\\\\]++|\\\\.)*+)\"|((?:[^{},\"\\\\]++|\\\\.)++))");
    private static final Pattern ESCAPE = Pattern.compile("(?s)\\\\(.)");

    private final CsvFile file;
    private final Heading heading;
    private final Numbers numbers;

    Cells(CsvFile file, Heading heading) {
        this.file = file;
        this.heading = heading;
        numbers = new Numbers(
                new Habit<>(
                        file.format().decimal(),
                        () -> search(column -> column.type().isNumber() || isMoney(column.type()), Numbers::markShown)),
                getMinPointScale(heading));
    }

    /**
     * Spreadsheets separate with semicolons where the decimal mark is a comma, and with commas where it is a point.
     * With neither, only a column that holds three decimals suggests that {@code 12.500} has them.
     */
    private static int getMinPointScale(Heading heading) {
        return heading.separator() == ';'
                ? Numbers.NO_SCALE
                : heading.separator() == ',' && heading.titles().size() > 1 ? 1 : 3;
    }

    int getMinDecimalPointScale() {
        return numbers.getMinDecimalPointScale();
    }

    private static boolean isMoney(SqlType type) {
        return type.name().equals("money");
    }

    UnaryOperator<String> reader(Column column) {
        SqlType type = column.type();
        Habit<Boolean> dayFirst = new Habit<>(null, () -> search(column::equals, UsualDates::orderShown));
        if (type.family() != SqlType.Family.ARRAY) {
            return reader(type, numbers, dayFirst);
        }
        SqlType elementType = type.element();
        Numbers elementNumbers = Numbers.withDecimalMark('.');
        if (!Rows.isJudgedByServer(elementType)) {
            UnaryOperator<String> element = reader(elementType, elementNumbers, dayFirst);
            return text -> array(text, elementType, element);
        }
        return findPartialReader(elementType, elementNumbers, dayFirst)
                .<UnaryOperator<String>>map(
                        element -> text -> array(text, elementType, value -> quoteElement(element.apply(value))))
                .orElse(Cells::storable);
    }

    private UnaryOperator<String> reader(SqlType type, Numbers numberReader, Habit<Boolean> dayFirst) {
        return switch (type.family()) {
            case TEXT -> type.modifiers().isEmpty() ? Cells::storable : text -> sized(storable(text), type);
            case INTEGER, DECIMAL, FLOAT -> numberReader.reader(type);
            case DATE, TIME, TIMESTAMP, TIMESTAMPTZ ->
                new Moments(type, file.format().dateFormat(), dayFirst)::read;
            case BOOLEAN -> Cells::truth;
            case UUID -> Cells::uuid;
            case JSON, BYTES, ARRAY -> Cells::storable;
            case OTHER ->
                findPartialReader(type, numberReader, dayFirst)
                        .<UnaryOperator<String>>map(partial -> text -> partial.apply(storable(text)))
                        .orElse(Cells::storable);
        };
    }

    /** For a type that PostgreSQL parses, a reader of the parts that it would round or guess at. */
    private Optional<UnaryOperator<String>> findPartialReader(
            SqlType type, Numbers numberReader, Habit<Boolean> dayFirst) {
        if (isMoney(type)) {
            return Optional.of(new MoneyParser(numberReader, file.moneyLocale())::parseAmount);
        }
        if (IntervalValidator.appliesTo(type)) {
            return Optional.of(new IntervalValidator(type)::validateCell);
        }
        return RangeParser.findSubtype(type)
                .map(subtype -> new RangeParser(reader(subtype, Numbers.withDecimalMark('.'), dayFirst))::parseRanges);
    }

    private static String quoteElement(String value) {
        return '"' + value.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }

    private static String storable(String text) {
        if (text.indexOf('\0') >= 0) {
            throw new BadCell(
                    "has a NUL character, which PostgreSQL cannot store",
                    "remove it, or check the dataset's `encoding`");
        }
        return text.indexOf('\r') < 0 ? text : text.replace("\r\n", "\n");
    }

    private static String sized(String text, SqlType type) {
        if (type.cuts(text)) {
            throw new BadCell("is too long for " + type, "shorten it, or widen the column's type");
        }
        return text;
    }

    private static String truth(String text) {
        return Spellings.truth(text)
                .map(String::valueOf)
                .orElseThrow(() -> new BadCell("is neither true nor false", "write true or false, yes or no, 1 or 0"));
    }

    private static String uuid(String text) {
        String bare = text.startsWith("{") && text.endsWith("}") ? text.substring(1, text.length() - 1) : text;
        if (!Spellings.isUuid(bare)) {
            throw new BadCell(
                    "is not a uuid", "write 32 hexadecimal digits, as in 123e4567-e89b-12d3-a456-426614174000");
        }
        return bare;
    }

    /** The server judges the braces, but it would round and cut the elements in silence. */
    private static String array(String text, SqlType type, UnaryOperator<String> element) {
        if (!text.endsWith("}")) {
            throw new BadCell("is not an array", "write it in braces, as in {a,b,\"c d\"}");
        }
        return ELEMENT.matcher(storable(text)).replaceAll(found -> {
            boolean quoted = found.group(1) != null;
            String written = quoted ? found.group(1) : found.group(2).strip();
            if (!quoted && written.equalsIgnoreCase("null")) {
                return "NULL";
            }
            String value = ESCAPE.matcher(written).replaceAll("$1");
            if (type.family() == SqlType.Family.TEXT) {
                sized(value, type);
                return "$0";
            }
            if (value.isBlank()) {
                throw new BadCell("has an empty element", "remove it, or write NULL");
            }
            return Matcher.quoteReplacement(element.apply(value.strip()));
        });
    }

    /** What the first telling cell of the chosen columns shows. */
    private <T> Optional<T> search(Predicate<Column> chosen, Function<String, Optional<T>> shows) {
        int[] places = IntStream.range(0, heading.columns().size())
                .filter(i -> heading.columns().get(i).filter(chosen).isPresent())
                .toArray();
        try (Records records = heading.below(file)) {
            while (records.advance()) {
                @Nullable String[] cells = records.cells();
                for (int place : places) {
                    String cell = place < cells.length ? cells[place] : null;
                    Optional<T> shown = cell == null ? Optional.empty() : shows.apply(Records.trim(cell));
                    if (shown.isPresent()) {
                        return shown;
                    }
                }
            }
            return Optional.empty();
        } catch (IOException e) {
            // The reading proper reports this when it gets there.
            return Optional.empty();
        }
    }
}
