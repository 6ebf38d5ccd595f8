<@private>
<#assign stores = plan.entities?values?filter(each -> each.ledger??)?map(each -> each.store)>
-- What rules and publishes need in order to read and write tables that exist already.

-- Raises if a table has valid_to. A reference with no open_end calls it, since closed rows would count as parents.
create or replace function ${dq}assert_no_period_fn(p_table regclass) returns boolean
language plpgsql stable parallel safe
as $$
begin
    if exists (select from pg_catalog.pg_attribute where attrelid = p_table and attname = 'valid_to') then
        raise object_not_in_prerequisite_state using message = format(
            'table %s has a valid_to column, but the reference has no open_end: set it to the valid_to of a live row, '
            'or to "any" if every row counts', p_table);
    end if;
    return true;
end $$;
<#if stores?has_content>

-- Raises for a key that was written more than once, since it has several live rows, or else in another tenant.
create or replace function ${dq}miswritten_fn(p_store text, p_key text, p_rows bigint) returns boolean
language plpgsql
as $$
begin
    if p_rows > 1 then
        raise cardinality_violation using message = format('%s has several live rows with the key %s', p_store, p_key),
            hint = 'Remove all but one of them, or add the columns that tell them apart to the model''s key.';
    end if;
    raise exception 'a trigger of % sent a row to another tenant than the target tenant', p_store
        using hint = 'Unset the session''s current tenant (app.current_tenant_id) before publishing.';
end $$;

-- Raises unless p_value, of a column that is unique among all versions, is null: the closed version keeps it.
create or replace function ${dq}reject_unique_value_fn(p_store regclass, p_column text, p_value anyelement) returns anyelement
language plpgsql strict
as $$
begin
    raise object_not_in_prerequisite_state using
        message = format('a new version in %s cannot keep %I = %L: the column is unique among closed rows too', p_store, p_column, p_value),
        hint = 'Limit its unique index to live rows with a "where" clause, or give the column a default if each version needs a new value.';
end $$;

-- Fills in the columns that a new version takes over from the row it replaces: all but those that are written, those
-- that the table computes, and those that it fills with a new value for each version.
create or replace function ${dq}carry_fn(p_store regclass, p_written text[], p_sql text) returns text
language sql stable
as $$
    select replace(replace(p_sql,
        ', {carried}', coalesce(string_agg(format(', %I', attname), '' order by attnum), '')),
        ', {l.carried}', coalesce(string_agg(', ' || case when is_row_id
            then format('%s(%L, %L, l.%3$I)', ${sql.literal(dq + "reject_unique_value_fn")}, p_store, attname)
            else format('l.%I', attname) end, '' order by attnum), ''))
    from pg_catalog.pg_attribute a, lateral (
        select bool_or(indpred is null and not exists (
            select from unnest(key_columns) k (attnum) left join pg_catalog.pg_attribute o on (o.attrelid, o.attnum) = (p_store, k.attnum)
            where k.attnum <> a.attnum and o.attname is distinct from 'tenant_id')) as is_row_id  -- null if in no unique index
        from pg_catalog.pg_index, lateral (select (indkey::smallint[])[0:indnkeyatts - 1]) i (key_columns)
        where indrelid = p_store and indisunique and a.attnum = any (key_columns)) u
    where attrelid = p_store and attnum > 0 and not attisdropped and attname <> all (p_written) and attgenerated = ''
      and case when is_row_id then not (attnotnull or atthasdef) else attidentity = '' or is_row_id is not null end
$$;

-- The column by which a table itself tells its rows apart, such as a serial id; null if it has none.
create or replace function ${dq}id_column_fn(p_store regclass) returns text
language sql stable parallel safe
as $$
    select attname from pg_catalog.pg_attribute
    where attrelid = p_store and not attisdropped and (attidentity <> '' or atthasdef and exists (
        select from pg_catalog.pg_index where indrelid = p_store and indisunique and indnkeyatts = 1 and indkey[0] = attnum))
    order by attnum limit 1
$$;

-- Moves a serial column's sequence past the values that a publish gave it, or the table's next insert would repeat one.
-- No rollback undoes that, so a dry run leaves it out.
create or replace procedure ${dq}advance_pr(p_run ${dq}run_records_tbl, p_store text, p_column text)
language plpgsql
as $$
declare
    v pg_catalog.pg_sequence;
begin
    select * into v from pg_catalog.pg_sequence where seqrelid = pg_get_serial_sequence(p_store, p_column)::regclass and seqincrement > 0;
    if has_sequence_privilege(v.seqrelid, 'select') and has_sequence_privilege(v.seqrelid, 'update')
            and (p_run.params ->> 'dry_run')::boolean is not true then
        execute format('select setval($1, top) from %s, (select max(%I) from %s) t (top) '
                       'where top >= last_value + is_called::integer and top <= $2', v.seqrelid::regclass, p_column, p_store)
        using v.seqrelid, v.seqmax;
    end if;
end $$;
</#if>
<#if stores?filter(store -> store.existing.triggers)?has_content>

-- The functions below serve tables that version their own rows. `p_rows` are live rows of `p_store`.

-- The condition for the versions of the rows $1, or for the live ones alone.
create or replace function ${dq}versions_fn(p_store text, p_live boolean) returns text
language sql stable
as $$
    select format('(%1$s) in (select %1$s from unnest($1)) and %2$s',
                  case when tenant then 'tenant_id, ' else '' end || key, case when p_live then live else 'true' end)
    from ${dq}entity_stores_tbl where store = p_store limit 1
$$;

-- A trigger that stamps current_timestamp cannot close a row that this transaction wrote: the period would be empty.
-- So the versions that this transaction wrote, which no other has seen, each move back by a microsecond.
create or replace function ${dq}make_room_fn(p_store text, p_rows anyarray) returns boolean
language plpgsql
as $$
declare
    v_tick constant interval := '1 microsecond';
    v_versions constant text := ${dq}versions_fn(p_store, false);
    v_at timestamptz := current_timestamp;
    v_ours p_rows%type := array(select dq_row from unnest(p_rows) dq_row where valid_from = current_timestamp);
    v_taken boolean := cardinality(v_ours) > 0;
    v_bound text;
begin
    while v_taken loop
        v_at := v_at - v_tick;
        execute format('select count(*) > 0 from %s where %s and $2 in (valid_from, valid_to)', p_store, v_versions)
        into v_taken using v_ours, v_at;
    end loop;
    while v_at < current_timestamp loop
        foreach v_bound in array '{valid_to, valid_from}'::text[] loop
            execute format('update %1$s set %2$s = $2 where %3$s and %2$s = $3', p_store, v_bound, v_versions) using v_ours, v_at, v_at + v_tick;
        end loop;
        v_at := v_at + v_tick;
    end loop;
    return true;
end $$;

-- The key of one of the rows that the table no longer holds; null if it holds all. With p_closed, only closed versions count.
-- make_room_fn may have moved a version's start back by a microsecond.
create or replace function ${dq}find_erased_key_fn(p_store text, p_rows anyarray, p_closed boolean) returns text
language plpgsql
as $$
declare
    v_store constant ${dq}entity_stores_tbl := (select s from ${dq}entity_stores_tbl s where store = p_store limit 1);
    v_key text;
begin
    execute format($q$select min(row(%1$s)::text) from (
                          select %2$s %1$s, valid_from from unnest($1)
                          except select %2$s %1$s, valid_from + dq_shift from %3$s, unnest('{0, 1 microsecond}'::interval[]) dq_shift
                          where %4$s and ($2 and %5$s) is not true) erased$q$,
                   v_store.key, case when v_store.tenant then 'tenant_id,' end, p_store, ${dq}versions_fn(p_store, false), v_store.live)
    into v_key using p_rows, p_closed;
    return v_key;
end $$;

-- Raises if the table has left more live rows with these keys than it should, or has erased one of the rows.
create or replace function ${dq}expect_live_fn(p_store text, p_rows anyarray, p_count bigint) returns boolean
language plpgsql
as $$
declare
    v_cause constant text := case p_count when 0 then 'delete rule' else 'insert trigger' end;
    v_count bigint;
    v_erased_key text;
begin
    if cardinality(p_rows) = 0 then
        return true;
    end if;
    execute format('select count(*) from %s where %s', p_store, ${dq}versions_fn(p_store, true)) into v_count using p_rows;
    if v_count > p_count then
        raise exception 'the % of % left % of the rows live that it was to close', v_cause, p_store::regclass, v_count - p_count
            using hint = 'If it stamps current_timestamp, another transaction may have written them since this one began: publish again.';
    end if;
    v_erased_key := ${dq}find_erased_key_fn(p_store, p_rows, true);
    if v_erased_key is not null then
        raise triggered_action_exception using
            message = format('a rule or trigger of %s erased the version with key %s instead of closing it', p_store::regclass, v_erased_key),
            hint = 'Make it set valid_to and keep the row. If the table keeps no closed rows, set "history: false" and remove "triggers".';
    end if;
    return true;
end $$;

-- Whether the table's own rule or trigger keeps a row that is deleted. It deletes the first of p_rows, and rolls that back.
create or replace function ${dq}is_soft_delete_fn(p_store text, p_rows anyarray) returns boolean
language plpgsql
as $$
declare
    v_deleted_count bigint;
    v_is_kept boolean;
    v_constraint text;
begin
    if not exists (select from pg_catalog.pg_rewrite where ev_class = p_store::regclass and ev_type = '4' and is_instead)
            and not exists (select from pg_catalog.pg_trigger where tgrelid = p_store::regclass and tgtype & 11 = 11) then  -- before delete, for each row
        return false;
    end if;
    perform ${dq}make_room_fn(p_store, p_rows[1:1]);
    execute format('delete from %s where %s', p_store, ${dq}versions_fn(p_store, true)) using p_rows[1:1];
    get diagnostics v_deleted_count = row_count;
    v_is_kept := ${dq}find_erased_key_fn(p_store, p_rows[1:1], false) is null
        -- A trigger may keep a copy and let the delete proceed, which starts foreign key actions.
        and (v_deleted_count = 0 or not exists (select from ${dq}list_cascading_keys_fn(p_store::regclass, null)));
    raise sqlstate 'SC002';
exception
    when sqlstate 'SC002' then
        return v_is_kept;
    when foreign_key_violation or restrict_violation then
        get stacked diagnostics v_constraint = constraint_name;
        if v_constraint = '' then  -- raised by the trigger, and not by a foreign key on a row that was erased
            raise;
        end if;
        return false;
end $$;

-- Closes the rows that a publish found. A table's own rule or trigger may do that on a delete, and reports no rows.
create or replace function ${dq}close_fn(p_store text, p_found bigint, p_rows anyarray) returns bigint
language plpgsql
as $$
begin
    if cardinality(p_rows) < p_found then
        perform ${dq}retry_fn();
    elsif p_found = 0 then
        return 0;
    end if;
    if ${dq}is_soft_delete_fn(p_store, p_rows) then
        perform ${dq}make_room_fn(p_store, p_rows);
        execute format('delete from %s where %s', p_store, ${dq}versions_fn(p_store, true)) using p_rows;
    else
        execute format('update %s set valid_to = clock_timestamp() where %s', p_store, ${dq}versions_fn(p_store, true)) using p_rows;
    end if;
    perform ${dq}expect_live_fn(p_store, p_rows, 0);
    return p_found;
end $$;

-- Each row's place in an order in which it follows the rows that have what it needs. The arrays have a line for each
-- row, and a column for each kind of need. The walk is depth first, and visits each row once.
create or replace function ${dq}places_fn(p_has text[], p_needs text[]) returns integer[]
language plpgsql immutable strict
set enable_nestloop = off
as $$
declare
    v_kinds constant integer := array_length(p_has, 2);
    v_place integer[] := array_fill(0, array[array_length(p_has, 1)]);
    v_asked integer[] := v_place;  -- how many of its needs each row has looked at
    v_giver integer[];
    v_stack integer[];
    v_top integer;
    v_at integer;
    v_placed integer := 0;
begin
    select array_agg(coalesce((h.n - 1) / v_kinds + 1, 0) order by c.n) into v_giver
    from unnest(p_needs) with ordinality c (value, n)
    left join (select value, n % v_kinds as kind, min(n) as n from unnest(p_has) with ordinality h (value, n) group by 1, 2) h
        on (h.value, h.kind) = (c.value, c.n % v_kinds);
    for v_start in 1 .. cardinality(v_place) loop
        v_top := (v_asked[v_start] = 0)::integer;
        v_stack[1] := v_start;
        while v_top > 0 loop
            v_at := v_stack[v_top];
            if v_asked[v_at] = v_kinds then
                v_placed := v_placed + 1;
                v_place[v_at] := v_placed;
                v_top := v_top - 1;
            else
                v_asked[v_at] := v_asked[v_at] + 1;
                v_stack[v_top + 1] := v_giver[(v_at - 1) * v_kinds + v_asked[v_at]];
                v_top := v_top + (v_asked[v_stack[v_top + 1]] = 0 is true)::integer;
            end if;
        end loop;
    end loop;
    return v_place;
end $$;
</#if>
</@private>
