package dev.stagecraft.diagnostic;

/** A failure that the user can mend. Its message is the whole report: goals print it with no stack trace. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public Refusal(String message) {
        super(message, null, false, false);
    }
}
