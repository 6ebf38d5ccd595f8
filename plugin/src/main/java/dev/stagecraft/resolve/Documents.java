package dev.stagecraft.resolve;

import dev.stagecraft.diagnostic.Diagnostics;
import dev.stagecraft.diagnostic.Source;
import dev.stagecraft.model.Settings;
import dev.stagecraft.resolve.entity.EntityBinder;
import dev.stagecraft.resolve.field.Field;
import dev.stagecraft.resolve.field.Fields;
import dev.stagecraft.resolve.field.ModelsFolder;
import dev.stagecraft.resolve.field.Vocabulary;
import dev.stagecraft.syntax.Node;
import dev.stagecraft.syntax.YamlReader;
import dev.stagecraft.syntax.org.OrgModels;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Every document under the models folder, by kind. */
record Documents(Fields settings, Map<String, List<Field>> byKind) {
    private static final String SETTINGS = "stagecraft.yaml";
    private static final Pattern SETTINGS_FILE = Pattern.compile("(?i)stagecraft\\.ya?ml");

    static Documents read(ModelsFolder folder, Diagnostics diagnostics) {
        List<Source> sources = folder.models(diagnostics);
        List<Node> yaml = sources.parallelStream()
                .filter(source -> !source.isOrg())
                .flatMap(source -> YamlReader.read(source, diagnostics).stream())
                .toList();

        List<Node> settings = new ArrayList<>();
        List<Node> documents = new ArrayList<>();
        List<Node.Mapping> extensions = new ArrayList<>();
        for (Node node : yaml) {
            if (SETTINGS_FILE.matcher(node.position().source().name()).matches()) {
                settings.add(node);
                continue;
            }
            Field document = marked(new Field(node, diagnostics));
            if (document.has("extends")) {
                extensions.add((Node.Mapping)
                        Fields.respelt(document, Vocabulary.ENTITY.keys()).node());
            } else {
                documents.add(document.node());
            }
        }

        settings.stream()
                .skip(1)
                .forEach(extra -> diagnostics.error(
                        extra.position(), "the settings are given twice", "keep one document in " + SETTINGS));

        Node first = settings.isEmpty()
                ? new Node.Mapping(List.of(), new Source(SETTINGS, "").at(1, 1, 0))
                : Fields.respelt(new Field(settings.get(0), diagnostics), Vocabulary.SETTINGS.keys())
                        .node();
        Settings alone = SettingsBinder.bind(Fields.of(new Field(first, new Diagnostics()), Vocabulary.SETTINGS));
        OrgModels.Result org = OrgModels.read(
                sources.stream().filter(Source::isOrg).toList(),
                extensions,
                first,
                (document, faults) -> EntityBinder.bind(new Field(document, faults), alone),
                diagnostics);
        documents.addAll(org.entities());
        return new Documents(
                Fields.of(new Field(org.settings(), diagnostics), Vocabulary.SETTINGS),
                documents.stream()
                        .map(node -> new Field(node, diagnostics))
                        .collect(Collectors.groupingBy(Documents::kind)));
    }

    List<Field> of(String kind) {
        return byKind.getOrDefault(kind, List.of());
    }

    /** The document, with a slip in the key that tells its kind put right. Bundles come first, for their 'datasets'. */
    private static Field marked(Field document) {
        Field marked = document;
        for (String key : List.of("bundle", "dataset", "enumeration", "template", "extends")) {
            if (kind(marked).equals("entity") && !marked.has("columns")) {
                marked = Fields.respelt(marked, List.of(key));
            }
        }
        return marked;
    }

    private static String kind(Field document) {
        return Stream.of("bundle", "dataset", "enumeration", "template")
                .filter(kind -> document.has(kind)
                        && !(kind.equals("bundle") && document.has("entity") && document.has("dataset")))
                .findFirst()
                .orElse("entity");
    }
}
