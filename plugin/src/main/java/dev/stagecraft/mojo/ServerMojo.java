package dev.stagecraft.mojo;

import dev.stagecraft.database.Address;
import dev.stagecraft.diagnostic.Refusal;
import dev.stagecraft.diagnostic.Spelling;
import java.util.List;
import java.util.Optional;
import javax.inject.Inject;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.settings.Server;
import org.apache.maven.settings.building.SettingsProblem;
import org.apache.maven.settings.crypto.DefaultSettingsDecryptionRequest;
import org.apache.maven.settings.crypto.SettingsDecrypter;
import org.apache.maven.settings.crypto.SettingsDecryptionResult;
import org.jspecify.annotations.Nullable;

/** A goal that logs in to a PostgreSQL server. */
abstract class ServerMojo extends StagecraftMojo {
    /**
     * The database's JDBC URL, such as {@code jdbc:postgresql://localhost/acme}. Without it, the goal uses an embedded
     * PostgreSQL that is kept under {@code target/}.
     */
    @Parameter(property = "stagecraft.url")
    private @Nullable String url;

    /** The id of a server in {@code settings.xml} that holds the user name and the password, which may be encrypted. */
    @Parameter(property = "stagecraft.server")
    private @Nullable String server;

    /** The user name. It overrides that of {@code server}. */
    @Parameter(property = "stagecraft.user")
    private @Nullable String user;

    /** The password. Prefer {@code server}: Maven's debug output shows every parameter. */
    @Parameter(property = "stagecraft.password")
    private @Nullable String password;

    @Inject
    private SettingsDecrypter decrypter;

    /** The user's database; empty for the embedded one. */
    final Optional<Address> address() {
        if (url == null || url.isBlank()) {
            // What was meant for a real database must not seem to succeed on the embedded one.
            if (server != null || user != null || password != null) {
                throw new Refusal(
                        "stagecraft.url is empty. Set it, or else leave out url, server, user and password to use the embedded database.");
            }
            return Optional.empty();
        }
        Server login = server == null ? new Server() : login(server);
        return Optional.of(new Address(
                url, user == null ? login.getUsername() : user, password == null ? login.getPassword() : password));
    }

    private Server login(String id) {
        Server login = session.getSettings().getServer(id);
        if (login == null) {
            List<String> ids = session.getSettings().getServers().stream()
                    .map(Server::getId)
                    .toList();
            throw new Refusal("settings.xml has no server '" + id + "': " + Spelling.hint(id, ids));
        }
        SettingsDecryptionResult decrypted = decrypter.decrypt(new DefaultSettingsDecryptionRequest(login));
        if (decrypted.getProblems().stream()
                .anyMatch(problem -> problem.getSeverity() != SettingsProblem.Severity.WARNING)) {
            throw new Refusal(
                    "The password of the server '" + id + "' cannot be decrypted. Check Maven's master password.");
        }
        return decrypted.getServer();
    }
}
