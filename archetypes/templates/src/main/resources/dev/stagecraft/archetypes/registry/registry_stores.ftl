<@private>
-- The functions that the triggers of generated stores share. Like the stores, they outlast drop.sql.

-- The search_path for work on some tables, in which their types and triggers behave as in a user's session. It holds the
-- schemas of their columns' types. Unless every role may create objects there, it also holds the default search_path of
-- the owner and the database, and the schemas of the tables, their trigger functions and the extensions.
create or replace function ${dq}get_search_path_fn(p_tables regclass[]) returns text
language plpgsql stable set jit = off set plan_cache_mode = force_generic_plan
as $$
begin
    return (
        with recursive types (id) as (
            select atttypid from pg_catalog.pg_attribute where attrelid = any (p_tables) and attnum > 0
            union
            select (select greatest(typbasetype, typelem) from pg_catalog.pg_type where oid = id) from types where id >= 16384  -- not built in
        ), schemas (id, required, rank) as (
            select to_regnamespace(${sql.literal(sql.name(settings.schema))})::oid, true, 0::bigint
            union all
            select to_regnamespace(name[1]), false, n
            from pg_catalog.pg_db_role_setting, unnest(setconfig) setting,
                 regexp_matches(substring(setting from '^search_path=(.*)'), '(?:"[^"]+")+|[^, "]+', 'g') with ordinality s (name, n)
            where setrole in (0, (select oid from pg_catalog.pg_roles where rolname = current_user))
              and setdatabase in (0, (select oid from pg_catalog.pg_database where datname = current_database()))
            union all
            select (select typnamespace from pg_catalog.pg_type where oid = id), true, 1000 from types where id >= 16384
            union all
            select (select relnamespace from pg_catalog.pg_class where oid = t), false, 1001 from unnest(p_tables) t
            union all
            select (select pronamespace from pg_catalog.pg_proc where oid = tgfoid), false, 1002 from pg_catalog.pg_trigger where tgrelid = any (p_tables)
            union all
            select to_regnamespace('public'), false, 1003
            union all
            select extnamespace, false, 1004 from pg_catalog.pg_extension)
        select string_agg(id::regnamespace::text, ', ' order by rank, id::regnamespace::text collate "C") || ', pg_temp'
        from (select id, min(rank) as rank from schemas where id <> 'pg_catalog'::regnamespace
              group by id having bool_or(required) or not has_schema_privilege('public', id, 'create')) s);
end $$;

-- Gives a store's row trigger function the search_path of p_store, which costs too much to derive for each row.
create or replace procedure ${dq}set_function_search_path_pr(p_function regproc, p_store regclass)
language plpgsql
as $$
begin
    execute format('alter function %s() set search_path = %s', p_function, ${dq}get_search_path_fn(array[p_store]));
end $$;

-- Raises if plain SQL sets valid_from or valid_to to a future time. p_old is null for an insert.
create or replace function ${dq}reject_future_period_fn(p_store regclass, p_new record, p_old record) returns void
language plpgsql
as $$
declare
    v_is_end constant boolean := p_new.valid_to > clock_timestamp() and p_new.valid_to < 'infinity';
begin
    if v_is_end or p_new.valid_from > clock_timestamp() and p_new.valid_from is distinct from p_old.valid_from then
        raise check_violation using
            message = format('%s.%s cannot be set to %s, which is in the future', p_store,
                case when v_is_end then 'valid_to' else 'valid_from' end, case when v_is_end then p_new.valid_to else p_new.valid_from end),
            hint = 'The period records when a row was stored. Omit the value or use now(), and keep effective dates in columns of the entity.';
    end if;
end $$;

-- Raises unless the periods of two versions of p_key are disjoint, and in the order of their version numbers.
create or replace function ${dq}reject_overlap_fn(p_store regclass, p_key text, p_new record, p_stored record) returns void
language plpgsql
as $$
begin
    if p_stored.version < p_new.version and p_stored.valid_to > p_new.valid_from
        or p_stored.version > p_new.version and p_stored.valid_from < p_new.valid_to
    then
        raise exclusion_violation using
            message = format('version %s of key "%s" in %s, from %s to %s, overlaps or is out of order with version %s, from %s to %s',
                p_new.version, p_key, p_store, p_new.valid_from, p_new.valid_to, p_stored.version, p_stored.valid_from, p_stored.valid_to),
            hint = 'Give each version a period that ends no later than the next version starts.';
    end if;
end $$;

-- Always empty. See dq_lock_key_fn.
create table if not exists ${dq}key_locks_tbl (key_hash bigint primary key);

-- Locks a key that has no row until the transaction ends. Without it, two upserts of a new key would collide in the
-- primary key, which is not their conflict target. An insert waits for the uncommitted insert of its value even if that
-- row is deleted again; advisory locks would exhaust shared memory in a bulk insert.
create or replace function ${dq}lock_key_fn(p_key_hash bigint) returns void
language plpgsql
as $$
declare
    v_row tid;
begin
    insert into ${dq}key_locks_tbl values (p_key_hash) returning ctid into v_row;
    delete from ${dq}key_locks_tbl where ctid = v_row;
end $$;

-- An "insert ... on conflict do update" fires this for insert and then for update. Its row trigger then locks even a
-- live row, so that no other transaction closes that before the conflict is resolved.
create or replace function ${dq}detect_upsert_fn() returns trigger
language plpgsql
as $$
begin
    perform pg_catalog.set_config('stagecraft.statement_event', tg_op, true);
    return null;
end $$;

-- p_row with null in its generated columns, as a trigger before update sees them in the new row.
create or replace function ${dq}clear_generated_columns_fn(p_store regclass, p_row record) returns record
language plpgsql stable
as $$
begin
    return jsonb_populate_record(p_row, (
        select jsonb_object_agg(attname, null) from pg_catalog.pg_attribute where attrelid = p_store and attnum > 0 and attgenerated <> ''));
end $$;

-- A row that plain SQL updates under the same key, as it is stored. A change of dq_dataset_id alone makes no version.
create or replace function ${dq}next_version_fn(p_new record, p_old record) returns record
language plpgsql
as $$
begin
    p_old.dq_dataset_id := p_new.dq_dataset_id;
    if p_new *= p_old then
        return p_old;
    end if;
    p_new.version := p_old.version + 1;
    p_new.valid_from := greatest(clock_timestamp(), p_old.valid_from + '1 microsecond');
    p_new.dq_slot := p_old.dq_slot;
    p_new.dq_written_by := ${plan.caller};
    return p_new;
end $$;

-- A row that plain SQL inserts or gives another key, as it is stored. p_last is the key's latest row; for a closed row
-- with a version, the latest that began by that version.
create or replace function ${dq}numbered_fn(p_new record, p_inserted boolean, p_last record) returns record
language plpgsql
as $$
begin
    if p_new.valid_to < 'infinity' and p_new.version is not null then  -- a repeated past version collides
        p_new.dq_slot := case when p_last.version >= p_new.version then p_last.dq_slot else p_new.version end;
        return p_new;
    elsif p_last.valid_to = 'infinity' then  -- so does a second live row, even if another transaction is closing the first
        p_new.version := p_last.version;
        p_new.valid_from := p_last.valid_from;
        p_new.dq_slot := p_last.dq_slot;
        return p_new;
    elsif (p_inserted and p_new.version > coalesce(p_last.version, 0) and p_new.valid_from >= coalesce(p_last.valid_to, '-infinity')) is not true then
        p_new.version := coalesce(p_last.version, 0) + 1;
        p_new.valid_from := greatest(clock_timestamp(), p_last.valid_to);
        p_new.dq_written_by := ${plan.caller};
    end if;
    p_new.dq_slot := p_new.version;
    return p_new;
end $$;

-- Skips an update or a delete of a closed row. It refuses the action of a foreign key, such as "on delete cascade", which
-- would leave closed rows that refer to a missing row.
create or replace function ${dq}protect_history_fn() returns trigger
language plpgsql ${definer()}
as $$
declare
    v_key record;
    v_missing text;
begin
    if pg_trigger_depth() > 1 then
        for v_key in
            select conname, confrelid::regclass as parent, string_agg(format('($1).%I', c.attname), ', ' order by n) as columns,
                   string_agg(format('p.%I operator(%s.%s) ($1).%I', p.attname, oprnamespace::regnamespace, oprname, c.attname), ' and ') as condition
            from pg_catalog.pg_constraint, unnest(conkey, confkey, conpfeqop) with ordinality k (child_column, parent_column, equality, n),
                 pg_catalog.pg_attribute c, pg_catalog.pg_attribute p, pg_catalog.pg_operator o
            where conrelid = tg_relid and contype = 'f' and conparentid = 0
              and case tg_op when 'DELETE' then confdeltype = 'c' else confdeltype in ('n', 'd') or confupdtype in ('c', 'n', 'd') end
              and (c.attrelid, c.attnum, p.attrelid, p.attnum, o.oid) = (conrelid, child_column, confrelid, parent_column, equality)
            group by 1, 2
        loop
            execute format('select concat_ws('', '', %1$s) where num_nulls(%1$s) = 0 and not exists (select from %2$s p where %3$s)',
                           v_key.columns, v_key.parent, v_key.condition)
            into v_missing using old;
            if v_missing is not null then
                raise foreign_key_violation using constraint = v_key.conname,
                    message = format('key (%s) of %s cannot be deleted or changed: the history of %s refers to it by foreign key %I',
                        v_missing, v_key.parent, tg_relid::regclass, v_key.conname),
                    hint = format('To apply the foreign key''s action to the history too, the owner runs the statement between '
                        '"alter table %1$s disable trigger user" and "alter table %1$s enable trigger user", in one transaction.', tg_relid::regclass);
            end if;
        end loop;
    end if;
    if old.valid_to < 'infinity' then
        return null;
    end if;
    return case tg_op when 'DELETE' then old else new end;
end $$;

-- A row that closes keeps its values. It runs for each row that a publish closes, so it qualifies its operators, which
-- costs less than to set the search_path.
create or replace function ${dq}closing_fn() returns trigger
language plpgsql
as $$
begin
    if old.valid_to operator(pg_catalog.<) 'infinity' then
        return null;
    end if;
    old.valid_to := greatest(least(new.valid_to, pg_catalog.clock_timestamp()), old.valid_from operator(pg_catalog.+) '1 microsecond');
    return old;
end $$;

-- Keeps, as closed rows, the versions that a statement replaced or deleted. Its argument matches old and new rows by key;
-- a second one says that the key's type may have no hash.
--
-- A key's rows are told apart by dq_slot, so that an update in place changes no indexed column. A row keeps the version
-- at which it was inserted as its slot: two writers who both think a version is the next cannot both have it, and the
-- highest slot is the latest row. The copy of a replaced version has minus that version.
create or replace function ${dq}archive_fn() returns trigger
language plpgsql ${definer()} set enable_mergejoin = off set enable_nestloop = off set jit = off
as $$
declare
    v_columns text;
    v_values text;
begin
    if not exists (select from old_rows) then
        return null;
    elsif tg_nargs > 1 then
        perform set_config('enable_mergejoin', 'on', true), set_config('search_path', ${dq}get_search_path_fn(array[tg_relid::regclass]), true);
    end if;
    call ${dq}add_trigger_conditions_pr(tg_relid);
    select string_agg(quote_ident(attname), ', '), string_agg(case attname
               when 'valid_to' then $v$greatest(coalesce(n.valid_from, $1), o.valid_from + '1 microsecond')$v$
               when 'dq_slot' then 'case when n.dq_slot = o.dq_slot and n.version > o.version then -o.version else o.dq_slot end'
               else format('o.%I', attname) end, ', ')
    into v_columns, v_values
    from pg_catalog.pg_attribute where attrelid = tg_relid and attnum > 0 and not attisdropped and attgenerated = '';
    perform set_config('stagecraft.is_archiving', 'true', true);
    execute format('insert into %s (%s) overriding system value select %s from old_rows o left join %s '
                   'where n.version is distinct from o.version or n.valid_from <> o.valid_from',
                   tg_relid::regclass, v_columns, v_values, coalesce('new_rows n on ' || tg_argv[0], 'old_rows n on false'))
    using clock_timestamp();
    perform set_config('stagecraft.is_archiving', 'false', true);
    return null;
end $$;

-- For a store with no history: a plain update records its role.
create or replace function ${dq}written_by_fn() returns trigger
language plpgsql set search_path = pg_catalog, pg_temp
as $$
begin
    new.dq_written_by := ${plan.caller};
    return new;
end $$;

create or replace function ${dq}truncating_fn() returns trigger
language plpgsql set search_path = ${sql.name(settings.schema)}, pg_temp
as $$
begin
    if nullif(current_setting('stagecraft.allow_truncate', true), '')::boolean then
        return null;
    end if;
    raise restrict_violation using message = format('%s cannot be truncated: that would pass by its history and its references', tg_relid::regclass),
        hint = 'Use delete. To erase it all the same, first run "set stagecraft.allow_truncate = on".';
end $$;
</@private>
