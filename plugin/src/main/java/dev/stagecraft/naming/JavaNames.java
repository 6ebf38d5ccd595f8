package dev.stagecraft.naming;

import dev.stagecraft.model.EntityId;
import dev.stagecraft.sql.Sql;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import javax.lang.model.SourceVersion;

/** Names of generated Java. Types and packages are ASCII, because they name files. */
public record JavaNames(String basePackage, EntityId entity) {
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{Nd}][\\p{L}\\p{Nd}\\p{Mn}\\p{Mc}]*+");
    private static final Pattern FOREIGN = Pattern.compile("[\\P{ASCII}&&[\\p{L}\\p{Nd}]]");
    private static final Pattern ACCENT = Pattern.compile("\\p{M}");

    /** A record cannot have components of these names. */
    private static final Set<String> OF_OBJECT =
            Set.of("clone", "finalize", "getClass", "hashCode", "notify", "notifyAll", "toString", "wait");

    /** {@code com.acme.data.refdata} */
    public String componentPackage() {
        return basePackage + "."
                + legal(String.join("_", words(ascii(entity.component()))).toLowerCase(Locale.ROOT));
    }

    public String handler() {
        return type(entity.component()) + "PublishHandler";
    }

    public String row() {
        return type(entity.name()) + "Row";
    }

    public String params() {
        return type(entity.name()) + "Params";
    }

    public String staging() {
        return type(entity.name()) + "Staging";
    }

    public String test() {
        return type(entity.name()) + "PublishTest";
    }

    /** {@code isoCode} for the column or parameter {@code iso_code}. */
    public static String member(String column) {
        String name = camel(column);
        int first = name.offsetByCodePoints(0, 1);
        return legal(name.substring(0, first).toLowerCase(Locale.ROOT) + name.substring(first));
    }

    private static String type(String name) {
        return legal(camel(ascii(name)));
    }

    private static String camel(String name) {
        StringBuilder camel = new StringBuilder();
        for (String word : words(name)) {
            String rest = word.substring(word.offsetByCodePoints(0, 1));
            camel.appendCodePoint(Character.toUpperCase(word.codePointAt(0)))
                    .append(word.equals(word.toUpperCase(Locale.ROOT)) ? rest.toLowerCase(Locale.ROOT) : rest);
        }
        return camel.toString();
    }

    /** A name with no letter or digit goes by its hash. */
    private static List<String> words(String name) {
        List<String> words =
                WORD.matcher(name).results().map(MatchResult::group).toList();
        return words.isEmpty() ? List.of("x" + Sql.hash(name)) : words;
    }

    /** Letters lose their accents, and those of other scripts become their number. */
    private static String ascii(String name) {
        return FOREIGN.matcher(ACCENT.matcher(Normalizer.normalize(name, Normalizer.Form.NFKD))
                        .replaceAll("")
                        .replace("ß", "ss"))
                .replaceAll(letter -> "_u" + Integer.toHexString(letter.group().codePointAt(0)) + "_");
    }

    private static String legal(String name) {
        if (!Character.isJavaIdentifierStart(name.codePointAt(0))) {
            return "_" + name;
        }
        return SourceVersion.isKeyword(name) || OF_OBJECT.contains(name) ? name + "_" : name;
    }
}
