package dev.stagecraft.mojo;

import dev.stagecraft.database.Address;
import dev.stagecraft.database.Session;
import dev.stagecraft.database.importing.Import;
import dev.stagecraft.diagnostic.Refusal;
import dev.stagecraft.generate.Pipeline;
import dev.stagecraft.model.Model;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import org.apache.commons.io.FileUtils;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.jspecify.annotations.Nullable;

/** Writes a model, with a dataset, for each table of an existing database. It overwrites nothing, and only reads the database. */
@Mojo(name = "import", threadSafe = true)
public final class ImportMojo extends ServerMojo {
    /** The schema whose tables are imported. */
    @Parameter(property = "stagecraft.schema", defaultValue = "public")
    private String schema;

    /** The tables to import, with commas between them. By default, all of the schema's. */
    @Parameter(property = "stagecraft.tables")
    private @Nullable List<String> tables;

    /** The component of the new entities. By default it is the schema's name. */
    @Parameter(property = "stagecraft.component")
    private @Nullable String component;

    @Override
    void run() throws SQLException {
        Address address =
                address().orElseThrow(() -> new Refusal("Name the database to import from with -Dstagecraft.url."));
        Import request = new Import(
                schema,
                tables == null ? List.of() : tables.stream().map(String::strip).toList(),
                Objects.requireNonNullElse(component, schema));
        Model model = hasModels() ? Pipeline.model(models()) : null;
        try (Session database = Session.open(address)) {
            for (Import.Outcome outcome : request.run(database, models(), model, scratch())) {
                if (outcome.written()) {
                    getLog().info("Wrote " + outcome.detail() + " for " + outcome.table());
                } else {
                    getLog().warn("Passed over " + outcome.table() + ": " + outcome.detail());
                }
            }
        }
    }

    private boolean hasModels() {
        return Files.isDirectory(models())
                && !FileUtils.listFiles(models().toFile(), new String[] {"yaml", "yml", "org"}, true)
                        .isEmpty();
    }
}
