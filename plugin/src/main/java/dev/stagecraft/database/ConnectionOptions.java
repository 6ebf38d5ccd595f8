package dev.stagecraft.database;

import static java.util.Map.entry;

import dev.stagecraft.diagnostic.Refusal;
import dev.stagecraft.diagnostic.Spelling;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.postgresql.PGProperty;
import org.postgresql.ssl.DefaultJavaSSLFactory;

/**
 * Translates a URL's options into driver properties. The driver ignores unknown names and some unknown values, so each
 * option here either takes effect or is refused.
 */
final class ConnectionOptions {
    /** The libpq options that the driver has under another name. */
    private static final Map<String, PGProperty> RENAMED = Map.ofEntries(
            entry("application_name", PGProperty.APPLICATION_NAME),
            entry("channel_binding", PGProperty.CHANNEL_BINDING),
            entry("connect_timeout", PGProperty.CONNECT_TIMEOUT),
            entry("gssencmode", PGProperty.GSS_ENC_MODE),
            entry("keepalives", PGProperty.TCP_KEEP_ALIVE),
            entry("krbsrvname", PGProperty.KERBEROS_SERVER_NAME),
            entry("load_balance_hosts", PGProperty.LOAD_BALANCE_HOSTS),
            entry("require_auth", PGProperty.REQUIRE_AUTH),
            entry("sslnegotiation", PGProperty.SSL_NEGOTIATION),
            entry("target_session_attrs", PGProperty.TARGET_SERVER_TYPE));

    /** The driver's value for each libpq value, where they differ. */
    private static final Map<String, Map<String, String>> RENAMED_VALUES = Map.of(
            "keepalives", Map.of("0", "false", "1", "true"),
            "load_balance_hosts", Map.of("disable", "false", "random", "true"),
            "target_session_attrs",
                    Map.of(
                            "any", "any",
                            "read-write", "primary",
                            "primary", "primary",
                            "read-only", "secondary",
                            "standby", "secondary",
                            "prefer-standby", "preferSecondary"));

    /** The libpq settings that describe what the driver always does. */
    private static final String IMPLIED =
            "(?i)client_encoding=(utf-?8|auto)|(sslcompression|gssdelegation)=0|sslsni=1|sslcertmode=allow";

    /** The libpq options that the driver lacks. */
    private static final Set<String> UNSUPPORTED = Set.of("""
            client_encoding gssdelegation hostaddr keepalives_count keepalives_idle keepalives_interval
            max_protocol_version min_protocol_version oauth_client_id oauth_client_secret oauth_issuer oauth_scope
            passfile replication requirepeer requiressl scram_client_key scram_server_key servicefile
            ssl_max_protocol_version ssl_min_protocol_version sslcertmode sslcompression sslcrl sslcrldir sslkeylogfile
            sslsni tcp_user_timeout""".split("\\s+"));

    /** The properties that name a class, which may read options of its own. */
    private static final List<PGProperty> PLUGINS = List.of(
            PGProperty.AUTHENTICATION_PLUGIN_CLASS_NAME,
            PGProperty.SOCKET_FACTORY,
            PGProperty.SSL_FACTORY,
            PGProperty.SSL_HOSTNAME_VERIFIER);

    private static final String FALLBACK_NAME = "fallback_application_name";

    private ConnectionOptions() {}

    /**
     * Returns the driver properties for {@code options}, which must be in the order of the URL.
     *
     * @param isLibpq whether the URL is a libpq URI, and not a JDBC URL
     */
    static Map<String, String> toDriverProperties(Map<String, String> options, boolean isLibpq, int hostCount) {
        boolean hasPlugin = PLUGINS.stream().map(PGProperty::getName).anyMatch(options::containsKey);
        Map<String, String> properties = new HashMap<>();
        String previousName = "";
        for (Map.Entry<String, String> option : options.entrySet()) {
            String name = option.getKey();
            String value = option.getValue();
            PGProperty property = RENAMED.containsKey(name) ? RENAMED.get(name) : PGProperty.forName(name);
            if (UNSUPPORTED.contains(name)) {
                if (!(name + "=" + value).matches(IMPLIED)) {
                    throw new Refusal("stagecraft.url: the JDBC driver does not support the libpq option " + name
                            + ". Remove it.");
                }
            } else if (property != null) {
                properties.put(property.getName(), translateValue(name, value, property));
            } else if (name.equals(FALLBACK_NAME)) {
                properties.putIfAbsent(PGProperty.APPLICATION_NAME.getName(), value);
            } else if (hasPlugin) {
                properties.put(name, value);
            } else {
                throw createUnknownOptionError(name, previousName);
            }
            previousName = name;
        }
        // libpq's timeout covers the login on each host. The driver's connectTimeout covers only the TCP handshake.
        String timeout = options.get("connect_timeout");
        if (timeout != null) {
            properties.putIfAbsent(
                    PGProperty.LOGIN_TIMEOUT.getName(), Long.toString(Long.parseLong(timeout) * hostCount));
        }
        applyRootCertificate(properties, isLibpq);
        return properties;
    }

    private static String translateValue(String name, String value, PGProperty property) {
        Map<String, String> renamed = RENAMED_VALUES.get(name);
        String[] choices = property.getChoices();
        if (renamed != null) {
            return renamed.getOrDefault(findChoice(name, value, renamed.keySet()), value);
        } else if (name.equals("connect_timeout") && !value.matches("\\d{1,6}")) {
            throw new Refusal("stagecraft.url: connect_timeout is '" + value + "'. Give a number of seconds.");
        }
        // requireAuth is a list, which the driver checks.
        return choices == null || property == PGProperty.REQUIRE_AUTH
                ? value
                : findChoice(name, value, List.of(choices));
    }

    private static String findChoice(String name, String value, Collection<String> choices) {
        return choices.stream()
                .filter(value::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> new Refusal("stagecraft.url: " + name + " is '" + value + "': "
                        + Spelling.hint(value, new TreeSet<>(choices))));
    }

    /** In libpq, {@code sslrootcert} makes {@code sslmode=require} verify the server, and may name the system's roots. */
    private static void applyRootCertificate(Map<String, String> properties, boolean isLibpq) {
        if (properties.remove("sslrootcert", "system")) {
            if (!properties.getOrDefault("sslmode", "verify-full").equals("verify-full")) {
                throw new Refusal("stagecraft.url: sslrootcert=system needs sslmode=verify-full.");
            }
            properties.put("sslmode", "verify-full");
            properties.put("sslfactory", DefaultJavaSSLFactory.class.getName());
        } else if (isLibpq && properties.containsKey("sslrootcert")) {
            properties.replace("sslmode", "require", "verify-ca");
        }
    }

    private static Refusal createUnknownOptionError(String name, String previousName) {
        List<String> knownNames = Stream.concat(
                        Stream.of(PGProperty.values()).map(PGProperty::getName),
                        Stream.concat(RENAMED.keySet().stream(), Stream.of("host", "port", "dbname")))
                .sorted()
                .toList();
        // An unencoded ampersand turns the rest of a password into the name of an option.
        String subject = previousName.endsWith("password") ? "the option after " + previousName : "the option " + name;
        return new Refusal("stagecraft.url: neither libpq nor the JDBC driver has " + subject + ". "
                + Spelling.nearest(name, knownNames)
                        .map(nearest -> "Did you mean " + nearest + "?")
                        .orElse("Remove it, or write an ampersand in a value as %26."));
    }
}
