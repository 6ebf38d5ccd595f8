package dev.stagecraft.plan;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.csv.CsvFile;
import dev.stagecraft.csv.Rows;
import dev.stagecraft.diagnostic.Diagnostics;
import dev.stagecraft.model.Column;
import dev.stagecraft.model.Dataset;
import dev.stagecraft.model.Model;
import dev.stagecraft.naming.EntityNames;
import dev.stagecraft.naming.Names;
import dev.stagecraft.output.Content;
import dev.stagecraft.output.GeneratedFile;
import dev.stagecraft.sql.Sql;
import dev.stagecraft.sql.SqlType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a dataset's seed script inserts.
 *
 * @param file the file's name under the models folder
 * @param hash the artefact type, and then what changes when the file or the way to read it does, but not with the checkout's line ends
 * @param sha256 the hexadecimal SHA-256 of the file, with CRLF read as LF so that it is the same in every checkout
 * @param absentColumns the names of the staged columns that the file lacks
 * @param columns the names of the columns that the file has
 * @param values for each of them, SQL that takes its value from the row {@code c}
 * @param batches the rows, as many at a time as one statement takes
 */
public record SeedPlan(
        String file,
        String hash,
        String sha256,
        List<String> absentColumns,
        List<String> columns,
        List<String> values,
        List<Batch> batches) {
    private static final int MOST_BYTES = 16 << 20;
    private static final int BATCH_ROWS = 1000;
    private static final int BATCH_CHARACTERS = 1 << 20;

    /** No SQL holds a NUL. */
    private static final Pattern PLACEHOLDER = Pattern.compile("(?<! )(?<indent> *+)\0batch(?<index>\\d+)\0");

    /** Splits the tags of {@link Sql#dollarQuoted} in a value, since the script's tag is chosen without seeing the rows. */
    private static final Pattern DOLLAR_TAG = Pattern.compile("(?<=\\$)(?=(q\\d+)?\\$)");

    /**
     * The rows that start on the lines from {@code firstLine} to {@code lastLine}.
     *
     * @param content a line for each row: SQL for its line number and its cells
     */
    public record Batch(int index, long firstLine, long lastLine, int rowCount, Content content) {
        public List<String> rows() {
            return content.toString().lines().toList();
        }

        /** What a template prints for the rows and the commas between them. See {@link #expandPlaceholders}. */
        public String placeholder() {
            return "\0batch" + index + "\0";
        }
    }

    /** Reads each dataset's file, by the dataset's code. Bad cells are errors. */
    public static Map<String, SeedPlan> read(Model model, Diagnostics diagnostics) {
        Names names = new Names(model.settings());
        SortedMap<String, SeedPlan> seeds = new ConcurrentSkipListMap<>();
        model.datasets().parallelStream()
                .forEach(dataset -> of(dataset, names.of(model.entity(dataset.entity())), diagnostics)
                        .ifPresent(seed -> seeds.put(dataset.code(), seed)));
        // Unless it sees a SortedMap, FreeMarker retries a missing key of one letter as a Character, which cannot be
        // compared.
        return Collections.unmodifiableSortedMap(seeds);
    }

    private static Optional<SeedPlan> of(Dataset dataset, EntityNames names, Diagnostics diagnostics) {
        Dataset.Seed seed = dataset.seed();
        if (seed == null) {
            return Optional.empty();
        }
        CsvFile file =
                new CsvFile(seed.path(), seed.name(), names.entity().staging().columns(), dataset.format());
        try {
            if (Files.size(seed.path()) > MOST_BYTES) {
                diagnostics.error(
                        file.at(1, 1),
                        "a seed file holds at most 16 MiB",
                        "remove 'file' from the dataset, and stage it with stagecraft:load");
                return Optional.empty();
            }
            String hash = hash(seed, dataset.format(), names);
            String sha256 = SeedDigest.computeSha256(seed.path());
            return file.open(diagnostics).map(rows -> read(file, rows, hash, sha256, names.names(), diagnostics));
        } catch (IOException | UncheckedIOException e) {
            diagnostics.error(file.at(1, 1), "the file cannot be read: " + e, "check its permissions");
            return Optional.empty();
        }
    }

    /** The hash that the file's seed script records, without reading its rows. */
    public static String hash(Dataset.Seed seed, Dataset.Format format, EntityNames names) throws IOException {
        return names.artefactType() + ":" + SeedDigest.computeUuid(seed.path(), format);
    }

    /**
     * {@code script} with the rows of each batch in place of its placeholder, one to a line at the placeholder's indent.
     * The rows stay deflated: as strings, they and the template's copies would take 20 times the file's size.
     */
    public GeneratedFile expandPlaceholders(GeneratedFile script) {
        String text = script.text();
        List<Content> parts = new ArrayList<>();
        int end = 0;
        for (Matcher placeholder = PLACEHOLDER.matcher(text); placeholder.find(); end = placeholder.end()) {
            Batch batch = batches.get(Integer.parseInt(placeholder.group("index")));
            parts.add(new Content(text.substring(end, placeholder.end("indent"))));
            parts.add(batch.content().replaceLineFeeds(",\n" + placeholder.group("indent"), batch.rowCount() - 1));
        }
        parts.add(new Content(text.substring(end)));
        return end == 0 ? script : script.withContent(Content.of(parts));
    }

    private static SeedPlan read(
            CsvFile file, Rows rows, String hash, String sha256, Names names, Diagnostics diagnostics) {
        try (rows) {
            rows.absences()
                    .forEach(note -> diagnostics.warning(file.at(1, 1), note, "if that is not meant, mend the file"));
            List<Column> columns = rows.columns();
            List<Batch> batches = new ArrayList<>();
            for (Rows.Row row = rows.next(); row != null; row = rows.next()) {
                batches.add(readBatch(batches.size(), row, rows));
            }
            List<String> values = columns.stream()
                    .map(column -> column.orDefault(typed(column, file, rows, names)))
                    .toList();
            return new SeedPlan(
                    file.name(), hash, sha256, rows.absentColumns(), Column.names(columns), values, batches);
        }
    }

    /** Reads the batch that starts with {@code firstRow}. */
    private static Batch readBatch(int index, Rows.Row firstRow, Rows rows) {
        List<Column> columns = rows.columns();
        StringJoiner text = new StringJoiner("\n");
        int rowCount = 0;
        int lastLine = 0;
        for (Rows.Row row = firstRow;
                row != null;
                row = rowCount < BATCH_ROWS && text.length() < BATCH_CHARACTERS ? rows.next() : null) {
            StringJoiner tuple = new StringJoiner(", ", "(" + row.line() + ", ", ")");
            for (int i = 0; i < columns.size(); i++) {
                tuple.add(cell(columns.get(i).type(), row.values().get(i)));
            }
            text.add(tuple.toString());
            rowCount++;
            lastLine = row.line();
        }
        return new Batch(index, firstRow.line(), lastLine, rowCount, new Content(text.toString()).deflate());
    }

    /** In a list of values, a quoted Infinity would take the type of the integers around it, and a bare -0 would lose its sign. */
    private static String cell(SqlType type, @Nullable String value) {
        if (value != null && value.indexOf('$') >= 0) {
            return DOLLAR_TAG.splitAsStream(value).map(Sql::literal).collect(joining(" || "));
        }
        String literal = type.family() == SqlType.Family.FLOAT ? Sql.literal(value) : type.literal(value);
        return type.family() == SqlType.Family.DECIMAL && literal.startsWith("'") ? literal + "::numeric" : literal;
    }

    private static String typed(Column column, CsvFile file, Rows rows, Names names) {
        String cell = "c." + column.sql();
        if (Rows.isJudgedByServer(column.type())) {
            return names.dq("seed_cell_fn") + "(null::" + column.type() + ", " + cell + ", " + Sql.literal(file.name())
                    + ", c.dq_row_id, " + Sql.literal(column.name())
                    + (column.type().mayBeUserDefined() ? ", " + rows.getMinDecimalPointScale() : "") + ")";
        }
        return column.type().family() == SqlType.Family.TEXT ? cell : cell + "::" + column.type();
    }
}
