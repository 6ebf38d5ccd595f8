package dev.stagecraft.generate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stagecraft.diagnostic.Diagnostics;
import dev.stagecraft.model.EntityId;
import dev.stagecraft.model.Model;
import dev.stagecraft.output.Fingerprint;
import dev.stagecraft.plan.Stamp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/**
 * The models, for a goal that compares a server with them. Rendering their stamps is half of a short goal's work, so a
 * file remembers the last inputs and stamps that agreed.
 */
public final class Modelled {
    private final @Nullable Path templates;
    private final Path agreed;
    private final Model model;

    /** Null if the models name a file that it does not cover. */
    private final @Nullable String fingerprint;

    /** The inputs are the models, the templates and the plugin's own code. */
    public Modelled(Path models, @Nullable Path templates, List<Path> inputs, Path agreed) {
        this.templates = templates;
        this.agreed = agreed;
        // Taken first, so that a model that is edited meanwhile counts as changed next time.
        String before = Fingerprint.of(inputs);
        Diagnostics diagnostics = new Diagnostics();
        model = Pipeline.model(models, diagnostics);
        fingerprint =
                diagnostics.namedFiles().stream().allMatch(file -> file.startsWith(models.normalize())) ? before : null;
    }

    public Model model() {
        return model;
    }

    /** The stamps that a server should have, for the entities of which it has these. */
    public Map<EntityId, Stamp> stamps(Map<EntityId, Stamp> recorded) throws IOException {
        String agreement = fingerprint + "\n" + new TreeMap<>(recorded) + "\n";
        if (Files.exists(agreed) && Arrays.equals(Files.readAllBytes(agreed), agreement.getBytes(UTF_8))) {
            return recorded;
        }
        Map<EntityId, Stamp> stamps = Pipeline.stamps(model, templates, recorded.keySet());
        if (fingerprint != null && stamps.equals(recorded)) {
            FileUtils.write(agreed.toFile(), agreement, UTF_8);
        }
        return stamps;
    }
}
