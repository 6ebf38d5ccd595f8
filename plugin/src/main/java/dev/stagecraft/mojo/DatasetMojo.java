package dev.stagecraft.mojo;

import dev.stagecraft.database.Address;
import dev.stagecraft.database.staging.Load;
import dev.stagecraft.database.staging.LoadRequest;
import dev.stagecraft.diagnostic.Refusal;
import dev.stagecraft.diagnostic.Spelling;
import dev.stagecraft.model.Dataset;
import dev.stagecraft.model.Model;
import dev.stagecraft.report.Table;
import java.io.File;
import java.nio.charset.Charset;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.maven.plugins.annotations.Parameter;
import org.jspecify.annotations.Nullable;

/** A goal that works on the staged rows of a dataset: the shared rows, or a tenant's load. */
abstract class DatasetMojo extends DatabaseMojo {
    private static final Pattern UUID_TEXT = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    /** The code of the dataset, such as {@code iso.currencies}. */
    @Parameter(property = "stagecraft.dataset")
    @Nullable
    String dataset;

    /**
     * The uuid of a tenant, or the word {@code system}. Without it, {@code load} replaces the shared rows, and the other
     * goals work for the system tenant.
     */
    @Parameter(property = "stagecraft.tenant")
    private @Nullable String tenant;

    @Override
    Optional<String> subject() {
        return Optional.ofNullable(dataset);
    }

    final String requireDataset(Model model) {
        return Optional.ofNullable(dataset)
                .orElseThrow(() -> new Refusal("Name the dataset with -Dstagecraft.dataset: "
                        + Spelling.hint(
                                "", model.datasets().stream().map(Dataset::code).toList())));
    }

    final boolean isTenantGiven() {
        return tenant != null;
    }

    /** The tenant that the call is for. */
    final UUID getTargetTenant(Model model) {
        return tenant == null || tenant.equals("system")
                ? model.settings().systemTenant()
                : parseUuid("tenant", tenant, "a tenant's uuid or the word system");
    }

    static UUID parseUuid(String parameter, String value, String expected) {
        if (!UUID_TEXT.matcher(value).matches()) {
            throw new Refusal(
                    "stagecraft." + parameter + " is '" + value + "', which is not a uuid. Give " + expected + ".");
        }
        return UUID.fromString(value);
    }

    final LoadRequest createLoadRequest(Model model, @Nullable File file, @Nullable String encoding) {
        return new LoadRequest(
                requireDataset(model),
                tenant == null ? null : getTargetTenant(model),
                file == null ? null : file.toPath(),
                encoding == null ? null : parseCharset(encoding));
    }

    private static Charset parseCharset(String encoding) {
        try {
            return Charset.forName(encoding);
        } catch (IllegalArgumentException e) {
            throw new Refusal(
                    "stagecraft.encoding '" + encoding + "' is unknown. Use a name such as UTF-8 or windows-1252.");
        }
    }

    final void logLoad(Load.Result loaded) {
        loaded.notes().forEach(note -> getLog().warn(loaded.file() + ": " + note));
        getLog().info("Loaded " + Table.count(loaded.rows(), "row") + " from " + loaded.file() + " into " + dataset);
    }

    /** Keeps a committed load for the module's later goals. */
    @SuppressWarnings("unchecked") // Maven's plugin context is a raw map.
    final void saveCompletedLoad(LoadRequest request, UUID loadId) {
        getPluginContext().put(CompletedLoad.class, new CompletedLoad(getDatabaseKey(), request, loadId));
    }

    /** The module's latest load in this build, if it went into this goal's database. */
    final Optional<CompletedLoad> findCompletedLoad() {
        return Optional.ofNullable((CompletedLoad) getPluginContext().get(CompletedLoad.class))
                .filter(completed -> completed.database().equals(getDatabaseKey()));
    }

    private String getDatabaseKey() {
        return address().map(Address::toString).orElse("");
    }
}
