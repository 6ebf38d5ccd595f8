package dev.stagecraft.syntax.org;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.diagnostic.Diagnostics;
import dev.stagecraft.diagnostic.Position;
import dev.stagecraft.diagnostic.Source;
import dev.stagecraft.sql.SqlName;
import dev.stagecraft.syntax.Node;
import dev.stagecraft.syntax.Node.Mapping;
import dev.stagecraft.syntax.Node.Scalar;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;

/** The way in: org files and their YAML extensions to entity documents. */
public final class OrgModels {
    private final Diagnostics diagnostics;
    private final List<OrgModel> models = new ArrayList<>();
    private final Map<OrgModel, Extension> extended = new HashMap<>();

    /**
     * What the org files add up to.
     *
     * @param settings those given, with the models' product and schema where they name none
     * @param entities one document for each model, with its extension laid over it
     */
    public record Result(Node settings, List<Node> entities) {}

    private OrgModels(List<Source> orgFiles, Mapping settings, Diagnostics diagnostics) {
        this.diagnostics = diagnostics;
        List<OrgFile> files = orgFiles.stream()
                .filter(source -> OrgParser.checkSize(source, diagnostics))
                .map(OrgParser::parse)
                .toList();
        Map<String, List<OrgFile>> filesByName = files.stream().collect(Collectors.groupingBy(OrgFile::name));
        for (OrgFile file : files) {
            String type = file.keyword("type").map(Scalar::text).orElse("").toLowerCase(Locale.ROOT);
            if (type.equals("ores.codegen.entity") || type.equals("ores.codegen.junction")) {
                models.add(new OrgModel(file, type.endsWith("junction"), filesByName, settings));
            }
        }
    }

    /**
     * Reads the models.
     *
     * @param binder reports what is wrong with a document by itself, so that a model that did not opt in can be left out
     */
    public static Result read(
            List<Source> orgFiles,
            List<Mapping> extensions,
            Node settings,
            BiConsumer<Node, Diagnostics> binder,
            Diagnostics diagnostics) {
        Mapping given = settings instanceof Mapping map ? map : new Mapping(List.of(), settings.position());
        OrgModels all = new OrgModels(orgFiles, given, diagnostics);
        extensions.stream().map(Extension::new).forEach(all::attach);
        return new Result(settings instanceof Mapping ? all.completed(given) : settings, all.documents(binder));
    }

    private Mapping completed(Mapping given) {
        Nodes settings = Nodes.from(given, key -> true);
        for (String key : List.of("product", "schema")) {
            if (given.scalar(key).isEmpty()) {
                agreed(key).ifPresent(value -> settings.put(key, value));
            }
        }
        return settings.map();
    }

    /** A setting as the needed models state it. Those that differ from the first are reported. */
    private Optional<Scalar> agreed(String key) {
        Scalar first = null;
        for (OrgModel model : models) {
            Scalar own = isNeeded(model) ? model.switches.own(key).orElse(null) : null;
            if (first == null) {
                first = own;
            } else if (own != null && !own.text().equals(first.text())) {
                diagnostics.error(
                        own.position(),
                        "the " + key + " '" + own.text() + "' differs from '" + first.text() + "' at "
                                + first.position(),
                        "set '" + key + "' in stagecraft.yaml to say which the generated objects take");
            }
        }
        return Optional.ofNullable(first);
    }

    private void attach(Extension extension) {
        Mapping document = extension.document();
        Optional<Scalar> name = document.scalar("entity");
        List<OrgModel> named = models.stream().filter(extension::names).toList();
        Position place = name.map(Scalar::position).orElse(document.position());
        Node kind = document.get("extends").orElseThrow();
        if (!(kind instanceof Scalar word && word.text().equalsIgnoreCase("org"))) {
            diagnostics.error(kind.position(), "only an org model can be extended", "write 'extends: org'");
        } else if (name.isEmpty()) {
            diagnostics.error(
                    place, "missing key 'entity'", "name the org model that is extended, as in 'entity: book'");
        } else if (named.isEmpty()) {
            String component = document.scalar("component")
                    .map(given -> given.text() + ".")
                    .orElse("");
            List<String> known = models.stream()
                    .map(model -> component.isEmpty() ? model.name.text() : model.id())
                    .toList();
            diagnostics.unknown(place, "org model", component + name.get().text(), known);
        } else if (named.size() > 1) {
            diagnostics.error(
                    place,
                    "several org models are named '" + name.get().text() + "'",
                    named.stream()
                            .map(model -> "'component: " + model.component.text() + "'")
                            .collect(joining(" or ", "add ", "")));
        } else {
            Extension first = extended.putIfAbsent(named.get(0), extension);
            if (first != null) {
                Position earlier = first.document().position();
                diagnostics.error(
                        place, "the org model is extended twice, first at " + earlier, "merge the two documents");
            }
        }
    }

    private List<Node> documents(BiConsumer<Node, Diagnostics> binder) {
        Map<String, OrgModel> byId = new HashMap<>();
        models.stream().filter(this::isNeeded).forEach(model -> byId.putIfAbsent(model.id(), model));
        List<OrgModel> kept = models.stream()
                .filter(model -> isNeeded(model) ? keepNeeded(model) : keepOther(model, binder, byId))
                .toList();
        Map<SqlName, OrgModel> stores = new HashMap<>();
        kept.stream().filter(OrgModel::hasStore).forEach(model -> stores.putIfAbsent(model.table(), model));
        return kept.stream()
                .<Node>map(model -> lowering(model).document(stores))
                .toList();
    }

    private Lowering lowering(OrgModel model) {
        return new Lowering(model, extended.getOrDefault(model, Extension.none(model.name.position())));
    }

    /** Whether something is generated from the model. Only then do its faults fail the build. */
    private boolean isNeeded(OrgModel model) {
        return model.optsIn() || extended.containsKey(model);
    }

    private boolean keepNeeded(OrgModel model) {
        lowering(model).document(Map.of());
        model.faults.errors().forEach(fault -> diagnostics.stop(fault.position(), fault.message(), fault.hint()));
        return model.faults.errors().isEmpty();
    }

    /** Any other model serves only for others to refer to, and is left out if it is faulty. */
    private boolean keepOther(OrgModel model, BiConsumer<Node, Diagnostics> binder, Map<String, OrgModel> byId) {
        if (!model.hasStore()) {
            return false;
        }
        Mapping document = lowering(model).document(Map.of());
        if (model.faults.errors().isEmpty()) {
            binder.accept(document, model.faults);
        }
        OrgModel first = model.faults.errors().isEmpty() ? byId.putIfAbsent(model.id(), model) : null;
        if (first != null) {
            model.faults.error(
                    model.name.position(), "it is also declared at " + first.name.position(), "remove one of the two");
        }
        model.faults.errors().stream()
                .findFirst()
                .ifPresent(fault -> diagnostics.warning(
                        fault.position(),
                        "this model has not opted in, and is left out: " + fault.message(),
                        fault.hint()));
        return model.faults.errors().isEmpty();
    }
}
