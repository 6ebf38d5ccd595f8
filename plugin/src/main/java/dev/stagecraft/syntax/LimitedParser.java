package dev.stagecraft.syntax;

import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;

/** A YAML parser that enforces size limits while it reads, before the composer builds a tree that exhausts the heap. */
final class LimitedParser extends ParserImpl {
    /** A build with a file of this many nodes fits a 256 MB heap. */
    static final int MAX_NODES = 250_000;

    /** SnakeYAML copies its whole lookahead on each refill, so its time is quadratic in the length of a word. */
    private static final int MAX_LOOKAHEAD = 1_000_000;

    private int nodeCount;

    /** A size limit is exceeded at a position. */
    static final class LimitException extends RuntimeException {
        private static final long serialVersionUID = 1L;

        final Mark mark;
        final String hint;

        private LimitException(Mark mark, String message, String hint) {
            super(message);
            this.mark = mark;
            this.hint = hint;
        }
    }

    private static final class LimitedReader extends StreamReader {
        LimitedReader(String text) {
            super(text);
        }

        @Override
        public int peek(int index) {
            if (index > MAX_LOOKAHEAD) {
                throw new LimitException(
                        getMark(),
                        "a word, or a line of a comment or block scalar, has more than " + MAX_LOOKAHEAD
                                + " characters",
                        "shorten it");
            }
            return super.peek(index);
        }
    }

    LimitedParser(String text, LoaderOptions options) {
        super(new LimitedReader(text), options);
    }

    @Override
    public Event getEvent() {
        Event event = super.getEvent();
        if (event instanceof NodeEvent) {
            checkNodeCount(++nodeCount, event.getStartMark());
        }
        return event;
    }

    static void checkNodeCount(int nodeCount, Mark mark) {
        if (nodeCount > MAX_NODES) {
            throw new LimitException(
                    mark,
                    "the file has more than " + MAX_NODES + " values once aliases are expanded",
                    "split the file, or publish a long list as an entity and use a 'references' rule");
        }
    }
}
