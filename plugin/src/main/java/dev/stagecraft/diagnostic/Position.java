package dev.stagecraft.diagnostic;

/** A stretch of one line. Lines and columns count from 1. */
public record Position(Source source, int line, int column, int length) {
    private static final int CONTEXT = 100;

    /** A part of this stretch, such as one word of an expression. */
    public Position part(int offset, int partLength) {
        return new Position(source, line, column + offset, partLength);
    }

    /** The line, and below it this stretch underlined. Empty when the file has no such line. */
    String excerpt() {
        return source.text()
                .lines()
                .skip(line - 1L)
                .findFirst()
                .map(this::underline)
                .orElse("");
    }

    private String underline(String text) {
        int start = Math.min(column - 1, text.length());
        int from = Math.max(0, start - CONTEXT);
        int to = Math.min(text.length(), start + CONTEXT);
        return "    " + text.substring(from, to).replace('\t', ' ') + "\n    " + " ".repeat(start - from)
                + "^".repeat(Math.max(1, Math.min(length, to - start))) + "\n";
    }

    @Override
    public String toString() {
        return source.name() + ":" + line + ":" + column;
    }
}
