package dev.stagecraft.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.database.Address;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** A database of one test's own. Its methods share one connection, so a transaction can span several calls. */
public final class TestDatabase implements AutoCloseable {
    /** An error from the server. The message holds its detail and hint too. */
    public static final class Failure extends RuntimeException {
        private static final long serialVersionUID = 1L;

        private final String sqlState;

        Failure(SQLException cause) {
            super(cause.getMessage(), cause);
            sqlState = cause.getSQLState();
        }

        public String sqlState() {
            return sqlState;
        }
    }

    private final Address address;
    private final Runnable drop;
    private final Connection connection;

    TestDatabase(Address address, Runnable drop) {
        this.address = address;
        this.drop = drop;
        connection = connect();
    }

    /** A new, empty database on the shared server. */
    public static TestDatabase fresh() {
        return TestServer.shared().fresh();
    }

    /** A further connection, which the caller closes. */
    public Connection connect() {
        try {
            Connection opened = address.connect();
            try (Statement statement = opened.createStatement()) {
                statement.execute("set time zone 'UTC'");
            }
            return opened;
        } catch (SQLException e) {
            throw new Failure(e);
        }
    }

    public Address address() {
        return address;
    }

    /** The JDBC URL, with credentials. Without its {@code jdbc:}, psql takes it too. */
    public String url() {
        return address.url() + "?user=" + address.user() + "&password=" + address.password();
    }

    /** Runs a script of any number of statements. */
    public void execute(String sql) {
        try (Statement statement = statement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new Failure(e);
        }
    }

    /** Each row's columns as text, joined by {@code |}. */
    public List<String> rows(String sql) {
        try (Statement statement = statement();
                ResultSet result = statement.executeQuery(sql)) {
            List<String> rows = new ArrayList<>();
            while (result.next()) {
                List<String> cells = new ArrayList<>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    cells.add(String.valueOf(result.getString(i)));
                }
                rows.add(String.join("|", cells));
            }
            return rows;
        } catch (SQLException e) {
            throw new Failure(e);
        }
    }

    /** The only row of a query. */
    public String value(String sql) {
        List<String> rows = rows(sql);
        assertThat(rows).as(sql).hasSize(1);
        return rows.get(0);
    }

    private Statement statement() throws SQLException {
        Statement statement = connection.createStatement();
        statement.setEscapeProcessing(false);
        return statement;
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw new Failure(e);
        }
        drop.run();
    }
}
