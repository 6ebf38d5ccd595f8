package dev.stagecraft.archetype;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.diagnostic.Diagnostics;
import dev.stagecraft.diagnostic.Refusal;
import dev.stagecraft.sql.Sql;
import freemarker.cache.ClassTemplateLoader;
import freemarker.cache.FileTemplateLoader;
import freemarker.cache.MultiTemplateLoader;
import freemarker.cache.TemplateLoader;
import freemarker.core.ParseException;
import freemarker.core.TemplateClassResolver;
import freemarker.ext.beans.BeansWrapper;
import freemarker.template.Configuration;
import freemarker.template.SimpleHash;
import freemarker.template.Template;
import freemarker.template.TemplateException;
import freemarker.template.TemplateExceptionHandler;
import freemarker.template.TemplateModelException;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds, parses and runs templates: the user's where there is one, else the built-in one. */
public final class Templates {
    private static final String FOLDER = "/dev/stagecraft/archetypes";

    private final Configuration freemarker = new Configuration(Configuration.VERSION_2_3_34);
    private final Diagnostics diagnostics;
    private final UserTemplates users;
    private final List<Archetype> added;
    private final Map<String, Optional<Template>> byArchetype;

    /** Parses every template, the user's folder first. That needs no model, so it can be done while those are read. */
    public Templates(@Nullable Path folder, Diagnostics diagnostics) {
        this(folder, diagnostics, Archetype.BUILT_IN);
    }

    Templates(@Nullable Path folder, Diagnostics diagnostics, List<Archetype> builtIn) {
        this.diagnostics = diagnostics;
        users = new UserTemplates(diagnostics);
        List<TemplateLoader> loaders = new ArrayList<>(List.of(new ClassTemplateLoader(Templates.class, FOLDER)));
        try {
            if (folder != null && Files.isDirectory(folder)) {
                loaders.add(0, new FileTemplateLoader(folder.toFile()));
                users.read(folder);
            }
            freemarker.setSharedVariable(
                    "sql",
                    ((BeansWrapper) freemarker.getObjectWrapper())
                            .getStaticModels()
                            .get(Sql.class.getName()));
        } catch (IOException | TemplateModelException e) {
            throw new Refusal("Cannot read the templates under " + folder + ": " + e.getMessage());
        }
        freemarker.setTemplateLoader(new MultiTemplateLoader(loaders.toArray(TemplateLoader[]::new)));
        freemarker.setTemplateUpdateDelayMilliseconds(Long.MAX_VALUE);
        freemarker.setDefaultEncoding("UTF-8");
        freemarker.setLocale(Locale.ROOT);
        freemarker.setLocalizedLookup(false);
        freemarker.setNumberFormat("computer");
        freemarker.setBooleanFormat("c");
        freemarker.setInterpolationSyntax(Configuration.DOLLAR_INTERPOLATION_SYNTAX);
        freemarker.setNewBuiltinClassResolver(TemplateClassResolver.ALLOWS_NOTHING_RESOLVER);
        freemarker.setTemplateExceptionHandler(TemplateExceptionHandler.RETHROW_HANDLER);
        freemarker.setLogTemplateExceptions(false);
        freemarker.addAutoInclude("macros/sql.ftl");

        added = users.added(this::parse);
        byArchetype = Stream.concat(builtIn.stream(), added.stream())
                .parallel()
                .collect(Collectors.toMap(Archetype::name, archetype -> parse(users.file(archetype))));
    }

    /** The archetypes that the user's folder adds. */
    List<Archetype> added() {
        return added;
    }

    private Optional<Template> parse(String file) {
        try {
            return Optional.of(freemarker.getTemplate(file));
        } catch (ParseException e) {
            diagnostics.error(
                    users.at(e.getTemplateName(), e.getLineNumber(), e.getColumnNumber()),
                    "the template cannot be parsed",
                    e.getEditorMessage());
        } catch (IOException e) {
            diagnostics.error(users.at(file, 1, 1), "the template cannot be read", String.valueOf(e.getMessage()));
        }
        return Optional.empty();
    }

    /** An archetype's output, with LF line ends; blank after an error. */
    String run(Archetype archetype, List<Map<String, Object>> variables) {
        // Unlike a plain map, this wraps each variable once.
        SimpleHash all = new SimpleHash(freemarker.getObjectWrapper());
        variables.forEach(all::putAll);
        return requireNonNull(byArchetype.get(archetype.name()))
                .map(template -> run(template, all))
                .orElse("");
    }

    private String run(Template template, SimpleHash variables) {
        StringWriter text = new StringWriter();
        try {
            template.process(variables, text);
            return text.toString().replace("\r\n", "\n");
        } catch (TemplateException e) {
            diagnostics.error(
                    e.getLineNumber() == null
                            ? users.at(template.getName(), 1, 1)
                            : users.at(e.getTemplateSourceName(), e.getLineNumber(), e.getColumnNumber()),
                    "the template failed",
                    e.getMessageWithoutStackTop().split("\n\n----", 2)[0]
                            + (e.getCause() == null ? "" : "\n" + e.getCause()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return "";
    }
}
