package dev.stagecraft.expression;

/** What is wrong with a stretch of an expression, a query or a pattern. */
public final class Fault extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int offset;
    private final int length;
    private final String hint;

    public Fault(int offset, int length, String message, String hint) {
        super(message, null, false, false);
        this.offset = offset;
        this.length = length;
        this.hint = hint;
    }

    Fault(Token token, String message, String hint) {
        this(token.offset(), token.text().length(), message, hint);
    }

    public int offset() {
        return offset;
    }

    public int length() {
        return length;
    }

    public String message() {
        return String.valueOf(getMessage());
    }

    public String hint() {
        return hint;
    }
}
