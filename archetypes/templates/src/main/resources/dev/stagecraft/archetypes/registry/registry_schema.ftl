<@private>
<#assign version = plan.registryVersion>
-- The version of the registry's own tables, and the last of Stagecraft's migrations that ran here.
create table if not exists ${dq}registry_tbl (version integer not null, migration integer);
do $$
declare
    v_version constant integer := (select max(version) from ${dq}registry_tbl);
begin
    if v_version is null then
        insert into ${dq}registry_tbl values (${version});
    elsif v_version > ${version} then
        raise exception 'the registry has schema version %, but this SQL was generated for version ${version}', v_version
            using errcode = 'object_not_in_prerequisite_state', hint = 'Upgrade Stagecraft and generate again.';
    end if;
end $$;

-- A table's columns and constraints, as PostgreSQL spells them. A constraint that a migration bound to live rows, since
-- the history does not pass it, reads as the model's.
create or replace function ${dq}shape_fn(p_table regclass)
returns table (part text, definition text, type text, type_id oid, modifier integer)
language sql stable
as $$
    select 'column ' || quote_ident(a.attname),
           concat_ws(' ', format_type(a.atttypid, a.atttypmod),
                     case when a.attnotnull or exists (
                         select from pg_catalog.pg_constraint
                         where conrelid = p_table and a.attnum = any (conkey) and starts_with(conname, 'dq_required_')
                     ) then 'not null' end,
                     'default ' || pg_get_expr(d.adbin, d.adrelid)),
           format_type(a.atttypid, a.atttypmod), a.atttypid, a.atttypmod
    from pg_catalog.pg_attribute a
    left join pg_catalog.pg_attrdef d on (d.adrelid, d.adnum) = (a.attrelid, a.attnum)
    where a.attrelid = p_table and a.attnum > 0 and not a.attisdropped
    union all
    select 'constraint ' || quote_ident(conname),
           case contype when 'x' then format('UNIQUE (%s, valid_to) DEFERRABLE', replace(
               substring(pg_get_constraintdef(oid) from '^EXCLUDE USING btree [(](.*)[)] WHERE'), ' WITH =', ''))
           else pg_get_constraintdef(oid) end,
           null, null, null
    from pg_catalog.pg_constraint
    where conrelid = p_table and contype in ('c', 'p', 'u', 'x') and conname ~ '_(ck|pk|uq)$'
$$;

-- Stops if a table differs from the model's definition of it. Stagecraft's own tables must be absent or the same.
-- One of the user's, for which `p_also` lists further columns, must have every column, in a type that rounds nothing.
create or replace procedure ${dq}expect_table_pr(p_table text, p_definition text, p_also text[] default null)
language plpgsql
as $$
declare
    v_differences text;
    v_migration constant integer := (select max(migration) from ${dq}registry_tbl);
    v_migrating constant boolean := current_setting('stagecraft.migrating', true) = 'on';
begin
    if to_regclass(p_table) is null and p_also is null then
        return;
    elsif to_regclass(p_table) is null then
        raise exception 'table % does not exist', p_table using hint = 'Create it, or remove "store" from its model.';
    end if;
    begin
        execute format('create temporary table dq_model (%s)', p_definition);
        select string_agg(part || case
                   when t.definition is null then ' is missing'
                   when m.definition is null then ' is not in the model'
                   else format(' is "%s", but the model has "%s"', t.definition, m.definition) end, '; ' order by part)
        into v_differences
        from (select * from ${dq}shape_fn(to_regclass('pg_temp.dq_model'))
              union all select 'column ' || quote_ident(c), '', null, null, null from unnest(p_also) c) m
        full join ${dq}shape_fn(to_regclass(p_table)) t using (part)
        where case
            when m.definition is null and p_definition ~ 'dq_written_by' and part in (  -- a user's generated column of a store takes no value from a write
                select 'column ' || quote_ident(attname) from pg_catalog.pg_attribute where attrelid = to_regclass(p_table) and attgenerated <> '') then false
            when p_also is null then m.definition is distinct from t.definition
            when m.definition is null then false
            when t.definition is null then true
            else not (m.type = t.type or m.type_id = t.type_id and t.modifier = -1
                      or '{text, varchar}'::regtype[]::oid[] @> array[m.type_id, t.type_id]
                      or '{smallint, integer, bigint}'::regtype[]::oid[] @> array[m.type_id, t.type_id]) end;
        raise sqlstate 'SC002';
    exception when sqlstate 'SC002' then  -- undoes the temporary table, and frees its locks
    end;
    if v_differences is not null then
        raise exception 'table % differs from its model: %', p_table, v_differences using hint = case
            when p_also is not null then 'Change the table or the model, so that they agree.'
            when v_migration is null or v_migrating and v_migration = 1 then
                'The first migration must be written from the models as this database has them. If yours was not, or there '
                'is none: take the change back, empty the migrations folder (unless another database has run them), and run '
                '"mvn stagecraft:migrate". Then run it with the change, and apply the migrations in order. '
                'If create.sql built this database from later models, skip the migrations up to those.'
            when v_migrating then 'The table was altered outside the migrations. Undo that, and apply this migration again.'
            else 'Run "mvn stagecraft:migrate", and apply the migrations that have not run here.' end;
    end if;
end $$;
</@private>
