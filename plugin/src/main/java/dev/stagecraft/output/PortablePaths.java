package dev.stagecraft.output;

import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Holds generated paths inside their folder, and apart from each other on every file system. */
final class PortablePaths {
    private static final int MOST_NAME_BYTES = 255;
    private static final String RESERVED = "\\:*?\"<>|";

    /** Windows drops a final dot or space; refusing them also refuses {@code .} and {@code ..}. */
    private static final Pattern NAME = Pattern.compile("[^\\p{Cc}" + Pattern.quote(RESERVED) + "]++(?<![. ])");

    private PortablePaths() {}

    /** What is wrong with these files' paths; empty if nothing is. */
    static List<String> faults(List<GeneratedFile> files) {
        List<String> faults = new ArrayList<>();
        Map<String, Claim> claims = new HashMap<>();
        for (GeneratedFile file : files) {
            String path = file.path();
            if (!Arrays.stream(path.split("/", -1)).allMatch(PortablePaths::isName)) {
                faults.add(owner(file) + " yields the path '" + path + "'; a path must stay inside the output folder,"
                        + " with names of at most " + MOST_NAME_BYTES + " bytes that hold none of " + RESERVED);
                continue;
            }
            for (String step : steps(path)) {
                Claim claim = new Claim(step, file);
                Claim earlier = claims.putIfAbsent(fold(step), claim);
                if (earlier != null && earlier.excludes(claim)) {
                    String why = earlier.step().equals(step) ? "are one path" : "differ only in case";
                    faults.add(earlier + " and " + claim + " " + why + "; rename one of them");
                    break;
                }
            }
        }
        return faults;
    }

    /** The folders that lead to a path, outermost first, and then the path. */
    static List<String> steps(String path) {
        List<String> steps = new ArrayList<>();
        for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
            steps.add(path.substring(0, slash));
        }
        steps.add(path);
        return steps;
    }

    /** The form in which two paths are equal if macOS or Windows takes them for one. */
    static String fold(String path) {
        return Normalizer.normalize(path, Normalizer.Form.NFC).toLowerCase(Locale.ROOT);
    }

    static String owner(GeneratedFile file) {
        return "archetype '" + file.archetype() + "'" + (file.entity() == null ? "" : " for '" + file.entity() + "'");
    }

    private static boolean isName(String name) {
        return NAME.matcher(name).matches() && name.getBytes(StandardCharsets.UTF_8).length <= MOST_NAME_BYTES;
    }

    /** A file's need for its own path, or for one of the folders above it. */
    private record Claim(String step, GeneratedFile file) {
        boolean excludes(Claim other) {
            return !step.equals(other.step) || step.equals(file.path()) || step.equals(other.file.path());
        }

        @Override
        public String toString() {
            return "'" + step + "' (" + owner(file) + ")";
        }
    }
}
