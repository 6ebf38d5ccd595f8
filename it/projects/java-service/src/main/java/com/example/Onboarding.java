package com.example;

import com.example.data.PublishMode;
import com.example.data.PublishResult;
import com.example.data.trading.BookParams;
import com.example.data.trading.BookRow;
import com.example.data.trading.BookStaging;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;

/** Gives a party its books. */
final class Onboarding {
    private Onboarding() {}

    static PublishResult setBooks(Connection connection, UUID tenant, UUID party, List<BookRow> rows) throws SQLException {
        BookStaging books = new BookStaging(connection);
        UUID dataset = books.dataset("starter.books");
        books.stage(dataset, rows);
        BookParams params = new BookParams(party);
        if (!books.validate(dataset, tenant, params).passed()) {
            throw new IllegalArgumentException("invalid books");
        }
        return books.publish(dataset, tenant, PublishMode.REPLACE_ALL, params);
    }
}
