package dev.stagecraft.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.diagnostic.Refusal;
import dev.stagecraft.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Only the test tagged {@code sql} opens a connection. */
class ConnectionUrlTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            postgresql://h/one?dbname=two                   | h/two
            jdbc:postgresql://h/one?PGDBNAME=two            | h/two
            postgresql://h:5/d?host=other                   | other:5/d
            postgresql:///d?host=a,::1&port=6               | a:6,[::1]:6/d
            postgresql://a,b:7/d                            | a,b:7/d
            postgresql://a:5,b:5/d?port=6,7                 | a:6,b:7/d
            postgresql://h/a+b%2Fc                          | h/a%2Bb%2Fc
            jdbc:postgresql://h/a+b                         | h/a+b
            jdbc:postgresql:d                               | localhost/d
            """)
    void appliesHostPortAndDatabaseOptions(String url, String expected) {
        assertThat(ConnectionUrl.parse(url).jdbcUrl()).isEqualTo("jdbc:postgresql://" + expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            postgresql://u:p@h/d?user=v&password=a+b              | {password=a+b, user=v}
            jdbc:postgresql://h/d?password=a+b                    | {password=a b}
            postgresql://h/d?channel_binding=require              | {channelBinding=require}
            postgresql://h/d?sslnegotiation=DIRECT&keepalives=1   | {sslNegotiation=direct, tcpKeepAlive=true}
            postgresql://h/d?target_session_attrs=read-write      | {targetServerType=primary}
            postgresql://a,b/d?connect_timeout=5                  | {connectTimeout=5, loginTimeout=10}
            postgresql://h/d?fallback_application_name=f          | {ApplicationName=f}
            postgresql://h/d?application_name=a&fallback_application_name=f | {ApplicationName=a}
            postgresql://h/d?sslmode=require&sslrootcert=ca.pem   | {sslmode=verify-ca, sslrootcert=ca.pem}
            postgresql://h/d?sslrootcert=system                   | {sslfactory=org.postgresql.ssl.DefaultJavaSSLFactory, sslmode=verify-full}
            postgresql://h/d?client_encoding=UTF8&sslsni=1        | {}
            jdbc:postgresql://h/d?socketFactory=a.B&instance=x    | {instance=x, socketFactory=a.B}
            """)
    void translatesOptionsToDriverProperties(String url, String expected) {
        assertThat(new TreeMap<>(ConnectionUrl.parse(url).properties())).hasToString(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            postgresql:///d                                     | has no host
            postgresql:///d?host=/tmp/sockets                   | no Unix sockets
            postgresql://a,b/d?port=5,6,7                       | one port for all or one for each
            postgresql://h/d?dbname=                            | dbname is empty
            postgresql://h/d?hostaddr=127.0.0.1                 | libpq option hostaddr
            postgresql://h/d?sslcrl=revoked.pem&socketFactory=a | libpq option sslcrl
            postgresql://h/d?client_encoding=LATIN1             | libpq option client_encoding
            postgresql://h/d?sslrootcert=system&sslmode=require | needs sslmode=verify-full
            postgresql://h/d?target_session_attrs=writer        | expected one of: any
            postgresql://h/d?connect_timeout=soon               | number of seconds
            jdbc:postgresql://h/d?sslNegotiation=drect          | did you mean 'direct'?
            jdbc:postgresql://h/d?sslMode=require               | Did you mean sslmode?
            jdbc:postgresql://h/d?useSSL=true                   | the option useSSL
            jdbc:postgresql://h/d?password=top&s3cret           | the option after password
            """)
    void refusesAnOptionThatWouldNotTakeEffect(String url, String expected) {
        assertThatThrownBy(() -> ConnectionUrl.parse(url))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(expected)
                .hasMessageNotContaining("s3cret");
    }

    @Test
    void takesWhatTheUrlLacksFromItsService(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(directory.resolve("services"), "[erp]\nhost=h\nport=6\ndbname=one\nuser=u\n");
        System.setProperty("org.postgresql.pgservicefile", file.toString());
        try {
            ConnectionUrl url = ConnectionUrl.parse("postgresql:///two?service=erp");
            assertThat(url.jdbcUrl()).isEqualTo("jdbc:postgresql://h:6/two");
            assertThat(url.properties()).containsEntry("user", "u");
            assertThatThrownBy(() -> ConnectionUrl.parse("postgresql://h/d?service=crm"))
                    .hasMessageContaining("the service 'crm'");
        } finally {
            System.clearProperty("org.postgresql.pgservicefile");
        }
    }

    @Test
    @Tag("sql")
    void connectsWithTheMeaningOfLibpq() throws SQLException {
        try (TestDatabase database = TestDatabase.fresh()) {
            String url = database.url().replace("jdbc:", "");
            try (Session session = Session.open(new Address(url + "&dbname=postgres&application_name=a", null, null))) {
                assertThat(session.execute("select current_database(); show application_name"))
                        .containsExactly("postgres", "a");
            }
            // The test server has no TLS, and is a primary.
            assertThatThrownBy(() -> Session.open(new Address(url + "&channel_binding=require", null, null)))
                    .message()
                    .containsIgnoringCase("channel binding");
            assertThatThrownBy(() -> Session.open(new Address(url + "&target_session_attrs=standby", null, null)))
                    .hasMessageContaining("secondary");
        }
    }
}
