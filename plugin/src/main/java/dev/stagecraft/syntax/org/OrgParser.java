package dev.stagecraft.syntax.org;

import dev.stagecraft.diagnostic.Diagnostics;
import dev.stagecraft.diagnostic.Source;
import dev.stagecraft.syntax.Node.Scalar;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads headings, drawers, keywords and tables in one pass. Any text is an org file, so it refuses none. */
final class OrgParser {
    private static final Pattern HEADING = line("(\\*++)[ \\t]++(.*)");
    private static final Pattern TAGS = Pattern.compile("[ \\t]:[\\w@#%:]++(?<=:)$");
    private static final Pattern KEYWORD = line("\\s*+#\\+([^\\s:]++):(.*)");
    private static final Pattern PROPERTY = line("\\s*+:([^\\s:]++):(.*)");
    private static final Pattern BLOCK = line("\\s*+#\\+(begin|end)_(\\S++).*");
    private static final Pattern ESCAPED_BAR = Pattern.compile("\\\\vert(\\{}|\\b)");
    private static final Pattern CELL_START = Pattern.compile("\\|(?=[^\\n])");
    private static final int MAX_LINES = 500_000;
    private static final int MAX_CELLS = 500_000;

    private final Source source;
    private final List<String> written;

    /** The lines with plain spaces for no-break ones, which text pasted from a web page has. */
    private final List<String> lines;

    private final Map<String, Scalar> keywords = new HashMap<>();
    private final Deque<Open> outline = new ArrayDeque<>();

    private OrgParser(Source source) {
        this.source = source;
        this.written = source.text().lines().toList();
        this.lines = written.stream().map(line -> line.replace('\u00A0', ' ')).toList();
    }

    /** Returns whether the file is small enough to parse in a 256 MB heap, and reports an error if it is not. */
    static boolean checkSize(Source source, Diagnostics diagnostics) {
        boolean isWithinLimits = source.text().lines().count() <= MAX_LINES
                && CELL_START.matcher(source.text()).results().count() <= MAX_CELLS;
        if (!isWithinLimits) {
            diagnostics.stop(
                    source.at(1, 1, 0),
                    "the file has more than %s lines or %s table cells".formatted(MAX_LINES, MAX_CELLS),
                    "split it, or move it out of the models directory");
        }
        return isWithinLimits;
    }

    static OrgFile parse(Source source) {
        return new OrgParser(source).file();
    }

    private static Pattern line(String pattern) {
        return Pattern.compile(pattern, Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
    }

    private OrgFile file() {
        Map<Integer, Integer> blockEnds = blockEnds();
        outline.push(new Open(0, Nodes.text("", source.at(1, 1, 0))));
        for (int at = 0; at < lines.size(); at = blockEnds.getOrDefault(at, at) + 1) {
            read(at, outline.element());
        }
        closeDownTo(1);
        return new OrgFile(source, keywords, outline.pop().section());
    }

    /** The last line of each block, by its first. A block that nobody closed is none, so it hides no heading. */
    private Map<Integer, Integer> blockEnds() {
        Map<String, Integer> begun = new HashMap<>();
        Map<Integer, Integer> ends = new HashMap<>();
        for (int at = 0; at < lines.size(); at++) {
            Matcher block = BLOCK.matcher(lines.get(at));
            if (block.matches()) {
                String kind = lower(block.group(2));
                Integer begin = block.group(1).equalsIgnoreCase("begin") ? begun.put(kind, at) : begun.remove(kind);
                if (begin != null && block.group(1).equalsIgnoreCase("end")) {
                    ends.put(begin, at);
                }
            }
        }
        return ends;
    }

    private void read(int at, Open open) {
        String line = lines.get(at);
        String bare = line.strip();
        Matcher heading = HEADING.matcher(line);
        Matcher property = PROPERTY.matcher(line);
        Matcher keyword = KEYWORD.matcher(line);
        boolean prose = false;
        if (heading.matches()) {
            Matcher tags = TAGS.matcher(line.stripTrailing());
            int end = tags.find() ? Math.max(heading.start(2), tags.start()) : line.length();
            closeDownTo(heading.end(1));
            outline.push(new Open(heading.end(1), text(at, heading.start(2), end)));
        } else if (bare.equalsIgnoreCase(":PROPERTIES:") || bare.equalsIgnoreCase(":END:")) {
            open.inDrawer = bare.equalsIgnoreCase(":PROPERTIES:");
        } else if (property.matches()) {
            if (open.inDrawer) {
                put(open.properties, property, at);
            }
        } else if (keyword.matches()) {
            if (open.level == 0) {
                put(keywords, keyword, at);
            }
        } else if (bare.startsWith("|")) {
            row(at, open);
        } else {
            prose = !bare.isEmpty() && !bare.startsWith("#");
        }
        open.inTable &= bare.startsWith("|");
        open.paragraphEnded |= !prose && !open.paragraph.isEmpty();
        if (prose && !open.paragraphEnded) {
            open.paragraph.add(bare);
        }
    }

    private void put(Map<String, Scalar> values, Matcher pair, int at) {
        if (!pair.group(2).isBlank()) {
            values.put(lower(pair.group(1)), text(at, pair.start(2), pair.end(2)));
        }
    }

    private void row(int at, Open open) {
        if (lines.get(at).strip().startsWith("|-")) {
            return;
        }
        if (!open.inTable) {
            open.inTable = true;
            List<Scalar> header = cells(at, Integer.MAX_VALUE);
            open.tables.add(new Section.Table(
                    header.stream().map(cell -> lower(cell.text())).toList(),
                    new ArrayList<>(),
                    header.get(0).position()));
            return;
        }
        Section.Table table = open.tables.get(open.tables.size() - 1);
        List<Scalar> cells = cells(at, table.header().size());
        Map<String, Scalar> row = new HashMap<>();
        for (int i = 0; i < cells.size(); i++) {
            if (!cells.get(i).text().isEmpty()) {
                row.put(table.header().get(i), cells.get(i));
            }
        }
        table.rows().add(row);
    }

    /** The last of {@code most} cells takes the rest of the line, so that SQL's {@code ||} does not cut it. */
    private List<Scalar> cells(int at, int most) {
        String line = lines.get(at).stripTrailing();
        int from = line.indexOf('|') + 1;
        int end = line.length();
        while (end > from && (line.charAt(end - 1) == '|' || line.charAt(end - 1) == ' ')) {
            end--;
        }
        List<Scalar> cells = new ArrayList<>();
        while (from <= end) {
            int bar = line.indexOf('|', from);
            int to = bar < 0 || bar > end || cells.size() + 1 == most ? end : bar;
            Scalar cell = text(at, from, to);
            cells.add(Nodes.text(ESCAPED_BAR.matcher(cell.text()).replaceAll("|"), cell.position()));
            from = to + 1;
        }
        return cells;
    }

    private Scalar text(int at, int from, int to) {
        String padded = lines.get(at).substring(from, to);
        int length = padded.strip().length();
        int start = from + padded.indexOf(padded.strip());
        return Nodes.text(written.get(at).substring(start, start + length), source.at(at + 1, start + 1, length));
    }

    private void closeDownTo(int level) {
        while (outline.element().level >= level) {
            Section closed = outline.pop().section();
            outline.element().children.add(closed);
        }
    }

    private static String lower(String text) {
        return text.toLowerCase(Locale.ROOT);
    }

    /** A section whose end has not come yet. */
    private static final class Open {
        final int level;
        final Scalar title;
        final Map<String, Scalar> properties = new HashMap<>();
        final List<String> paragraph = new ArrayList<>();
        final List<Section.Table> tables = new ArrayList<>();
        final List<Section> children = new ArrayList<>();
        boolean inDrawer;
        boolean inTable;
        boolean paragraphEnded;

        Open(int level, Scalar title) {
            this.level = level;
            this.title = title;
        }

        Section section() {
            return new Section(title, properties, String.join(" ", paragraph), tables, children);
        }
    }
}
