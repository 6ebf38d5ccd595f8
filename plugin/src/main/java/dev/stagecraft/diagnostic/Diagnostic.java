package dev.stagecraft.diagnostic;

/** What is wrong, where, and how to mend it. */
public record Diagnostic(boolean error, Position position, String message, String hint) {
    @Override
    public String toString() {
        return position + ": " + message + "\n" + position.excerpt() + "    hint: " + hint.replace("\n", "\n    ");
    }
}
