package dev.stagecraft.resolve;

import dev.stagecraft.model.Bundle;
import dev.stagecraft.model.Dataset;
import dev.stagecraft.resolve.entity.Entities;
import dev.stagecraft.resolve.field.Field;
import dev.stagecraft.resolve.field.Fields;
import dev.stagecraft.resolve.field.ModelsFolder;
import dev.stagecraft.resolve.field.Vocabulary;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Binds datasets and bundles. */
final class DatasetBinder {
    /** A date format with no year, month or day; with D for d, or M for m; or with hours up to 12 and no AM or PM. */
    private static final Pattern MISREADS =
            Pattern.compile("^([^yu]*|[^MLD]*|[^dD]*)$|D.*[ML]|[ML].*D|[Hh]:?M|^[^aBh]*h[^aB]*$");

    private static final Pattern QUOTE = Pattern.compile(Dataset.Format.NO_QUOTE + "|[!-\\uD7FF&&[^,;|\\p{C}\\p{Z}]]");

    private final Entities entities;
    private final ModelsFolder folder;
    private final Map<String, Fields> datasets;

    DatasetBinder(Entities entities, ModelsFolder folder, List<Field> documents) {
        this.entities = entities;
        this.folder = folder;
        datasets = Fields.byName(documents, "dataset", Vocabulary.DATASET);
    }

    List<Dataset> datasets() {
        return datasets.entrySet().stream()
                .flatMap(entry -> dataset(entry.getKey(), entry.getValue()).stream())
                .toList();
    }

    private Optional<Dataset> dataset(String code, Fields fields) {
        List<String> dependsOn = fields.items("depends_on").stream()
                .flatMap(this::known)
                .distinct()
                .sorted()
                .toList();
        Dataset.Format format = new Dataset.Format(
                fields.get("encoding")
                        .flatMap(field -> field.as(
                                "encoding",
                                "use a name such as UTF-8, UTF-16 or windows-1252",
                                name -> Optional.of(Charset.forName(name))))
                        .orElse(StandardCharsets.UTF_8),
                fields.get("date_format").flatMap(DatasetBinder::dateFormat).orElse(null),
                fields.get("decimal")
                        .flatMap(field -> field.word(".", ",", "point", "comma"))
                        .map(mark -> mark.equals(".") || mark.equals("point") ? '.' : ',')
                        .orElse(null),
                fields.get("quote")
                        .flatMap(field -> field.checked(
                                "quote character",
                                "give one character other than a space or a separator, as in `quote: '\"'`, or none",
                                QUOTE.asMatchPredicate()))
                        .orElse(null));
        Dataset.Seed seed = fields.get("file")
                .flatMap(folder::file)
                .map(file -> new Dataset.Seed(file, folder.name(file)))
                .orElse(null);
        // A file that is read by a faulty description would only echo the fault in every row.
        boolean readable = fields.areSound("encoding", "date_format", "decimal", "quote");
        LocalDate asOf = fields.get("as_of")
                .flatMap(field ->
                        field.as("date", "write it as in 2026-01-31", text -> Optional.of(LocalDate.parse(text))))
                .orElse(null);
        return fields.required("entity", "currency")
                .flatMap(name -> entities.findStaged(name, null))
                .map(entity -> new Dataset(
                        code,
                        entity.id(),
                        fields.text("catalogue"),
                        fields.text("version"),
                        fields.text("source"),
                        fields.text("description"),
                        fields.text("licence"),
                        asOf,
                        readable && entities.draft(entity.id()).canJudgeRows() ? seed : null,
                        format,
                        dependsOn,
                        fields.positionOf("dataset")));
    }

    List<Bundle> bundles(List<Field> documents) {
        List<Bundle> bundles = new ArrayList<>();
        Fields.byName(documents, "bundle", Vocabulary.BUNDLE).forEach((code, fields) -> {
            Map<String, Bundle.Member> members = new LinkedHashMap<>();
            for (Field item : fields.required("datasets", "[iso.currencies]")
                    .map(Field::items)
                    .orElse(List.of())) {
                Fields member = Fields.of(item, Vocabulary.MEMBER, "dataset");
                member.required("dataset", "iso.currencies").stream()
                        .flatMap(this::known)
                        .forEach(dataset -> {
                            if (members.put(dataset, new Bundle.Member(dataset, member.flag("optional", false)))
                                    != null) {
                                item.error("dataset '" + dataset + "' is listed twice", "list it once");
                            }
                        });
            }
            bundles.add(new Bundle(
                    code,
                    fields.text("description"),
                    fields.flag("system", false),
                    List.copyOf(members.values()),
                    fields.positionOf("bundle")));
        });
        return bundles;
    }

    private Stream<String> known(Field field) {
        return field.declared("dataset", datasets.keySet()).stream();
    }

    private static Optional<String> dateFormat(Field field) {
        return field.checked(
                "date format", "write it as in dd/MM/yyyy HH:mm, where the case of a letter counts", pattern -> {
                    var _ = DateTimeFormatter.ofPattern(
                            Dataset.Format.BASE_YEAR.matcher(pattern).replaceFirst("yy"), Locale.ROOT);
                    return !MISREADS.matcher(pattern.replaceAll("'[^']*'", "")).find();
                });
    }
}
