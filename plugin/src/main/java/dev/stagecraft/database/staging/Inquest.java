package dev.stagecraft.database.staging;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.stagecraft.csv.CsvFile;
import dev.stagecraft.csv.Rows;
import dev.stagecraft.database.ServerError;
import dev.stagecraft.database.Session;
import dev.stagecraft.diagnostic.Diagnostics;
import dev.stagecraft.model.Column;
import dev.stagecraft.sql.Sql;
import dev.stagecraft.sql.SqlName;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads a file again whose load has failed, to name all that is wrong with it: COPY stops at the first cell that it
 * refuses.
 *
 * @param staged the staged columns, with their domains
 */
record Inquest(Session session, SqlName table, List<Column> staged, CsvFile file) {
    private static final int BATCH_IN_CHARACTERS = 100_000;

    /** Assigning to a variable reads a text as COPY does, where a cast would cut it. No setting hides an info. */
    private String buildTrialSql(String cells, Column column) {
        return """
            declare
                c record;
            begin
                for c in select * from unnest(array[%s]::text[]) with ordinality u (cell, n) where cell is not null loop
                    begin
                        declare v %s.%s%%type := c.cell; begin end;
                    exception when others then
                        raise info using message = sqlerrm, detail = c.n;
                    end;
                end loop;
            end""".formatted(cells, table, column.sql());
    }

    /**
     * Throws a {@link Refusal} with the file's faults.
     *
     * @param refused the row at which the server stopped the load, if it did
     */
    void hold(Copy.@Nullable Refused refused) throws SQLException {
        Diagnostics diagnostics = new Diagnostics();
        try (Rows rows = file.require(diagnostics)) {
            session.transaction(() -> {
                judgeAll(rows);
                return rows;
            });
            if (refused != null
                    && diagnostics.errors().stream()
                            .noneMatch(found -> found.position().line() == refused.line)) {
                diagnostics.error(
                        file.at(refused.line, 1),
                        String.valueOf(refused.getMessage()),
                        "mend this row; PostgreSQL stopped at it, and may refuse others too");
            }
        }
        diagnostics.refuseOnErrors();
    }

    private void judgeAll(Rows rows) throws SQLException {
        session.execute(Load.NO_GUESSING);
        List<Rows.Row> batch = new ArrayList<>();
        int characters = 0;
        for (Rows.Row row = rows.next(); row != null; row = rows.next()) {
            batch.add(row);
            characters += row.values().toString().length();
            if (characters > BATCH_IN_CHARACTERS) {
                judge(rows, batch);
                batch.clear();
                characters = 0;
            }
        }
        judge(rows, batch);
    }

    private void judge(Rows rows, List<Rows.Row> batch) throws SQLException {
        List<Column> columns = rows.columns();
        for (int i = 0; i < columns.size(); i++) {
            Column column = columns.get(i);
            if (Rows.isJudgedByServer(
                    Column.find(staged, column.name()).orElseThrow().type())) {
                int place = i;
                String cells = batch.stream()
                        .map(row -> Sql.literal(row.values().get(place)))
                        .collect(joining(", "));
                session.execute("do " + Sql.dollarQuoted(buildTrialSql(cells, column)));
                for (SQLWarning notice : session.notices()) {
                    ServerError verdict = new ServerError(notice);
                    if (verdict.detail().matches("\\d+")) {
                        Rows.Row row = batch.get(Integer.parseInt(verdict.detail()) - 1);
                        rows.refuse(
                                row.line(), column, requireNonNull(row.values().get(place)), verdict.message());
                    }
                }
            }
        }
    }
}
