package dev.stagecraft.plan.publish;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.model.Column;
import dev.stagecraft.model.Reference;
import dev.stagecraft.plan.table.Stored;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a publish finds and writes the changes to one store. In its SQL, {@code s} is a staged row in the store's shape
 * and {@code l} a live row.
 *
 * @param mapping null where the staged rows serve as they are
 * @param staged the query for {@code s}
 * @param valid the condition for a staged row that is to be written
 * @param resolved conditions that start the publish again if a lookup has lost its row since it was validated
 * @param live the query for {@code l}: at least the live rows whose key is staged
 * @param versions for a table versioned by its columns, the query for each staged key's past versions
 * @param compared the columns whose change makes an update, each with the cast that makes {@code =} exact
 * @param assigned the columns that an update sets
 * @param closing which live rows are closed unless their key is staged; null if none is
 * @param vacated queries for the live rows that may leave children behind where no trigger would tell
 * @param filled for an existing table, SQL for the columns that every write fills, by quoted name
 * @param defaults for an existing table, SQL for the unstaged columns of a new row, by quoted name
 * @param newKeyPeriods for an existing table with history, the query for the key and {@code valid_to} of at least those
 *     rows whose key the subquery {@code changes} inserts
 * @param managedKeys for an existing table with no history, the query for the keys, as text, of the rows that the run
 *     {@code $1} writes or deletes; {@code $2} is an array of candidate keys
 */
public record TargetPlan(
        Feed feed,
        @Nullable MappingPlan mapping,
        String staged,
        String valid,
        List<String> resolved,
        String live,
        @Nullable String versions,
        List<String> compared,
        List<String> assigned,
        @Nullable Closing closing,
        List<String> vacated,
        Map<String, String> filled,
        Map<String, String> defaults,
        @Nullable String newKeyPeriods,
        @Nullable String managedKeys) {

    /**
     * The live rows that a publish may close.
     *
     * @param columns what is returned of each
     * @param from a table or query that gives them
     * @param parents for a child, the query for the parents that this publish writes or closes
     * @param liveCount a query for the number of live rows, if that can tell that none needs closing. The mode is then
     *     tested with it, and not in {@code where}
     */
    public record Closing(
            List<Column> columns,
            String from,
            List<String> where,
            @Nullable String parents,
            @Nullable String liveCount) {}

    public Stored store() {
        return feed.store();
    }

    /** Whether its rows are closed with a parent's. */
    public boolean child() {
        return closing != null && closing.parents() != null;
    }

    /** The staged rows in the store's shape, for a {@code from} clause. */
    public String rows() {
        return feed.rows(Run.NAMED);
    }

    /** For an existing table, the columns that a new version does not take over from the row that it replaces. */
    public List<String> written() {
        Set<String> written = new LinkedHashSet<>(feed.columnNames());
        written.addAll(store().bookkeeping());
        written.addAll(requireNonNull(store().existing()).audit().keySet());
        return List.copyOf(written);
    }

    /** The names of the columns that an update changes in place. */
    public List<String> getUpdatedColumns() {
        return store().history() ? List.of("valid_to") : Column.names(feed.mutable());
    }

    /** The ways in which a written row names a parent in the same store. */
    public List<Reference> hierarchies() {
        return new Links(feed)
                .to(store().entity().id())
                .filter(link -> feed.columnNames().containsAll(link.to()))
                .distinct()
                .toList();
    }
}
