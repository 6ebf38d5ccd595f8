package dev.stagecraft.mojo;

import dev.stagecraft.database.staging.Profile;
import dev.stagecraft.model.Model;
import dev.stagecraft.output.Writing;
import dev.stagecraft.report.Table;
import dev.stagecraft.report.rules.Suggestions;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.maven.plugins.annotations.Mojo;

/** Profiles a staged dataset, and prints rules that it passes as YAML to review. No model is changed. */
@Mojo(name = "suggest", threadSafe = true)
public final class SuggestMojo extends DatasetMojo {
    private static final String FILE = "suggested-rules.yaml";

    @Override
    Task prepare() {
        Model model = model();
        String code = requireDataset(model);
        UUID tenant = getTargetTenant(model);
        return database -> {
            Profile profile = withProgress(() -> "Still profiling", () -> Profile.of(database, model, code, tenant));
            List<String> lines = Suggestions.of(profile);
            lines.forEach(getLog()::info);
            Path file = scratch().resolve(FILE);
            Writing.write(scratch(), Map.of(FILE, String.join("\n", lines) + "\n"), scratch());
            getLog().info("Suggested " + Table.count(lines.size() - 1, "rule") + " from "
                    + Table.count(profile.rows(), "row") + " of "
                    + profile.load().describe() + ". Copy those that you want from " + file + " into "
                    + profile.entity().position().source());
        };
    }
}
