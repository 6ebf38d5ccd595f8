package dev.stagecraft.resolve.suite;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.diagnostic.Position;
import dev.stagecraft.diagnostic.Source;
import dev.stagecraft.diagnostic.Spelling;
import dev.stagecraft.model.Check;
import dev.stagecraft.model.Column;
import dev.stagecraft.model.Condition;
import dev.stagecraft.model.Entity;
import dev.stagecraft.model.Rule;
import dev.stagecraft.resolve.field.Field;
import dev.stagecraft.resolve.field.Fields;
import dev.stagecraft.resolve.field.Literals;
import dev.stagecraft.resolve.field.ModelsFolder;
import dev.stagecraft.syntax.Node;
import dev.stagecraft.syntax.YamlReader;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a Great Expectations suite, in any of its three drafts, as rules. */
public final class Suite {
    /** Keys that change how Great Expectations reports or stores an expectation, but not its result. */
    private static final List<String> INERT = List.of(("id ge_cloud_id meta notes description severity rendered_content"
                    + " expectation_context success_on_last_run result_format catch_exceptions include_config batch_id"
                    + " condition_parser parse_strings_as_datetimes allow_cross_type_comparisons"
                    + " output_strftime_format auto profiler_config windows")
            .split(" "));

    private static final List<String> TYPE_KEYS = List.of("type", "expectation_type", "rule_type");

    private final String prefix;
    private final List<Column> columns;
    private final Map<String, Integer> uses = new HashMap<>();

    private Suite(Source source, Entity entity) {
        prefix = source.name().replaceAll("^.*/|\\.[^./]*$", "");
        columns = entity.staging().columns();
    }

    public static List<Rule> read(Field path, ModelsFolder folder, Entity entity) {
        return folder.source(path).stream()
                .flatMap(source -> {
                    Suite suite = new Suite(source, entity);
                    return expectations(path, source).stream().flatMap(item -> suite.rule(item).stream());
                })
                .toList();
    }

    private static List<Field> expectations(Field path, Source source) {
        List<Node> documents = YamlReader.read(source, path.diagnostics());
        if (documents.size() != 1 && !path.diagnostics().hasStopped(source)) {
            path.error("'" + source.name() + "' does not hold one suite", "save one suite in it, as JSON");
        }
        return documents.stream()
                .findFirst()
                .map(node -> new Field(node, path.diagnostics()))
                .map(suite -> suite.get("expectations").orElse(suite))
                .flatMap(list -> list.node() instanceof Node.Sequence
                        ? Optional.of(list.items())
                        : list.refuse("expected a list of expectations", "put them in a list under \"expectations\""))
                .orElse(List.of());
    }

    private Optional<Rule> rule(Field item) {
        Optional<Field> typeName =
                TYPE_KEYS.stream().flatMap(key -> item.get(key).stream()).findFirst();
        if (typeName.isEmpty()) {
            return item.refuse("an expectation is a map with a \"type\"", "add \"type\" and \"kwargs\"");
        }
        return ExpectationType.named(typeName.get()).flatMap(type -> {
            // Version 0 takes any argument and ignores it; later versions refuse it.
            boolean lenient = item.get("expectation_type").isPresent();
            Fields outer = fields(
                    item, Stream.concat(TYPE_KEYS.stream(), Stream.of("kwargs")).toList(), lenient);
            Fields kwargs = outer.get("kwargs")
                    .map(map -> fields(map, type.keys(), lenient))
                    .orElse(new Fields(item, Map.of()));
            if (!refuseParameters(kwargs)) {
                return Optional.empty();
            }
            return rule(
                    type,
                    typeName.get().position(),
                    kwargs,
                    key -> outer.get(key).or(() -> kwargs.get(key)));
        });
    }

    private Optional<Rule> rule(
            ExpectationType type, Position position, Fields kwargs, Function<String, Optional<Field>> about) {
        Arguments arguments = new Arguments(kwargs, columns);
        Optional<Check> check = new Expectation(arguments).check(type);
        Condition when = kwargs.get("row_condition")
                .flatMap(new RowCondition(arguments)::read)
                .orElse(null);
        Rule.Threshold tolerated = kwargs.get("mostly").flatMap(Suite::mostly).orElse(Rule.Threshold.NONE);
        Rule.Severity severity = about.apply("severity")
                .flatMap(word -> word.constant("severity", Rule.Severity.values()))
                .orElse(Rule.Severity.CRITICAL);
        boolean allTenants = about.apply("meta")
                .flatMap(meta -> meta.get("all_tenants"))
                .flatMap(Field::flag)
                .orElse(false);
        String name = name(type, arguments.named());

        return check.map(bound -> new Rule(
                name,
                arguments.absent().<Check>map(Check.Absent::new).orElse(bound),
                prose(about.apply("description")),
                prose(about.apply("notes")),
                severity,
                true,
                arguments.absent().isPresent() ? null : when,
                tolerated,
                tolerated,
                0,
                allTenants,
                position));
    }

    /** {@code orders.email.not_be_null}; it stays the same when other expectations come and go, and so do overrides. */
    private String name(ExpectationType type, List<String> subjects) {
        String name = Stream.of(List.of(prefix), subjects, List.of(type.shortName()))
                .flatMap(List::stream)
                .collect(joining("."));
        int count = uses.merge(name, 1, Integer::sum);
        return count == 1 ? name : name + "_" + count;
    }

    private static Fields fields(Field map, List<String> own, boolean lenient) {
        List<String> known = Stream.concat(own.stream(), INERT.stream()).toList();
        if (!lenient) {
            return Fields.of(map, known);
        }
        Map<String, Field> values = new HashMap<>();
        for (Field.Named entry : map.entries()) {
            if (known.contains(entry.name())) {
                values.put(entry.name(), entry.value());
            } else {
                entry.key().warning("'" + entry.name() + "' has no effect", Spelling.hint(entry.name(), own));
            }
        }
        return new Fields(map, values);
    }

    /** Reports each value that is only known when Great Expectations runs, and says whether there was none. */
    static boolean refuseParameters(Fields kwargs) {
        List<Field> parameters = kwargs.values().values().stream()
                .flatMap(value -> value.items().stream())
                .flatMap(value -> value.get("$PARAMETER").stream())
                .toList();
        parameters.forEach(parameter -> parameter.error(
                "$PARAMETER '" + parameter.text().orElse("") + "' has no value at build time",
                "write the value in its place"));
        return parameters.isEmpty();
    }

    private static Optional<Rule.Threshold> mostly(Field field) {
        return field.text()
                .flatMap(text -> Literals.number(text)
                        .filter(share -> share.signum() >= 0 && share.compareTo(BigDecimal.ONE) <= 0)
                        .map(Suite::tolerated)
                        .or(() -> field.refuse(
                                "'mostly' is a number from 0 to 1, not '" + text + "'", "write 0.95 for 95%")));
    }

    private static Rule.Threshold tolerated(BigDecimal passing) {
        // Python prints five sixths as 0.8333333333333334, and five rows of six meet that there.
        BigDecimal least = passing.precision() > 15 && passing.compareTo(BigDecimal.ONE) < 0
                ? passing.subtract(BigDecimal.valueOf(Math.ulp(passing.doubleValue())))
                : passing;
        return new Rule.Threshold(BigDecimal.ONE.subtract(least).movePointRight(2), true);
    }

    private static @Nullable String prose(Optional<Field> field) {
        String text = field.stream()
                .flatMap(lines -> lines.items().stream())
                .flatMap(line -> line.node() instanceof Node.Scalar scalar ? Stream.of(scalar.text()) : Stream.empty())
                .collect(joining("\n"));
        return text.isBlank() ? null : text;
    }
}
