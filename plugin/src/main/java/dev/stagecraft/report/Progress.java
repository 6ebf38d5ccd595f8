package dev.stagecraft.report;

import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Says at intervals that long work is still going on. Short work prints nothing. */
public final class Progress implements AutoCloseable {
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();

    public Progress(Duration interval, Supplier<String> state, Consumer<String> log) {
        long start = System.nanoTime();
        var _ = timer.scheduleAtFixedRate(
                () -> log.accept(state.get() + " ("
                        + Duration.ofNanos(System.nanoTime() - start).toSeconds() + " s)"),
                interval.toMillis(),
                interval.toMillis(),
                TimeUnit.MILLISECONDS);
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }
}
