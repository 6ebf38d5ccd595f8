package dev.stagecraft.database;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.stagecraft.diagnostic.Refusal;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.SequencedMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.postgresql.jdbcurlresolver.PgServiceConfParser;
import org.postgresql.util.PGPropertyUtil;

/**
 * A JDBC URL or a libpq URI, as the arguments of the driver.
 *
 * @param jdbcUrl the hosts, the ports and the database, with no credential or option
 * @param properties the credentials and the options, under the driver's names
 */
record ConnectionUrl(String jdbcUrl, Map<String, String> properties) {
    private static final String ENDPOINT = "(?<host>[\\w.-]++|\\[[\\w:.%]++])(?::(?<port>\\d{1,5}))?";
    private static final Pattern URL = Pattern.compile("(?<jdbc>jdbc:)?postgres(?:ql)?:"
            + "(?://(?:(?<user>[^:@/?]++)(?::(?<password>[^@/?]*+))?@)?(?<endpoints>(?:" + ENDPOINT
            + ",?)*+)(?:/|(?=\\?|$)))?(?<dbname>[^?/@:;&=]*+)(?:\\?(?<options>(?:\\w++(?:=[^&]*+)?&?)*+))?");
    private static final Pattern OPTION = Pattern.compile("(\\w+)=?([^&]*)");

    static ConnectionUrl parse(String url) {
        Matcher parts = URL.matcher(url.strip());
        if (!parts.matches()) {
            throw createSyntaxError();
        }
        boolean isLibpq = parts.group("jdbc") == null;
        Map<String, String> options = parseOptions(parts, isLibpq);
        applyService(options);
        if (isLibpq && !options.containsKey("host")) {
            throw new Refusal("stagecraft.url has no host, which for libpq means a Unix socket or PGHOST."
                    + " Name a TCP host, such as localhost.");
        }
        String endpoints = formatEndpoints(
                requireNonNullElse(options.remove("host"), "localhost"),
                requireNonNullElse(options.remove("port"), ""));
        String database = URLEncoder.encode(requireNonNullElse(options.remove("dbname"), ""), UTF_8);
        return new ConnectionUrl(
                "jdbc:postgresql://" + endpoints + "/" + database,
                ConnectionOptions.toDriverProperties(options, isLibpq, endpoints.split(",", -1).length));
    }

    /** Every part of the URL under its libpq keyword. As in libpq and the driver, the last value of a name wins. */
    private static Map<String, String> parseOptions(Matcher parts, boolean isLibpq) {
        SequencedMap<String, String> options = new LinkedHashMap<>();
        for (String name : List.of("user", "password", "dbname")) {
            String value = requireNonNullElse(parts.group(name), "");
            if (!value.isEmpty()) {
                options.put(name, decodeValue(value, isLibpq || !name.equals("dbname")));
            }
        }
        List<MatchResult> endpoints = Pattern.compile(ENDPOINT)
                .matcher(requireNonNullElse(parts.group("endpoints"), ""))
                .results()
                .toList();
        for (String name : List.of("host", "port")) {
            String values = endpoints.stream()
                    .map(endpoint -> requireNonNullElse(endpoint.group(name), ""))
                    .collect(joining(","));
            if (!values.isEmpty()) {
                options.put(name, values);
            }
        }
        OPTION.matcher(requireNonNullElse(parts.group("options"), "")).results().forEach(option -> {
            String name = PGPropertyUtil.translatePGPropertyToPGService(option.group(1));
            if (option.group(2).isEmpty() && List.of("host", "port", "dbname").contains(name)) {
                throw new Refusal("stagecraft.url: the option " + name + " is empty. Give it a value, or remove it.");
            }
            options.putLast(name, decodeValue(option.group(2), isLibpq));
        });
        return options;
    }

    /** Replaces the option {@code service} by those of its settings that the URL lacks. */
    private static void applyService(Map<String, String> options) {
        String service = options.remove("service");
        if (service == null) {
            return;
        }
        Properties settings = PgServiceConfParser.getServiceProperties(service);
        if (settings == null) {
            throw new Refusal("stagecraft.url: the service '" + service + "' is not in pg_service.conf, or has an"
                    + " option that the JDBC driver lacks. Correct the service, or put its options into the URL.");
        }
        for (String name : settings.stringPropertyNames()) {
            options.putIfAbsent(PGPropertyUtil.translatePGPropertyToPGService(name), settings.getProperty(name));
        }
    }

    /** Pairs two comma-separated lists. A single port applies to every host. */
    private static String formatEndpoints(String hostList, String portList) {
        String[] hosts = hostList.split(",", -1);
        String[] ports = portList.split(",", -1);
        List<String> endpoints = IntStream.range(0, hosts.length)
                .mapToObj(i -> {
                    String port = ports[i % ports.length];
                    return hosts[i].replaceFirst("^[^\\[].*:.*", "[$0]") + (port.isEmpty() ? "" : ":" + port);
                })
                .toList();
        if ((ports.length != 1 && ports.length != hosts.length)
                || !endpoints.stream().allMatch(endpoint -> endpoint.matches(ENDPOINT))) {
            throw new Refusal("stagecraft.url has the host '" + hostList + "' and the port '" + portList
                    + "'. Name TCP hosts, with one port for all or one for each. The driver has no Unix sockets.");
        }
        return String.join(",", endpoints);
    }

    /** The driver reads a plus sign as a space, and libpq does not. */
    private static String decodeValue(String text, boolean keepsPlus) {
        try {
            return URLDecoder.decode(keepsPlus ? text.replace("+", "%2B") : text, UTF_8);
        } catch (IllegalArgumentException e) {
            throw createSyntaxError();
        }
    }

    private static Refusal createSyntaxError() {
        return new Refusal("stagecraft.url is not of the form jdbc:postgresql://host:port/database?option=value, with"
                + " special characters percent-encoded. It is not shown, as it may hold a password.");
    }

    @Override
    public String toString() {
        return jdbcUrl;
    }
}
