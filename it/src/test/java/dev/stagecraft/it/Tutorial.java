package dev.stagecraft.it;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Follows a page of the manual as its reader would. An {@code sh} block is typed, and a command must pass unless it
 * ends in {@code # fails}. A {@code text} block holds lines of the last command's log. Any other block is, or as a
 * {@code diff} changes, the file that the sentence before it ends with.
 */
public final class Tutorial {
    private static final Pattern BLOCK = Pattern.compile("(?ms)(?:`([^`\\s]+)`:\\n\\n)?^```(\\w+)\\n(.*?)^```");

    private Build build;
    private String log = "";

    private Tutorial(Build build) {
        this.build = build;
    }

    /** Returns the build of the folder in which the reader ends up. */
    public static Build follow(String page, Build start) throws IOException, InterruptedException {
        Tutorial reader = new Tutorial(start);
        Matcher block = BLOCK.matcher(Files.readString(Path.of(page)).replace("\r\n", "\n"));
        while (block.find()) {
            String file = block.group(1);
            String text = block.group(3);
            switch (block.group(2)) {
                case "sh" -> reader.type(text);
                case "text" -> reader.see(text);
                case "diff" -> reader.build.edit(file, side(text, "-"), side(text, "+"));
                default -> reader.build.write(file, text);
            }
        }
        return reader.build;
    }

    private void type(String commands) throws IOException, InterruptedException {
        for (String line : commands.replace("\\\n", " ").lines().toList()) {
            List<String> words = List.of(line.replaceFirst(" +#.*", "").split(" +"));
            String[] arguments = words.stream().skip(1).toArray(String[]::new);
            switch (words.get(0)) {
                case "cd" -> build = build.inside(arguments[0]);
                case "mvn" -> log = line.endsWith("# fails") ? build.fails(arguments) : build.passes(arguments);
                default -> throw new AssertionError("neither cd nor mvn: " + line);
            }
        }
    }

    private void see(String output) {
        for (String line : output.lines().toList()) {
            if (!log.replaceAll(" +", " ").contains(line.strip().replaceAll(" +", " "))) {
                throw new AssertionError("no '" + line + "' in:\n" + log);
            }
        }
    }

    private static String side(String diff, String sign) {
        return diff.lines()
                .filter(line -> line.startsWith(sign))
                .map(line -> line.substring(1))
                .collect(Collectors.joining("\n"));
    }
}
