package dev.stagecraft.database;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;

/**
 * Where a database is, and who logs in. It prints without credentials, also those inside the URL.
 *
 * @param url a JDBC URL, or the {@code postgresql://user:password@host/database} form that psql takes
 * @param user overrides the URL's
 * @param password overrides the URL's
 */
public record Address(
        String url, @Nullable String user, @Nullable String password) {
    /** Opens a connection with the driver's defaults. */
    public Connection connect() throws SQLException {
        return connect(Map.of());
    }

    /** Opens a connection with the driver properties in {@code defaults}, unless the URL sets them. */
    Connection connect(Map<String, String> defaults) throws SQLException {
        ConnectionUrl parsed = ConnectionUrl.parse(url);
        // The driver logs and reports the URL that it is given, so the options go to it as properties.
        Properties properties = new Properties();
        properties.putAll(defaults);
        properties.putAll(parsed.properties());
        if (user != null) {
            properties.setProperty("user", user);
        }
        if (password != null) {
            properties.setProperty("password", password);
        }
        return requireNonNull(new Driver().connect(parsed.jdbcUrl(), properties));
    }

    /** Another database on the same server, for the same login. Its name must need no percent-encoding. */
    public Address sibling(String database) {
        return new Address(url.strip() + (url.contains("?") ? "&" : "?") + "dbname=" + database, user, password);
    }

    @Override
    public String toString() {
        return ConnectionUrl.parse(url).jdbcUrl();
    }
}
