package dev.stagecraft.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ConsoleTest {
    @Test
    void aTableAlignsNumbersToTheRightAndKeepsEachRowOnOneLine() {
        Table table = new Table("name", "rows", "note");
        assertThat(table.lines()).isEmpty();
        table.row("a\n\u001b[0m", 1_200_000L, null);
        table.row("b", 7L, "x");

        assertThat(table.lines())
                .containsExactly("  name         rows  note", "  a  [0m  1,200,000", "  b               7  x");
    }

    @Test
    void longWorkReportsItsState() throws Exception {
        CompletableFuture<String> line = new CompletableFuture<>();
        try (Progress progress = new Progress(Duration.ofMillis(10), () -> "Still loading", line::complete)) {
            assertThat(line.get(30, TimeUnit.SECONDS)).matches("Still loading \\(\\d+ s\\)");
        }
    }
}
