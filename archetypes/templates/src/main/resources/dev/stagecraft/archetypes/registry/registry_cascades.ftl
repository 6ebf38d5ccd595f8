<@private>
<#if plan.entities?values?filter(each -> each.ledger??)?has_content>
-- Finds the rows that foreign key actions delete or update when a publish writes an existing table.
drop procedure if exists ${dq}watch_cascades_pr;

-- Two transaction-local settings hold JSON arrays of cascades: {store, constraint, action, table, row_count, keys}.
-- "keys" is null unless a model writes the table. stagecraft.cascaded_deletes lists the cascades that deleted such rows,
-- and stagecraft.unexpected_cascades those that no model allows and that no later write of the publish has superseded.
create or replace function ${dq}get_cascades_fn(p_setting text) returns jsonb
language sql stable
as $$ select coalesce(nullif(current_setting('stagecraft.' || p_setting, true), ''), '[]')::jsonb $$;

-- The query for the ids, as tableoid/ctid, of the rows of each store that a statement deletes (column_name is null), or
-- in which it changes column_name. p_steps is the argument of count_cascades_fn; $1 in the query is the run.
create or replace function ${dq}list_row_writes_fn(p_artefact_type text, p_steps jsonb)
returns table (store text, is_allowed boolean, column_name text, rows_sql text)
language sql stable
as $$
    select store, allow_cascade, w.name, 'select concat(dq_table, ''/'', dq_row) from ' || w.source
    from jsonb_to_recordset(p_steps) s (store text, history boolean, closes boolean, columns text[], allow_cascade boolean)
    join ${dq}entity_stores_tbl using (store), lateral (
        select case when history then 'valid_to' end, missing_function || '($1)' where closes
        union all
        select name, format('%s($1) c where dq_action = ''updated''', changes_function) || case when history then '' else format(
            ' and (select l.%2$I is distinct from c.%2$I from %1$s l where (l.tableoid, l.ctid) = (c.dq_table, c.dq_row))', store, name) end
        from unnest(columns) name) w (name, source)
    where artefact_type = p_artefact_type
$$;

-- The foreign keys whose action follows a delete from p_table (p_column is null), or an update of its p_column.
create or replace function ${dq}list_cascading_keys_fn(p_table regclass, p_column text)
returns table (name text, action text, child regclass, child_columns text[], parent regclass, child_list text, parent_list text)
language sql stable
as $$
    select conname, concat('on ', case when p_column is null then 'delete ' else 'update ' end,
                           case type when 'c' then 'cascade' when 'n' then 'set null' else 'set default' end),
           conrelid, k.child_columns, confrelid, k.child_list, k.parent_list
    from pg_catalog.pg_constraint, lateral (select case when p_column is null then confdeltype else confupdtype end) t (type), lateral (
        select array_agg(c.attname::text), array_agg(p.attname::text),
               string_agg(quote_ident(c.attname), ', ' order by n), string_agg(quote_ident(p.attname), ', ' order by n)
        from unnest(conkey, confkey) with ordinality u (child_number, parent_number, n)
        join pg_catalog.pg_attribute c on (c.attrelid, c.attnum) = (conrelid, child_number)
        join pg_catalog.pg_attribute p on (p.attrelid, p.attnum) = (confrelid, parent_number)
    ) k (child_columns, parent_columns, child_list, parent_list)
    where contype = 'f' and conparentid = 0 and type in ('c', 'n', 'd') and (p_column is null or p_column = any (parent_columns))
      and confrelid = any (array(select p_table union select relid from pg_partition_tree(p_table) union select pg_partition_ancestors(p_table)))
$$;

-- Runs before a statement of a write function. Follows the foreign key actions that the statement starts, to any depth,
-- records them in the two settings, and returns the number of rows that those of stores with allow_cascade change.
-- p_steps has {store, history, closes, columns, allow_cascade} for each existing table that the statement writes.
create or replace function ${dq}count_cascades_fn(p_run ${dq}run_records_tbl, p_steps jsonb) returns bigint
language plpgsql
as $$
declare
    v_filter constant text := $q$(tableoid, ctid) in (select split_part(id, '/', 1)::oid, split_part(id, '/', 2)::tid from unnest($1) id)$q$;
    v_queue jsonb[] := array(
        select to_jsonb(w) || jsonb_build_object('relation', store) from ${dq}list_row_writes_fn(p_run.artefact_type, p_steps) w
        where exists (select from ${dq}list_cascading_keys_fn(store::regclass, column_name)));
    v_index integer := 0;
    v_write record;
    v_key record;
    v_child ${dq}entity_stores_tbl;
    v_rows text[];
    v_rows_sql text;
    v_visited text[] := '{}';  -- is_allowed, constraint and row id
    v_counted text[] := '{}';
    v_keys jsonb;
    v_cascade jsonb;
begin
    while v_index < cardinality(v_queue) loop
        v_index := v_index + 1;
        select * into v_write from jsonb_to_record(v_queue[v_index])
            w (store text, is_allowed boolean, relation regclass, column_name text, rows_sql text, row_ids text[]);
        if v_write.row_ids is null then
            execute format('select array(%s)', v_write.rows_sql) into v_rows using p_run;
            v_write.row_ids := v_rows;
        end if;
        continue when v_write.row_ids = '{}';
        for v_key in select *, concat(v_write.is_allowed, action, name, ' ') as prefix from ${dq}list_cascading_keys_fn(v_write.relation, v_write.column_name) loop
            if not has_table_privilege(v_key.child, 'select') or row_security_active(v_key.child) then
                continue when v_write.is_allowed;
                raise insufficient_privilege using
                    message = format('foreign key %I of %s is "%s", and role %I cannot read all its rows to check what the write to %s changes',
                                     v_key.name, v_key.child, v_key.action, current_user, v_write.store),
                    hint = 'Let that role select all rows of the table, or set "allow_cascade: true" in the model''s "store".';
            end if;
            execute format($q$select array(select concat(tableoid, '/', ctid) from %s where (%s) in (select %s from %s where %s)
                                           except select substr(id, length($3) + 1) from unnest($2) id where starts_with(id, $3))$q$,
                           v_key.child, v_key.child_list, v_key.parent_list, v_key.parent, v_filter)
            into v_rows using v_write.row_ids, v_visited, v_key.prefix;
            for v_rows_sql in  -- the statement itself deletes the row, or gives it another parent, before the action runs
                select rows_sql from ${dq}list_row_writes_fn(p_run.artefact_type, p_steps)
                where v_rows <> '{}' and store::regclass = v_key.child
                  and (column_name is null or column_name = any (v_key.child_columns) and column_name <> 'valid_to')
            loop
                execute format('select array(select unnest($2) except %s)', v_rows_sql) into v_rows using p_run, v_rows;
            end loop;
            continue when v_rows = '{}';

            v_visited := v_visited || array(select v_key.prefix || unnest(v_rows));
            v_queue := v_queue || array(
                select jsonb_build_object('store', v_write.store, 'is_allowed', v_write.is_allowed, 'relation', v_key.child, 'column_name', name, 'row_ids', v_rows)
                from unnest(case v_key.action when 'on delete cascade' then '{null}' else v_key.child_columns end) name);
            select * into v_child from ${dq}entity_stores_tbl where to_regclass(store) = v_key.child limit 1;
            v_keys := null;
            if found then
                execute format('select jsonb_agg(concat(%s row(%s))) from %s where %s',
                               case when v_child.tenant then 'tenant_id,' end, v_child.key, v_key.child, v_filter)
                into v_keys using v_rows;
            end if;
            v_cascade := jsonb_build_object('store', v_write.store, 'constraint', v_key.name, 'action', v_key.action,
                'table', coalesce(v_child.store, v_key.child::text), 'row_count', cardinality(v_rows), 'keys', v_keys);
            perform set_config('stagecraft.' || name, (${dq}get_cascades_fn(name) || v_cascade)::text, true)
            from (values ('cascaded_deletes', v_keys is not null and v_key.action = 'on delete cascade'),
                         ('unexpected_cascades', not v_write.is_allowed)) s (name, applies)
            where applies;
            if v_write.is_allowed then
                v_counted := v_counted || v_rows;
            end if;
        end loop;
    end loop;
    return (select count(distinct id) from unnest(v_counted) id);
end $$;

-- Runs before a write to p_store, which earlier cascades may have reached. It raises if the write would insert a row that
-- one of them deleted: the row was to move to another parent, and would lose its id and all that is not staged.
-- The rows that p_keys_sql selects, which the write would have updated or deleted anyway, are no longer unexpected.
create or replace procedure ${dq}reconcile_cascades_pr(p_run ${dq}run_records_tbl, p_store text, p_keys_sql text default null)
language plpgsql
as $$
declare
    v_path constant jsonpath := '$[*] ? (@.table == $store).keys[*]';
    v_variables constant jsonb := jsonb_build_object('store', p_store);
    v_unexpected jsonb := ${dq}get_cascades_fn('unexpected_cascades');
    v_store ${dq}entity_stores_tbl;
    v_keys text[];
    v_key text;
begin
    v_keys := array(select jsonb_path_query(${dq}get_cascades_fn('cascaded_deletes'), v_path, v_variables) #>> '{}');
    if v_keys <> '{}' then
        select * into v_store from ${dq}entity_stores_tbl where (artefact_type, store) = (p_run.artefact_type, p_store);
        execute format($q$select min(row(%1$s)::text) from %2$s($1) where dq_action = 'inserted' and concat(%3$s row(%1$s)) = any ($2)$q$,
                       v_store.key, v_store.changes_function, case when v_store.tenant then '($1).tenant_id,' end)
        into v_key using p_run, v_keys;
        if v_key is not null then
            raise exception 'row % of % went with its parent, by a foreign key''s cascade, and would come back as a new row', v_key, p_store
                using hint = 'Publish with upsert first, which moves it. Or make the key "on delete no action deferrable initially deferred".';
        end if;
    end if;
    v_keys := array(select jsonb_path_query(v_unexpected, v_path, v_variables) #>> '{}');
    if v_keys <> '{}' and p_keys_sql is not null then
        execute format('select array(select unnest($2) except (%s))', p_keys_sql) into v_keys using p_run, v_keys;
        select jsonb_agg(case when c ->> 'table' = p_store then c || jsonb_build_object('keys', keys, 'row_count', cardinality(keys)) else c end)
        into v_unexpected
        from jsonb_array_elements(v_unexpected) c,
             lateral (select array(select jsonb_path_query(c, '$.keys[*]') #>> '{}' intersect select unnest(v_keys))) k (keys);
        perform set_config('stagecraft.unexpected_cascades', v_unexpected::text, true);
    end if;
end $$;

-- Runs after the last write of a publish.
create or replace procedure ${dq}reject_cascades_pr()
language plpgsql
as $$
declare
    v_message text;
    v_stores text;
begin
    select string_agg(format('%s rows of %s (foreign key %I, %s)', row_count, "table", "constraint", action), ', ' order by "table", "constraint"),
           string_agg(distinct store, ', ')
    into v_message, v_stores
    from (select store, "table", "constraint", action, sum(row_count) as row_count
          from jsonb_to_recordset(${dq}get_cascades_fn('unexpected_cascades')) c (store text, "table" text, "constraint" text, action text, row_count bigint)
          where row_count > 0 group by 1, 2, 3, 4) c;
    if v_message is not null then
        raise restrict_violation using message = format('the write to %s would also delete or update %s', v_stores, v_message),
            hint = 'Keep the referenced rows, change the referencing rows first, or set "allow_cascade: true" in the model''s "store".';
    end if;
    perform set_config('stagecraft.unexpected_cascades', '', true);
end $$;
</#if>
</@private>
