package dev.stagecraft.output;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Lets a run hold all of its files at once, which in a large project are hundreds of megabytes. Deflating takes time, so
 * it starts only when the files fill their share of the heap. Thread-safe.
 */
public final class Packer {
    private final AtomicLong room;

    public Packer() {
        this(Runtime.getRuntime().maxMemory() / 16);
    }

    Packer(long room) {
        this.room = new AtomicLong(room);
    }

    /** An equal file, to be kept in place of this one. */
    public GeneratedFile pack(GeneratedFile file) {
        return room.addAndGet(-file.content().length()) >= 0
                ? file
                : file.withContent(file.content().deflate());
    }
}
