package dev.stagecraft.mojo;

import dev.stagecraft.database.staging.Load;
import dev.stagecraft.database.staging.LoadRequest;
import dev.stagecraft.model.Model;
import dev.stagecraft.report.Table;
import java.io.File;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.jspecify.annotations.Nullable;

/**
 * Replaces a dataset's shared rows, or a tenant's load, with the rows of a CSV file, and prints the load id. A file with
 * bad cells changes nothing, and they are listed.
 */
@Mojo(name = "load", threadSafe = true)
public final class LoadMojo extends DatasetMojo {
    /** The CSV file. By default it is the dataset's own. */
    @Parameter(property = "stagecraft.file")
    private @Nullable File file;

    /** The file's character set, such as <code>windows-1252</code>. By default it is the dataset's. */
    @Parameter(property = "stagecraft.encoding")
    private @Nullable String encoding;

    @Override
    Task prepare() {
        Model model = model();
        LoadRequest request = createLoadRequest(model, file, encoding);
        return database -> {
            AtomicLong read = new AtomicLong();
            Load.Result loaded = withProgress(
                    () -> "Still loading: " + Table.count(read.get(), "row"),
                    () -> Load.prepare(database, model, request).run(read::set));
            saveCompletedLoad(request, loaded.loadId());
            logLoad(loaded);
            getLog().info("Load id: " + loaded.loadId()
                    + (request.tenant() == null
                            ? " (the shared rows, for every tenant that has no load of its own)"
                            : " (for tenant " + request.tenant() + " only)"));
        };
    }
}
