package dev.stagecraft.migration;

import dev.stagecraft.testing.TestDatabase;
import java.util.ArrayList;
import java.util.List;

/** All that Stagecraft puts into a database but the rows of entities, as lines of text. Column order and sequences' names are left out. */
enum Catalog {
    EXACT,
    /** Reads a constraint that binds only live rows, since the history does not pass it, as the usual one. */
    OF_LIVE_ROWS;

    private String buildObjectsSql() {
        return """
            with relations as (
                select oid::regclass::text as name, * from pg_class
                where relnamespace in (select oid from pg_namespace where nspname !~ '^(pg_|information_schema)')
            ), routines as (
                select oid::regprocedure::text as name, * from pg_proc
                where pronamespace in (select oid from pg_namespace where nspname !~ '^(pg_|information_schema)')
            ), constraints as (
                select r.name, c.*, %1$s and (conname ~ '^dq_required_' or contype = 'x') as live
                from pg_constraint c join (select name, name::regclass as id from relations) r on id = conrelid where contype <> 'n'
            )
            select concat_ws(' ', 'relation', name, relkind, relreplident, reloptions, obj_description(name::regclass, 'pg_class'),
                             case when relkind = 'v' then pg_get_viewdef(name::regclass) end,
                             case when relkind = 'i' and not (%1$s and name ~ '_uq"?$') then pg_get_indexdef(name::regclass) end)
            from relations where relkind <> 'S'
            union all
            select concat_ws(' ', 'column', name, attname, format_type(atttypid, atttypmod), attidentity, pg_get_expr(adbin, adrelid),
                             attnotnull or exists (
                                 select from constraints where live and contype = 'c' and conrelid = attrelid and attnum = any (conkey)),
                             col_description(attrelid, attnum))
            from relations join pg_attribute on attrelid = name::regclass and attnum > 0 and not attisdropped
            left join pg_attrdef on (adrelid, adnum) = (attrelid, attnum) where relkind in ('r', 'v')
            union all
            select concat_ws(' ', 'constraint', name, conname, case when not (%1$s and conname ~ '_uq$') then pg_get_constraintdef(oid) end)
            from constraints where not (live and contype = 'c')
            union all
            select concat_ws(' ', pg_get_triggerdef(oid), tgenabled) from pg_trigger where not tgisinternal
            union all
            select concat_ws(' ', pg_get_functiondef(oid), obj_description(oid, 'pg_proc')) from routines
            union all
            select concat_ws(' ', 'policy', tablename, policyname, qual) from pg_policies
            union all
            select concat_ws(' ', 'grant', privilege_type, name, grantee::regrole)
            from (select name, relacl as acl, relowner as owner from relations
                  union all select name, coalesce(proacl, acldefault('f', proowner)), proowner from routines) o, aclexplode(acl)
            where grantee <> owner""".formatted(this == OF_LIVE_ROWS);
    }

    private static final List<String> DECLARED = List.of("""
            artefact_types datasets dataset_dependencies dataset_bundles dataset_bundle_members entities entity_params
            entity_stores entity_probes grants validation_rules references installed_objects""".split("\\s+"));

    List<String> of(TestDatabase database) {
        List<String> lines = new ArrayList<>(database.rows(buildObjectsSql()));
        for (String table : DECLARED) {
            if (database.value("select to_regclass('dq_%s_tbl') is null".formatted(table))
                    .equals("t")) {
                continue; // An existing registry has no tables of datasets.
            }
            lines.addAll(database.rows("select '%s', to_jsonb(t) - 'id' from dq_%1$s_tbl t".formatted(table)));
        }
        return lines;
    }
}
