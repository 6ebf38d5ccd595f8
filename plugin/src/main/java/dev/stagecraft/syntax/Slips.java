package dev.stagecraft.syntax;

import dev.stagecraft.diagnostic.Diagnostics;
import dev.stagecraft.diagnostic.Position;
import dev.stagecraft.diagnostic.Source;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;

/** Finds text that is valid YAML, but of which YAML would silently drop or keep a part against the author's meaning. */
final class Slips {
    private static final String QUOTE_IT = "put the whole text in quotes";
    private static final Pattern TYPOGRAPHIC = Pattern.compile("[“”„][^“”]*[“”]|[‘’][^‘’]*’");

    private final Source source;
    private final Diagnostics diagnostics;

    /** The file by code points, as SnakeYAML counts them. */
    private final int[] characters;

    Slips(Source source, Diagnostics diagnostics) {
        this.source = source;
        this.diagnostics = diagnostics;
        characters = source.text().codePoints().toArray();
    }

    void check(ScalarNode scalar, Position position) {
        int start = scalar.getStartMark().getIndex();
        String text = scalar.getValue();
        if (at(start) == '!' && at(start + 1) != '!') {
            diagnostics.error(
                    position, "YAML takes a leading '!' for a tag, and drops it", QUOTE_IT + "; in SQL, write 'not'");
        } else if (!scalar.isPlain()) {
            return;
        } else if (scalar.getAnchor() != null
                && text.contains(" ")
                && !source.text().contains("*" + scalar.getAnchor())) {
            diagnostics.error(position, "YAML takes a leading '&' for an anchor, and drops it", QUOTE_IT);
        } else if (isCutAtHash(scalar)) {
            diagnostics.error(
                    position,
                    "YAML takes the '#' for the start of a comment",
                    QUOTE_IT + ", or a space after the '#' of a comment");
        } else if (!text.isEmpty()
                && text.charAt(0) > '~'
                && TYPOGRAPHIC.matcher(text).matches()) {
            diagnostics.error(position, "typographic quotes would become part of the text", "use \" or '");
        }
    }

    /** As in {@code {type: text, nullable}}, which gives the key a null. A lone word in braces is a placeholder. */
    boolean lacksColon(MappingNode map, NodeTuple entry) {
        return entry.getValueNode() instanceof ScalarNode value
                && value.isPlain()
                && value.getValue().isEmpty()
                && at(value.getStartMark().getIndex() - 1) != ':'
                && (map.getValue().size() > 1
                        || ((ScalarNode) entry.getKeyNode()).getValue().contains(":"));
    }

    /** As in {@code default: #fff} and {@code description: Order #1}. */
    private boolean isCutAtHash(ScalarNode scalar) {
        int end = scalar.getEndMark().getIndex();
        return at(end) == ' '
                && at(end + 1) == '#'
                && (scalar.getValue().isEmpty()
                        ? Character.isLetterOrDigit(at(end + 2))
                        : Character.isDigit(at(end + 2)));
    }

    private int at(int index) {
        return index < characters.length ? characters[index] : '\n';
    }
}
