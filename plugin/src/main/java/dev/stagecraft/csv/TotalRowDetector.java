package dev.stagecraft.csv;

import dev.stagecraft.model.Column;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Detects a spreadsheet's row of totals, which would be staged as data. */
record TotalRowDetector(CsvFile file, Heading heading) {
    private static final Pattern LABEL = Pattern.compile("(?i)\\s*(grand )?(totals?|sum):?\\s*");

    /** A column in which {@code lastRow} is the sum of two or more rows. Only a row with a label costs a second pass. */
    Optional<Column> findSummedColumn(Rows.Row lastRow) throws IOException {
        if (lastRow.values().stream()
                .noneMatch(value -> value != null && LABEL.matcher(value).matches())) {
            return Optional.empty();
        }
        RowParser parser = RowParser.createSilentParser(file, heading);
        List<Column> columns = parser.getColumns();
        BigDecimal[] sums = new BigDecimal[columns.size()];
        Arrays.fill(sums, BigDecimal.ZERO);
        long rowCount = 0;
        try (Records records = heading.below(file)) {
            while (records.advance() && records.line() < lastRow.line()) {
                Rows.Row row =
                        parser.isBlank(records.cells()) ? null : parser.parseRow(records.line(), records.cells());
                if (row != null) {
                    rowCount++;
                    Arrays.setAll(
                            sums,
                            i -> sums[i].add(
                                    parseNumber(columns.get(i), row.values().get(i))));
                }
            }
        }
        return IntStream.range(0, rowCount < 2 ? 0 : sums.length)
                .filter(i -> {
                    BigDecimal total =
                            parseNumber(columns.get(i), lastRow.values().get(i));
                    return total.signum() != 0
                            && sums[i].setScale(total.scale(), RoundingMode.HALF_UP)
                                            .compareTo(total)
                                    == 0;
                })
                .mapToObj(columns::get)
                .findFirst();
    }

    /** Zero for any value but a finite number. */
    private static BigDecimal parseNumber(Column column, @Nullable String value) {
        return value != null && column.type().isNumber() && Character.isDigit(value.charAt(value.length() - 1))
                ? new BigDecimal(value)
                : BigDecimal.ZERO;
    }
}
