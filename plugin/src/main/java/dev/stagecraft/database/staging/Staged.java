package dev.stagecraft.database.staging;

import dev.stagecraft.csv.CsvFile;
import dev.stagecraft.database.Registry;
import dev.stagecraft.database.Session;
import dev.stagecraft.diagnostic.Refusal;
import dev.stagecraft.model.Column;
import dev.stagecraft.model.Entity;
import dev.stagecraft.model.Model;
import dev.stagecraft.naming.Names;
import dev.stagecraft.sql.SqlName;
import dev.stagecraft.sql.SqlType;
import dev.stagecraft.sql.SqlType.Family;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Where a dataset's rows are staged.
 *
 * @param columns the staged ones. A domain's cells are read as those of its base type, or the server would round them to fit
 */
record Staged(UUID dataset, Entity entity, SqlName table, List<Column> columns, CsvFile.MoneyLocale moneyLocale) {
    /**
     * Each column's type with all domains resolved, also in an array. A user's range of dates, timestamps or numerics is
     * named as the built-in one. An array of a domain over an array keeps its name.
     */
    private static final String BASE_TYPES = """
            with recursive r (name, type, typmod, is_array, depth) as (
                select attname, atttypid, atttypmod, false, 0 from pg_attribute where attrelid = to_regclass(?)
                union all
                select name, case typtype when 'd' then typbasetype else typelem end,
                       case typtype when 'd' then typtypmod else typmod end, is_array or typtype <> 'd', depth + 1
                from r join pg_type t on t.oid = type
                where case typtype when 'd' then not (is_array and typcategory = 'A') else typinput = 'array_in'::regproc end
            )
            select distinct on (name) name,
                   case rngsubtype::regtype
                       when 'date'::regtype then 'daterange' when 'timestamp'::regtype then 'tsrange'
                       when 'timestamptz'::regtype then 'tstzrange' when 'numeric'::regtype then 'numrange'
                       else format_type(type, typmod) end || case when is_array then '[]' else '' end
            from r left join pg_range on type in (rngtypid, rngmultitypid)
            order by name, depth desc""";

    /** With no decimals, a locale prints no decimal mark, so it is the one that does not group thousands. */
    private static final String MONEY_LOCALE = """
            select scale(0::money::numeric),
                   case when 1000::money::text ~ '0,0|1[.]000' then ',' else '.' end""";

    /** Refuses a table whose columns are not the model's: it would round or cut values that the model holds. */
    static Staged find(Session session, Model model, String code) throws SQLException {
        Names names = new Names(model.settings());
        Registry.Known known = new Registry(session, model).dataset(code);
        Entity entity = model.staged().stream()
                .filter(staged -> names.of(staged).artefactType().equals(known.artefactType()))
                .findFirst()
                .orElseThrow(
                        () -> new Refusal("No model describes '" + known.artefactType() + "', the artefact type of "
                                + code + ".\n    hint: if its plural has changed, " + Registry.MIGRATE));
        SqlName table = names.of(entity).artefactTable();
        Map<String, String> types = new HashMap<>();
        session.each(BASE_TYPES, row -> types.put(row.getString(1), row.getString(2)), table);
        List<Column> columns = new ArrayList<>();
        for (Column column : entity.staging().columns()) {
            String found = types.get(column.name());
            SqlType type = SqlType.parse(types.getOrDefault(column.name(), "")).orElse(column.type());
            if (found == null || differ(type, column.type())) {
                throw new Refusal("The database differs from the models: " + table + "." + column.sql()
                        + (found == null ? " is missing" : " is " + type + ", and not " + column.type())
                        + ".\n    hint: " + Registry.MIGRATE);
            }
            columns.add(column.type().element().family() == Family.OTHER ? column.as(type) : column);
        }
        List<CsvFile.MoneyLocale> locales = session.query(
                MONEY_LOCALE,
                row -> new CsvFile.MoneyLocale(row.getInt(1), row.getString(2).charAt(0)));
        return new Staged(known.id(), entity, table, columns, locales.getFirst());
    }

    /** The server spells other types in its own way, and forgets an array's dimensions. */
    private static boolean differ(SqlType found, SqlType modelled) {
        return found.element().family() != Family.OTHER
                && modelled.element().family() != Family.OTHER
                && !(found.name()
                                .replace("bpchar", "char")
                                .equals(modelled.name().replace("bpchar", "char"))
                        && found.modifier(0, -1) == modelled.modifier(0, -1)
                        && found.modifier(1, 0) == modelled.modifier(1, 0));
    }
}
