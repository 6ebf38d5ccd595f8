package dev.stagecraft.csv;

/** Why a cell cannot be read. The message follows the cell's text in a sentence. */
final class BadCell extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private static final int MOST_SHOWN = 80;

    final String hint;

    BadCell(String problem, String hint) {
        super(problem, null, false, false);
        this.hint = hint;
    }

    /** A cell's text for a message: short, and on one line. */
    static String quote(String text) {
        String start = text.length() > MOST_SHOWN ? text.substring(0, MOST_SHOWN) + "..." : text;
        return "'" + start.replace("\n", "\\n").replaceAll("\\p{Cc}", "?") + "'";
    }
}
