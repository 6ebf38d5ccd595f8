package dev.stagecraft.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.diagnostic.Refusal;
import dev.stagecraft.testing.TestDatabase;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AddressTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:postgresql://127.0.0.1:5/d?user=u&password=s3cret",
                "jdbc:postgresql://127.0.0.1:5/d?sslpassword=s3cret&ssl",
                "postgres://u:s3cret@127.0.0.1:5/d"
            })
    void printsNoCredentials(String url) {
        assertThat(new Address(url, "u", "s3cret")).hasToString("jdbc:postgresql://127.0.0.1:5/d");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:postgresql://127.0.0.1/d;password=s3cret",
                "jdbc:postgresql://127.0.0.1/a/b?password=s3cret",
                "postgresql://u:s3cret/@127.0.0.1/d",
                "jdbc:mysql://127.0.0.1/d?password=s3cret"
            })
    void refusesAMalformedUrlWithoutShowingIt(String url) {
        assertThatThrownBy(() -> new Address(url, null, null).toString())
                .isInstanceOf(Refusal.class)
                .hasMessageNotContaining("s3cret");
    }

    @Test
    @Tag("sql")
    void logsInWithCredentialsFromEitherFormOfUrl() throws SQLException {
        try (TestDatabase database = TestDatabase.fresh()) {
            String psql = database.address()
                    .url()
                    .replace(
                            "jdbc:postgresql://",
                            "postgresql://postgres:" + database.address().password() + "@");
            for (String url : List.of(database.url(), psql)) {
                try (Session session = Session.open(new Address(url, null, null).sibling("postgres"))) {
                    assertThat(session.execute("select current_database()")).containsExactly("postgres");
                }
            }
            assertThatThrownBy(() ->
                            Session.open(new Address(database.address().url() + "?password=s3cret", "postgres", null)))
                    .hasMessageContaining("password authentication failed")
                    .hasMessageNotContaining("s3cret");
            assertThatThrownBy(() ->
                            Session.open(new Address(database.address().url() + "?password=%s3cret", "postgres", null)))
                    .hasMessageContaining("percent-encoded")
                    .hasMessageNotContaining("s3cret");
        }
    }
}
