package dev.stagecraft.database.embedded;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** The kinds of machine that PostgreSQL is packaged for. */
enum Platform {
    LINUX("C.UTF-8"),
    DARWIN("en_US.UTF-8"),
    WINDOWS("en-US");

    /** A locale that is always installed and knows the case of letters beyond ASCII. */
    final String characterLocale;

    Platform(String characterLocale) {
        this.characterLocale = characterLocale;
    }

    static Platform current() {
        String name = System.getProperty("os.name").toLowerCase(Locale.ROOT);
        return name.startsWith("windows") ? WINDOWS : name.startsWith("mac") ? DARWIN : LINUX;
    }

    /** PostgreSQL refuses to run as root. */
    static boolean isRoot() {
        return current() != WINDOWS && System.getProperty("user.name").equals("root");
    }

    /** Such as {@code linux-arm64v8-alpine}. */
    String classifier() {
        String architecture = System.getProperty("os.arch");
        String processor = switch (architecture) {
            case "x86_64" -> "amd64";
            case "aarch64" -> this == WINDOWS ? "amd64" : "arm64v8";
            default -> architecture;
        };
        boolean alpine = this == LINUX && Files.exists(Path.of("/etc/alpine-release"));
        return name().toLowerCase(Locale.ROOT) + "-" + processor + (alpine ? "-alpine" : "");
    }
}
