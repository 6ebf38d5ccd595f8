package dev.stagecraft.bench;

import dev.stagecraft.testing.TestDatabase;
import dev.stagecraft.testing.TestServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Locale;

/**
 * Times pieces of work in turn, and reports the ratio of their medians. The classes named {@code *Bench} use it;
 * they check results, and never fail on time.
 */
final class Bench {
    /** How often each side runs. */
    static final int RUNS = Integer.getInteger("bench.runs", 5);

    private static TestServer server;

    /** Work to time, and what must be done before each run of it. */
    record Side(Runnable prepare, Runnable work) {
        static Side of(Runnable work) {
            return new Side(() -> {}, work);
        }

        double seconds() {
            prepare.run();
            long start = System.nanoTime();
            work.run();
            return (System.nanoTime() - start) / 1e9;
        }
    }

    private Bench() {}

    /** A fresh database on a server with PostgreSQL's default settings. */
    static synchronized TestDatabase database() {
        if (server == null) {
            server = new TestServer("stagecraft.allow_truncate = on");
            Runtime.getRuntime().addShutdownHook(new Thread(server::close));
        }
        return server.fresh();
    }

    /** Reports how many times as long the work takes as the other. */
    static void timesAsLong(String row, Side work, Side other) {
        compare(row, work, other, false);
    }

    /** Reports how many times faster the work is than the other. */
    static void timesFaster(String row, Side work, Side other) {
        compare(row, work, other, true);
    }

    /** The median seconds of each side. The sides take turns, so that a slow minute falls on them all. */
    static double[] medians(Side... sides) {
        double[][] seconds = new double[sides.length][RUNS];
        for (int run = 0; run < RUNS; run++) {
            for (int side = 0; side < sides.length; side++) {
                seconds[side][run] = sides[side].seconds();
            }
        }
        return Arrays.stream(seconds).mapToDouble(Bench::median).toArray();
    }

    private static void compare(String row, Side work, Side other, boolean faster) {
        double[] seconds = medians(work, other);
        double ratio = seconds[0] / seconds[1];
        report(String.format(
                Locale.ROOT,
                "| %s | %.3f s | %.3f s | %.2fx %s |",
                row,
                seconds[0],
                seconds[1],
                faster ? 1 / ratio : ratio,
                faster ? "faster" : "the time"));
    }

    /** Prints a row of the table, and adds it to target/benchmark.md. */
    static void report(String line) {
        System.out.println(line);
        try {
            Files.writeString(
                    Path.of("target/benchmark.md"), line + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A file of the workload. */
    static String resource(String name) {
        try (InputStream in = Bench.class.getResourceAsStream("/bench/" + name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Runs a program, and gives all that it printed. */
    static String output(ProcessBuilder program) {
        try (InputStream in = program.redirectErrorStream(true).start().getInputStream()) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static double median(double[] seconds) {
        return Arrays.stream(seconds).sorted().toArray()[seconds.length / 2];
    }
}
