package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.example.data.ScenarioDatabase;
import com.example.data.trading.BookRow;
import java.math.BigDecimal;
import java.sql.Connection;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class OnboardingTest {
    @Test
    void booksAreReplaced() throws Exception {
        UUID tenant = UUID.randomUUID();
        UUID party = UUID.randomUUID();
        BookRow rates = new BookRow("Rates", null, BigDecimal.TEN);
        BookRow credit = new BookRow("Credit", "USD", BigDecimal.ONE);
        try (Connection connection = ScenarioDatabase.connect()) {
            assertEquals(2, Onboarding.setBooks(connection, tenant, party, List.of(rates, credit)).inserted());
            assertEquals("deleted 1, skipped 1", Onboarding.setBooks(connection, tenant, party, List.of(rates)).toString());
            List<BookRow> invalid = List.of(new BookRow("Rates", null, BigDecimal.ONE.negate()));
            assertThrows(IllegalArgumentException.class, () -> Onboarding.setBooks(connection, tenant, party, invalid));
        }
    }
}
