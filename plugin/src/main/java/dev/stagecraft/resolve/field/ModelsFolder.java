package dev.stagecraft.resolve.field;

import dev.stagecraft.diagnostic.Diagnostics;
import dev.stagecraft.diagnostic.Refusal;
import dev.stagecraft.diagnostic.Source;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The folder of the models, and the way to the files in it. */
public record ModelsFolder(Path path) {
    /** The model files at any depth, by name. */
    public List<Source> models(Diagnostics diagnostics) {
        if (!Files.isDirectory(path)) {
            throw new Refusal("There is no models folder at " + path + ". Create it, or set stagecraft.models.");
        }
        try (Stream<Path> all = Files.walk(path, FileVisitOption.FOLLOW_LINKS)) {
            return all.filter(ModelsFolder::isModel).map(this::name).sorted().toList().parallelStream()
                    .flatMap(name -> Source.read(path.resolve(name), name, diagnostics).stream())
                    .toList();
        } catch (IOException | UncheckedIOException e) {
            throw new Refusal("Cannot read the models under " + path + ": " + e.getMessage());
        }
    }

    private static boolean isModel(Path file) {
        String name = String.valueOf(file.getFileName());
        return Source.isModel(name) && !name.startsWith(".") && Files.isRegularFile(file);
    }

    /** A file beside the model that names it. */
    public Optional<Path> file(Field field) {
        return field.name().flatMap(name -> {
            Path file = path.resolve(field.position().source().name())
                    .resolveSibling(name)
                    .normalize();
            return Files.isRegularFile(file)
                    ? Optional.of(field.diagnostics().named(file))
                    : field.refuse("there is no file '" + name + "'", "give its path from the folder of this model");
        });
    }

    /** The text of that file. */
    public Optional<Source> source(Field field) {
        return file(field).flatMap(file -> Source.read(file, name(file), field.diagnostics()));
    }

    /** A file's path from this folder, with forward slashes. */
    public String name(Path file) {
        return path.toAbsolutePath()
                .normalize()
                .relativize(file.toAbsolutePath().normalize())
                .toString()
                .replace(File.separatorChar, '/');
    }
}
