package dev.stagecraft.csv;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.stagecraft.diagnostic.Diagnostics;
import dev.stagecraft.diagnostic.Source;
import dev.stagecraft.model.Column;
import dev.stagecraft.model.Dataset;
import dev.stagecraft.sql.SqlType;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvFileTest {
    private static final Dataset.Format PLAIN = Dataset.Format.DEFAULT;
    private static final List<Column> CURRENCY = List.of(column("iso_code", "varchar(3)"), column("name", "text"));

    @TempDir
    Path folder;

    private static Column column(String name, String type) {
        return new Column(
                name,
                SqlType.parse(type).orElseThrow(),
                false,
                null,
                null,
                false,
                null,
                null,
                new Source("m", "").at(1, 1, 0));
    }

    private CsvFile file(byte[] bytes, List<Column> columns, Dataset.Format format) throws IOException {
        return new CsvFile(Files.write(folder.resolve("f.csv"), bytes), "f.csv", columns, format);
    }

    private static List<String> read(CsvFile file) {
        Diagnostics diagnostics = new Diagnostics();
        List<String> found = new ArrayList<>();
        file.open(diagnostics).ifPresent(rows -> {
            try (rows) {
                for (Rows.Row row = rows.next(); row != null; row = rows.next()) {
                    found.add(row.line() + ":" + row.values());
                }
            }
        });
        diagnostics.refuseOnErrors();
        return found;
    }

    private List<String> read(String text, List<Column> columns) throws IOException {
        return read(file(text.getBytes(StandardCharsets.UTF_8), columns, PLAIN));
    }

    /** The values of one column, whose cells are given with {@code ~} between them. */
    private String cells(String type, String cells, Dataset.Format format) throws IOException {
        String text = Stream.of(cells.split("~", -1))
                .map(cell -> '"' + cell.replace("\"", "\"\"") + '"')
                .collect(joining("\n", "v\n", "\n"));
        return read(file(text.getBytes(StandardCharsets.UTF_8), List.of(column("v", type)), format)).stream()
                .map(row -> row.substring(row.indexOf('[') + 1, row.length() - 1))
                .collect(joining("~"));
    }

    @Test
    void tellsNullFromEmptyTextAndKeepsTextAsTyped() throws IOException {
        assertThat(read(
                        "k,v\n1,\n2,\"\"\n3,NULL\n4,007\n5, a \n6,\"x\r\ny\"\n7,z",
                        List.of(column("k", "integer"), column("v", "text").asNullable())))
                .containsExactly(
                        "2:[1, null]", "3:[2, ]", "4:[3, NULL]", "5:[4, 007]", "6:[5,  a ]", "7:[6, x\ny]", "9:[7, z]");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\uFEFFiso_code,name\r\nEUR,Euro\r\n",
                "iso_code,name\rEUR,Euro\r",
                "\"Currencies, all\n\niso_code,name\n\n,\nEUR,Euro\n\n",
                "Name\n\uFEFFName;ISO Code\nEuro;EUR",
                "sep=;\n\"isoCode\";\"NAME\"\n\"EUR\";\"Euro\"\n\"\";\"\"",
                "\"ISO\ncode\"\tname\nEUR\tEuro",
                "iso_code|name\nEUR|Euro",
                "iso_code,name\n\"EUR\" , \"Euro\" ",
                "iso_code, name\nEUR, \"Euro\"",
                ",iso_code,name,,\n,EUR,Euro\n"
            })
    void readsAFileAsPeopleSaveIt(String text) throws IOException {
        assertThat(read(text, CURRENCY)).singleElement().asString().endsWith(":[EUR, Euro]");
    }

    @Test
    void inAFileOfOneColumnOnlyQuotesMakeAnEmptyRow() throws IOException {
        assertThat(read("k\n\na\n\"\"\n", List.of(column("k", "text")))).containsExactly("3:[a]", "4:[]");
    }

    @Test
    void namesAbsentColumnsAndPassedOverLines() throws IOException {
        List<Column> columns =
                List.of(column("k", "text"), column("note", "text").asNullable());
        try (Rows rows = file("Title\nk\na".getBytes(StandardCharsets.UTF_8), columns, PLAIN)
                .open(new Diagnostics())
                .orElseThrow()) {
            assertThat(rows.notes())
                    .containsExactly(
                            "the file has no column 'note', so a new row gets null and a live row keeps its value",
                            "the header is on line 2, and what is above it is not read");
            assertThat(rows.next()).isEqualTo(new Rows.Row(3, List.of("a")));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            timestamptz | 2025-03-01 10:00:00Z~2025-03-01 10:00:00.5+00~2025-03-01 10:00:00+00:00~2025-03-01 10:00:00+00:30 | 2025-03-01 10:00:00+00~2025-03-01 10:00:00.5+00~2025-03-01 10:00:00+00~2025-03-01 09:30:00+00
            timestamptz | 2025-03-01T10:00+05:30~2025-03-01T10:00~2025-03-01 10:00:00 | 2025-03-01 04:30:00+00~2025-03-01 10:00:00+00~2025-03-01 10:00:00+00
            timestamptz | 2025-01-01 00:30:00.25+01~2024-12-31T22:00:00-03:30~2025-03-01 10:00:00+0100~2025-03-01 10:00:00+01:00:30 | 2024-12-31 23:30:00.250+00~2025-01-01 01:30:00+00~2025-03-01 09:00:00+00~2025-03-01 08:59:30+00
            timestamp | 2025-03-01T10:00+05:30~12/31/2025 1:05 PM~2025-03-01 | 2025-03-01 04:30:00~2025-12-31 13:05:00~2025-03-01 00:00:00
            date | 03/04/2025~31/12/2025 | 2025-04-03~2025-12-31
            date | 03/04/2025~12/31/2025 | 2025-03-04~2025-12-31
            date | 31 Dec 2025~December 1st, 2025~1-Sep-2025~20250102~2025/1/2 00:00~Infinity | 2025-12-31~2025-12-01~2025-09-01~2025-01-02~2025-01-02~infinity
            time | 9:05~12:00:01.5 am | 09:05:00~00:00:01.500
            numeric | 1,234~1,5~1.234,50~1 000 | 1.234~1.5~1234.50~1000
            numeric | 1,234~1,234.50~12,34,567.8~1.234~\u22121e3~inf | 1234~1234.50~1234567.8~1.234~-1000~Infinity
            numeric(5,2) | 999.990~.5~0.000 | 999.990~0.5~0.000
            smallint | 007~ +5 ~14.0~-32768 | 7~5~14~-32768
            real | 1e-3~-inf~0.1~0.1000000000~16777216 | 0.001~-Infinity~0.1~0.1000000000~16777216
            double precision | 0.10000000000000001~0.30000000000000004 | 0.10000000000000001~0.30000000000000004
            double precision | -100.50003051757812~5.684341886080802e-14~NaN | -100.50003051757812~5.684341886080802E-14~NaN
            real | 1234567.2~1234567.8 | 1234567.2~1234567.8
            numeric(13,0) | 4.006381333931E+12 | 4006381333931
            numeric(5,-3) | 12e3 | 12000
            numeric(7,2) | 12.500~1,5 | 12500~1.5
            numeric(7,3) | 12.500 | 12.500
            money | 1,5~1.234,50~$3.00 | 1.5~1234.50~$3.00
            timestamptz | 0001-01-01 00:00:00+01~10000-01-01 00:59:59+01 | 0001-12-31 23:00:00+00 BC~9999-12-31 23:59:59+00
            daterange | [03/04/2025,13/04/2025)~empty~(,"1 Jan 2025"] | [2025-04-03,2025-04-13)~empty~(,2025-01-01]
            interval year | 24 months~3~P2Y | 24 months~3~P2Y
            interval day to minute | 1 day 02:30:00~1.5 hours~P1DT5M | 1 day 02:30:00~1.5 hours~P1DT5M
            boolean | TRUE~n~1 | true~false~true
            uuid | {123E4567-e89b-12d3-a456-426614174000} | 123E4567-e89b-12d3-a456-426614174000
            varchar(2) | 😀😀 | 😀😀
            text[] | {a b,"c,\\"$1",NULL} | {a b,"c,\\"$1",NULL}
            timestamptz[] | {{"2025-03-01 10:00+01", null}} | {{2025-03-01 09:00:00+00,NULL}}
            """)
    void readsCellsByTheModelsType(String type, String cells, String expected) throws IOException {
        assertThat(cells(type, cells, PLAIN)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            date | 03/04/2025 | f.csv:2:1: v: '03/04/2025' may have its day or its month first | date_format
            date | 31/12/2025~12/31/2025 | f.csv:3:1: v: '12/31/2025' has its day and month in another order | date_format
            date | 31/12/25 | year of four digits | date_format
            date | 2025-02-29 | is no date that exists | 2025-02-29
            date | today | is not a date | today
            date | 2025-01-01 10:00 | has a time of day | timestamp
            timestamp(0) | 2025-01-01 10:00:00.5 | finer part of a second | round
            timestamp(1) | 2025-01-01 10:00:00.25+01 | finer part of a second | round
            timestamptz | 2025-01-01 10:00:00+25 | is no timestamptz that exists | +25
            timestamptz | 0000-01-01 00:00:00+01 | outside the years | infinity
            timestamptz | 294277-01-01 00:00:00+00 | out of range for timestamptz | infinity
            date | 0000-01-01 BC | no time of day | 0000
            numeric | NaN | 'NaN' is not a number | leave the cell empty
            numeric(5,2)[] | {1,nan} | is not a number | leave the cell empty
            numrange | [1,NaN) | has the bound 'NaN', which is not a number | leave the cell empty
            numeric(13,0) | 4.00638E+12 | lost digits | spreadsheet
            numeric(9) | 1.2e7 | lost digits | spreadsheet
            numeric(15,2) | 4.00638E+12 | lost digits | spreadsheet
            numeric | 4.00638E+12 | lost digits | spreadsheet
            numeric(7,2) | 12.500 | may have decimals or grouped thousands | `decimal`
            money | 1.005~0.5 | '1.005' has more decimals than money holds | `decimal`
            money | free | is not an amount of money | leave the cell empty
            daterange | [03/04/25,03/05/25) | has the bound '03/04/25', which is not a date | date_format
            daterange | [03/04/2025,) | may have its day or its month first | date_format
            daterange | [2025-01-01 10:00,) | has a time of day | timestamp
            tsmultirange | {[2025-01-01,2025-01-02),[today,)} | has the bound 'today' | date_format
            daterange[] | {"[03/04/25,)"} | has the bound '03/04/25' | date_format
            interval year | 1 year 2 months | is more precise than interval year holds | round
            interval year | 1-2 | is more precise | round
            interval month | P1M30D | is more precise | round
            interval day | 24:00:00 | is more precise | round
            interval hour | 1.25 hours | is more precise | round
            interval hour to minute | PT1M30S | is more precise | round
            interval(0) | 500 ms | is more precise | round
            timetz(1) | 10:00:00.25+01 | is more precise than timetz(1) holds | round
            timestamptz | 2025-01-01 10:00 CST | no time of day that can be read | offset
            numeric | 1,234 | '1,234' may have decimals or grouped thousands | `decimal`
            numeric | 1.234~1,5 | '1,5' does not have the decimal mark '.' | `decimal`
            numeric | 12,34.5 | is not a number | 12,34.5
            integer | 1.000 | may have decimals or grouped thousands | `decimal`
            integer | 1.5 | '1.5' is not a whole number | round
            integer | 2147483648 | out of range for integer | widen
            bigint | 1.23457E+11 | lost digits | spreadsheet
            numeric(5,2) | 1.005~0.5 | '1.005' has more decimals than numeric(5,2) holds | round
            numeric(5,2) | 1000 | out of range | numeric(5,2)
            numeric(5,2)[] | {1,1.005} | more decimals | {1,1.005}
            real | 1e39 | out of range | real
            real | 16777217 | more digits | round
            double precision | 9007199254740993 | more digits | round
            varchar(3) | EURO | 'EURO' is too long for varchar(3) | shorten
            boolean | maybe | neither true nor false | maybe
            uuid | 123e4567--e89b-12d3-a456-426614174000 | is not a uuid | 32
            uuid | 123e4567-e89b-12d3-a456-4266-14174000 | is not a uuid | 32
            uuid | 123 | is not a uuid | 123
            text[] | a,b | is not an array | braces
            """)
    void neverGuessesCutsOrRounds(String type, String cells, String message, String more) {
        assertThatThrownBy(() -> cells(type, cells, PLAIN)).hasMessageContainingAll(message, more);
    }

    @ParameterizedTest
    @ValueSource(strings = {"real", "double precision"})
    void takesALongFloatExactlyWhenItsTypeHoldsIt(String name) {
        SqlType type = SqlType.parse(name).orElseThrow();
        UnaryOperator<String> reader = Numbers.withDecimalMark('.').reader(type);
        Random random = new Random(1);
        Set<Boolean> verdicts = new HashSet<>();
        for (int i = 0; i < 50_000; i++) {
            BigDecimal number = BigDecimal.valueOf(random.nextLong() >> random.nextInt(48), random.nextInt(25));
            boolean taken = catchThrowable(() -> reader.apply(number.toPlainString())) == null;
            assertThat(taken).as("%s", number).isEqualTo(type.floats(number));
            verdicts.add(taken);
        }
        assertThat(verdicts).hasSize(2);
    }

    @Test
    void followsTheDatasetsSettings() throws IOException {
        Dataset.Format german = new Dataset.Format(StandardCharsets.UTF_8, "dd.MM.yyyy", ',', null);
        assertThat(cells("numeric", "1.234~1,234", german)).isEqualTo("1234~1.234");
        assertThat(cells("timestamp", "3.4.2025 10:00~2025-04-03", german))
                .isEqualTo("2025-04-03 10:00:00~2025-04-03 00:00:00");
        assertThatThrownBy(() -> cells("numeric", "1.5", german)).hasMessageContaining("decimal mark ','");
        assertThatThrownBy(() -> cells("date", "31.02.2025~01.02.25", german))
                .hasMessageContainingAll("2 errors", "date_format: dd.MM.yyyy");
        assertThatThrownBy(() -> cells(
                        "timestamp",
                        "01.02.2025 03:00",
                        new Dataset.Format(StandardCharsets.UTF_8, "dd.MM.yyyy hh:mm", null, null)))
                .hasMessageContaining("date_format");
    }

    @Test
    void twoDigitYearNeedsBaseYearWhereItsCenturyIsAmbiguous() throws IOException {
        Dataset.Format twoDigits = new Dataset.Format(StandardCharsets.UTF_8, "dd/MM/yy", null, null);
        assertThat(cells("date", "31/12/49~31/12/2085~31/12/1985", twoDigits))
                .isEqualTo("2049-12-31~2085-12-31~1985-12-31");
        assertThat(cells("daterange", "[03/04/25,03/05/25)", twoDigits)).isEqualTo("[2025-04-03,2025-05-03)");
        assertThatThrownBy(() -> cells("date", "31/12/85", twoDigits))
                .hasMessageContainingAll("may be 1985 or 2085", "`date_format`, as in dd/MM/yy{1950}");
        assertThat(cells(
                        "date",
                        "31/12/85~01/01/30~01/01/29",
                        new Dataset.Format(StandardCharsets.UTF_8, "dd/MM/yy{1930}", null, null)))
                .isEqualTo("1985-12-31~1930-01-01~2029-01-01");
        assertThat(cells("date", "851231", new Dataset.Format(StandardCharsets.UTF_8, "yy{2000}MMdd", null, null)))
                .isEqualTo("2085-12-31");
    }

    @Test
    void assumedDecimalPointSettlesNoOtherColumn() throws IOException {
        List<Column> columns = List.of(column("weight", "numeric"), column("price", "numeric(7,2)"));
        assertThatThrownBy(() -> read("weight\tprice\n1.234\t12.500", columns))
                .hasMessageContainingAll("f.csv:2:2", "`decimal`");
        assertThat(read("weight\tprice\n1.234\t12.500\n0.125\t1", columns))
                .containsExactly("2:[1.234, 12.500]", "3:[0.125, 1]");
        assertThat(read("weight,price\n1.234,12.500", columns)).containsExactly("2:[1.234, 12.500]");
        assertThatThrownBy(() -> read("a,b\n1.234,1.000", List.of(column("a", "numeric"), column("b", "integer"))))
                .hasMessageContainingAll("f.csv:2:2", "`decimal`");
    }

    @Test
    void moneyFollowsTheServersLocale() throws IOException {
        Path path = Files.writeString(folder.resolve("f.csv"), "v;\n1234.5;\n-1.234,50 €;\n");
        List<Column> columns = List.of(column("v", "money"));
        assertThat(read(new CsvFile(path, "f.csv", columns, PLAIN, new CsvFile.MoneyLocale(2, ','))))
                .containsExactly("2:[1234,5]", "3:[-1.234,50 €]");
        assertThatThrownBy(() -> read(new CsvFile(path, "f.csv", columns, PLAIN, new CsvFile.MoneyLocale(0, '.'))))
                .hasMessageContainingAll("2 errors", "has more decimals than money holds", "decimal mark '.'");
    }

    @Test
    void doesNotTakeAPointForGrantedAmongSemicolons() {
        assertThatThrownBy(() -> read("k;v\na;1.234", List.of(column("k", "text"), column("v", "numeric"))))
                .hasMessageContaining("`decimal`");
    }

    private static final List<Column> PARTS = List.of(
            column("code", "varchar(4)"),
            column("name", "text"),
            column("size", "text").asNullable());

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            code,name~a,A~b,B~~code,name,size~c,C,1 | f.csv:1:1: the file has two headers, on lines 1 and 5
            code;name;old~a;A;x~code,name,size~c,C,1 | f.csv:1:1: the file has two headers, on lines 1 and 3
            code~a~~code,name~c,C | f.csv:1:1: the file has two headers, on lines 1 and 4
            code,name,size~a,A,1~~code,name~c,C | f.csv:4:1: the row repeats the header of line 1
            code,name~a,A~Name,CODE~C,c | f.csv:3:1: the row repeats the header of line 1
            code,name~a,A~\uFEFFcode,name~c,C | f.csv:3:1: the row repeats the header of line 1
            code,name,size~a,A,1~~code,name,old~c,C,x | f.csv:4:1: the row repeats the header of line 1
            a,A~b,B~~code,name~c,C | f.csv:1:1: this line looks like a row, but it is above the header on line 4
            a,A,~Parts~code,name,size~c,C,1 | f.csv:1:1: this line looks like a row
            """)
    void rejectsRowsThatAreNotUnderTheOnlyHeader(String lines, String message) {
        assertThatThrownBy(() -> read(lines.replace('~', '\n'), PARTS)).hasMessageContaining(message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Parts,,~~", "Exported by,Bob,~~", "By:,Bob,~", "# a,b,c~", "Name,Parts list~Date,today~~"})
    void skipsPreambleThatIsNoRow(String preamble) throws IOException {
        assertThat(read(preamble.replace('~', '\n') + "code,name,size\nname,Size,big", PARTS))
                .singleElement()
                .asString()
                .endsWith(":[name, Size, big]");
    }

    @Test
    void singleColumnFileHasOneHeaderAboveItsRows() throws IOException {
        List<Column> word = List.of(column("word", "text"));
        assertThatThrownBy(() -> read("word\na\nword\nb", word)).hasMessageContainingAll("f.csv:3:1", "letter case");
        assertThat(read("word;\na;", word)).containsExactly("2:[a]");
        assertThat(read("Word\nword", word)).containsExactly("2:[word]");
        assertThatThrownBy(() -> read("1\nid\n2", List.of(column("id", "integer"))))
                .hasMessageContaining("above the header");
    }

    @Test
    void rejectsLastRowThatSumsTheOthers() throws IOException {
        List<Column> columns = List.of(column("name", "text"), column("price", "numeric"));
        assertThatThrownBy(() -> read("name,price\na,1.25\nb,2\n\nTotal,3.25\n", columns))
                .hasMessageContainingAll("1 error", "f.csv:5:1: the last row is a total: its 'price' is the sum");
        assertThat(read("name,price\nShell,1.25\nBP,2\nTotal,3.5", columns)).hasSize(3);
        assertThat(read("name,price\nTotal,3.25\na,1.25\nb,2", columns)).hasSize(3);
    }

    private List<String> readWithQuote(String text, String quote) throws IOException {
        return read(file(
                text.getBytes(StandardCharsets.UTF_8),
                PARTS,
                new Dataset.Format(StandardCharsets.UTF_8, null, null, quote)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "code,name,size\na,\"Bolt,M4\nb,Nut,M5\nc,Pipe 3\",M6",
                "code,name,size\r\na,Bolt,\"M4\r\n\r\nc,Pipe,3\"\r\nd,Nut,M5",
                "code\tname\tsize\na\tBolt\t\"\nb\tNut\tM5\nc\tPipe\t\"",
                "code\tname\tsize\na\t\"\tM4\nb\t\"\t\"\nc\tPipe\t\""
            })
    void rejectsQuotesThatMergeRowsUnlessQuoteIsSet(String text) throws IOException {
        assertThatThrownBy(() -> read(text, PARTS))
                .hasMessageContainingAll("f.csv:2:1: a quoted cell spans lines 2 to 4", "`quote: none`");
        assertThat(readWithQuote(text, "none")).hasSize(3).first().asString().contains("\"");
        assertThat(readWithQuote(text, "\"")).hasSizeLessThan(3);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a,\"Bolt\nb,Nut,M5\nend\",M6",
                "a,Bolt,\"1 Main Street\nSpringfield, Illinois, USA\"",
                "a,Bolt,\"M4\nb, \"\"Nut\"\", M5\""
            })
    void keepsMultilineCellWhoseLinesAreNoRows(String row) throws IOException {
        assertThat(read("code,name,size\n" + row, PARTS)).hasSize(1);
    }

    @Test
    void usesTheDeclaredQuoteCharacter() throws IOException {
        assertThat(readWithQuote("#code#,name\na,#3\", ##2#", "#")).containsExactly("2:[a, 3\", #2]");
        assertThat(readWithQuote("code,name\n😀,\"😀\"\n\uD800\uDC00,b", "none"))
                .containsExactly("2:[😀, \"😀\"]", "3:[\uD800\uDC00, b]");
    }

    static Stream<Arguments> badFiles() {
        return Stream.of(
                Arguments.of("", "f.csv:1:1: the file has no header"),
                Arguments.of("EUR,Euro", "no header names a column; the file starts with 'EUR,Euro'"),
                Arguments.of("iso_code,nmae\n", "f.csv:1:2: unknown header 'nmae'"),
                Arguments.of("iso_code\nEUR", "lacks the required column 'name'"),
                Arguments.of("iso_code,name,Name\n", "f.csv:1:3: a second header"),
                Arguments.of("EUR,Euro\niso_code,name\nUSD,Dollar", "f.csv:1:1: this line looks like a row"),
                Arguments.of("iso_code,name\nEUR,Euro\niso_code,name", "f.csv:3:1: the row repeats the header"),
                Arguments.of("iso_code,name\nEUR", "f.csv:2:1: the row has 1 of the header's 2 cells"),
                Arguments.of("iso_code,name\nEUR,Euro,new", "'new' is under no header"),
                Arguments.of("iso_code,name\nEUR,", "f.csv:2:2: name: the cell is empty"),
                Arguments.of("iso_code,name\nEUR,\"Eu\"ro", "f.csv:2:1: a quoted cell in this row is not closed"),
                Arguments.of("iso_code,name\nEUR,a\0b", "NUL character"),
                Arguments.of(
                        "iso_code,name\n\nEUR,\"Euro\nUSD,Dollar",
                        "f.csv:3:1: a quoted cell in this row is not closed"),
                Arguments.of(
                        "iso_code,name\nEUR,\"" + "x\n".repeat(2_100_000),
                        "f.csv:2:1: the row is longer than 4,000,000"),
                Arguments.of("iso_code,name" + ",".repeat(1600), "more than 1,600 columns"),
                Arguments.of("iso_code,name\n" + "EURO,x\n".repeat(500), "500 cells under 'iso_code' are bad"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("badFiles")
    void namesThePlaceAndTheCause(String text, String message) {
        assertThatThrownBy(() -> read(text, CURRENCY)).hasMessageContaining(message);
    }

    @Test
    void listsEveryBadCell() {
        assertThatThrownBy(() -> read("name,iso_code\n,EURO\nx,USD\nx,POUND", CURRENCY))
                .hasMessageContainingAll(
                        "3 errors", "f.csv:2:1: name", "f.csv:2:2: iso_code: 'EURO'", "f.csv:4:2: iso_code: 'POUND'");
    }

    @Test
    void readsAnotherEncodingOnlyWhenTold() throws IOException {
        byte[] bytes = "iso_code,name\nEUR,Euro\nCRC,Colón".getBytes(StandardCharsets.ISO_8859_1);
        assertThatThrownBy(() -> read(file(bytes, CURRENCY, PLAIN)))
                .hasMessageContainingAll("f.csv:3:1: the file is not UTF-8", "encoding");
        assertThat(read(file(bytes, CURRENCY, PLAIN.withEncoding(StandardCharsets.ISO_8859_1))))
                .contains("3:[CRC, Colón]");
    }
}
