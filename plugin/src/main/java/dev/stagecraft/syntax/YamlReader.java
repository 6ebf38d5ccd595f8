package dev.stagecraft.syntax;

import dev.stagecraft.diagnostic.Diagnostics;
import dev.stagecraft.diagnostic.Position;
import dev.stagecraft.diagnostic.Source;
import dev.stagecraft.syntax.Node.Entry;
import dev.stagecraft.syntax.Node.Scalar;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.resolver.Resolver;

/** Reads the documents of a YAML or JSON file. */
public final class YamlReader {
    private static final int MAX_DEPTH = 50;
    private static final String NO_COLON = "could not find expected ':'";
    private static final Map<String, String> HINTS = Map.of(
            NO_COLON,
            "write 'key: value', with a space after the colon",
            "TAB",
            "replace the tab with spaces",
            "escape",
            "put text that holds a backslash in single quotes",
            "undefined alias",
            "declare the anchor above, in the same document; or put text that starts with * in quotes");
    private static final Pattern ONLY_JSON = Pattern.compile("\\\\[\\\\/]|[\\t\\x7F-\\x9F\\p{Zl}\\p{Zp}]");

    private final Source source;
    private final Diagnostics diagnostics;
    private final boolean json;
    private final Slips slips;
    private int nodes;

    private YamlReader(Source source, Diagnostics diagnostics) {
        this.source = source;
        this.diagnostics = diagnostics;
        json = source.name().toLowerCase(Locale.ROOT).endsWith(".json");
        slips = new Slips(source, diagnostics);
    }

    /** The file's documents, less the empty ones. After a syntax error, those before it. */
    public static List<Node> read(Source source, Diagnostics diagnostics) {
        return new YamlReader(source, diagnostics).documents();
    }

    private List<Node> documents() {
        LoaderOptions options = new LoaderOptions();
        options.setNestingDepthLimit(MAX_DEPTH);
        options.setCodePointLimit(Source.MAX_BYTES);
        options.setMaxAliasesForCollections(LimitedParser.MAX_NODES);
        String text = json ? asYaml(source.text()) : source.text();
        String invalid = json ? "not valid JSON: " : "not valid YAML: ";
        List<Node> documents = new ArrayList<>();
        try {
            Composer composer = new Composer(new LimitedParser(text, options), new Resolver(), options);
            while (composer.checkNode()) {
                Node document = convert(composer.getNode(), 0);
                if (!document.isNull()) {
                    documents.add(document);
                }
            }
        } catch (LimitedParser.LimitException e) {
            diagnostics.stop(at(e.mark, e.mark), String.valueOf(e.getMessage()), e.hint);
        } catch (MarkedYAMLException e) {
            // The lack of a colon is noticed on a later line.
            Mark mark = e.getProblem().contains(NO_COLON) ? e.getContextMark() : e.getProblemMark();
            diagnostics.stop(at(mark, mark), invalid + e.getProblem(), hint(e.getProblem()));
        } catch (YAMLException e) {
            diagnostics.stop(
                    source.at(1, 1, 0),
                    invalid + e.getMessage(),
                    "a file holds printable text, at most " + MAX_DEPTH + " levels deep once aliases are expanded");
        }
        return documents;
    }

    private String hint(String problem) {
        if (source.text().stripLeading().startsWith("```")) {
            return "remove the ``` lines around the text";
        }
        String hint = json
                ? "check the commas, quotes and brackets; JSON has no comments"
                : HINTS.keySet().stream()
                        .filter(problem::contains)
                        .findFirst()
                        .map(HINTS::get)
                        .orElse("check the indentation, and put text that holds any of : # [ ] { } , in quotes");
        return source.text().contains("\u00A0")
                ? "replace the file's no-break spaces (U+00A0) with plain ones, " + hint
                : hint;
    }

    /** JSON may be indented with tabs, escape a slash, and hold characters that YAML refuses or takes for line ends. */
    private static String asYaml(String text) {
        return ONLY_JSON.matcher(text).replaceAll(found -> switch (found.group()) {
            case "\t" -> " ";
            case "\\/" -> "/";
            case "\\\\" -> "$0";
            default -> "\\\\u" + HexFormat.of().toHexDigits(found.group().charAt(0));
        });
    }

    private Node convert(org.yaml.snakeyaml.nodes.Node node, int depth) {
        LimitedParser.checkNodeCount(++nodes, node.getStartMark());
        if (depth > MAX_DEPTH) {
            throw new YAMLException("too deep");
        }
        Position position = at(node.getStartMark(), node.getEndMark());
        if (node instanceof MappingNode mapping) {
            return new Node.Mapping(entries(mapping, depth + 1), position);
        }
        if (node instanceof SequenceNode sequence) {
            return new Node.Sequence(
                    sequence.getValue().stream()
                            .map(item -> convert(item, depth + 1))
                            .toList(),
                    position);
        }
        ScalarNode scalar = (ScalarNode) node;
        if (scalar.getValue().indexOf('\0') >= 0) {
            diagnostics.error(position, "the text holds a NUL character", "remove it: PostgreSQL cannot store one");
        }
        if (!json) {
            slips.check(scalar, position);
        }
        return new Scalar(scalar.getValue(), scalar.isPlain(), position);
    }

    private List<Entry> entries(MappingNode mapping, int depth) {
        Map<String, Entry> entries = new LinkedHashMap<>();
        List<Node> merged = new ArrayList<>();
        Entry last = null;
        for (NodeTuple tuple : mapping.getValue()) {
            Node name = convert(tuple.getKeyNode(), depth);
            Node value = convert(tuple.getValueNode(), depth);
            if (!(name instanceof Scalar key)) {
                diagnostics.error(name.position(), "a key must be text", "put it in quotes");
            } else if (key.plain() && key.text().equals("<<")) {
                merged.addAll(value.items());
            } else if (last != null && last.value() instanceof Scalar head && isCutAtComma(head, key, value)) {
                last = new Entry(last.key(), joined(head, key));
                entries.put(last.name(), last);
            } else if (slips.lacksColon(mapping, tuple)) {
                diagnostics.error(
                        key.position(),
                        "'" + key.text() + "' has no value",
                        "write 'key: value', with a space after the colon, and put text that holds a comma in quotes");
            } else {
                last = new Entry(key, value);
                Entry first = entries.putIfAbsent(key.text(), last);
                if (first != null) {
                    diagnostics.error(
                            key.position(),
                            "duplicate key '" + key.text() + "', first given at "
                                    + first.key().position(),
                            depth == 1 && !json
                                    ? "keep one of the two, or put a line of --- between two documents"
                                    : "keep one of the two, or merge them");
                }
            }
        }
        for (Node other : merged) {
            if (other instanceof Node.Mapping defaults) {
                defaults.entries().forEach(entry -> entries.putIfAbsent(entry.name(), entry));
            } else {
                diagnostics.error(other.position(), "only a map can be merged", "point '<<' at a map's anchor");
            }
        }
        return List.copyOf(entries.values());
    }

    /** In {@code {type: numeric(10,2)}} YAML ends the value at the comma, and takes the rest for a key with no value. */
    private static boolean isCutAtComma(Scalar head, Scalar key, Node value) {
        return head.plain()
                && key.plain()
                && value instanceof Scalar none
                && none.text().isEmpty()
                && head.position().line() == key.position().line()
                && head.text().replace("(", "").length()
                        < head.text().replace(")", "").length();
    }

    private Scalar joined(Scalar head, Scalar tail) {
        Position start = head.position();
        int gap = tail.position().column() - start.column() - start.length();
        String text = head.text() + "," + " ".repeat(Math.max(0, gap - 1)) + tail.text();
        return new Scalar(text, true, source.at(start.line(), start.column(), text.length()));
    }

    private Position at(Mark start, Mark end) {
        int length = start.getLine() == end.getLine() ? end.getColumn() - start.getColumn() : 1;
        return source.at(start.getLine() + 1, start.getColumn() + 1, length);
    }
}
