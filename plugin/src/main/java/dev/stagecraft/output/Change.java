package dev.stagecraft.output;

/** One way in which an output folder differs from what the models yield. */
public sealed interface Change {
    /** The file's path within the folder, with forward slashes. */
    String path();

    /** A change that is mended by writing a file. */
    sealed interface Write extends Change {
        GeneratedFile file();

        @Override
        default String path() {
            return file().path();
        }
    }

    /** The file does not exist. */
    record Missing(GeneratedFile file) implements Write {}

    /** The file has other text. */
    record Stale(GeneratedFile file) implements Write {}

    /** Stagecraft wrote the file, and no model yields it any more. */
    record Orphaned(String path) implements Change {}
}
