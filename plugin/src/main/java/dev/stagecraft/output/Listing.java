package dev.stagecraft.output;

import dev.stagecraft.diagnostic.Refusal;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * What an output folder holds, by relative path. Links are listed and never followed.
 *
 * @param entries everything that is not a folder
 */
record Listing(Map<String, Found> entries, Set<String> folders) {
    /** Lists a folder, entering only the subfolders that the test accepts. A folder that does not exist is empty. */
    static Listing of(Path folder, Predicate<String> entered) throws IOException {
        Listing listing = new Listing(new HashMap<>(), new HashSet<>());
        if (!Files.exists(folder)) {
            return listing;
        }
        Path root = folder.toRealPath();
        if (!Files.isDirectory(root)) {
            throw new Refusal("the output folder " + folder + " is a file");
        }
        Files.walkFileTree(root, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
                String path = relative(directory);
                listing.folders.add(path);
                return path.isEmpty() || entered.test(path) ? FileVisitResult.CONTINUE : FileVisitResult.SKIP_SUBTREE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                String path = relative(file);
                listing.entries.put(path, new Found(path, file, attributes));
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException cause) throws IOException {
                if (entered.test(relative(file))) {
                    throw cause;
                }
                return FileVisitResult.CONTINUE;
            }

            private String relative(Path path) {
                return root.relativize(path).toString().replace(File.separatorChar, '/');
            }
        });
        return listing;
    }
}
