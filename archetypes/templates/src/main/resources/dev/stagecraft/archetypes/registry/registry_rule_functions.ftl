<#-- What the generated SQL of rules and mappings calls. -->
<@private>
<#assign run = dq + "run_records_tbl">
-- Whether a value can be cast to a type. It is slow, so it is asked only after a cast has failed.
create or replace function ${dq}casts_fn(p_value anyelement, p_type text) returns boolean
language plpgsql stable
as $$
begin
    execute format('select $1::%s', p_type) using p_value;
    return true;
exception when data_exception or integrity_constraint_violation then
    return false;
end $$;

-- A version 4 uuid that is the same for one salt and key: two hashes of the key, seeded by the salt.
create or replace function ${dq}surrogate_fn(p_salt uuid, p_key text) returns uuid
language sql immutable
as $$
    select encode(int8send(hashtextextended(p_key, uuid_hash_extended(p_salt, 1)) & (~x'f000'::bigint) | x'4000'::bigint)
               || int8send(hashtextextended(p_key, uuid_hash_extended(p_salt, 2)) & x'3fffffffffffffff'::bigint
                           | x'8000000000000000'::bigint), 'hex')::uuid
$$;

-- Some columns of the valid, the invalid or all rows, in each of these runs that is of one artefact type.
create or replace function ${dq}peers_fn(p_runs bigint[], p_artefact_type text, p_which text, p_columns text, p_source text default null)
returns setof record
language plpgsql stable
as $$
declare
    v_run ${run};
begin
    for v_run in select * from ${run} where id = any (p_runs) and artefact_type = p_artefact_type loop
        return query execute format('select %s from %s batch', p_columns, ${dq}batch_fn(v_run, p_source, case p_which
            when 'valid' then 'dq_row_id <> all (($1).invalid || ($1).excluded_rows)' when 'invalid' then 'dq_row_id = any (($1).invalid)' end))
        using v_run;
    end loop;
exception when others then  -- the message may quote a value of a component that the caller has no grant of
    raise exception 'the staged rows of dataset "%" could not be read; validate it to see why', v_run.dataset_code using errcode = sqlstate;
end $$;

-- Whether each of the tenant's live rows in an existing table is known to have a dataset. It compares checksums of the
-- keys and marks, which is several times cheaper than a join. p_mark is SQL over the row `l`; null for an unmodelled id.
create or replace function ${dq}is_ledger_complete_fn(p_run ${run}, p_store text, p_mark text, out is_complete boolean)
language plpgsql stable set enable_seqscan = on
as $$
declare
    v_store ${dq}entity_stores_tbl;
    v_checksums text;
begin
    if p_run.probed <> '{}' then  -- a scan would cost more than the rest of the publish
        is_complete := false;
        return;
    end if;
    select * into v_store from ${dq}entity_stores_tbl where (artefact_type, store) = (p_run.artefact_type, p_store);
    select string_agg(format('(select array[count(*), sum(%s)] from %s batch)', ${dq}hash_fn(p_run, batch, v_store.key || ', dq_mark'), batch), ' = ')
    into v_checksums
    from (values (p_store, v_store.live, coalesce(p_mark, quote_ident(${dq}id_column_fn(p_store::regclass)) || '::text', 'null::text')),
                 (v_store.ledger, 'true', case v_store.live when 'true' then 'dq_id' else 'dq_valid_from' end)) t (name, live, mark),
         format('(select %s, %s as dq_mark from %s l where %s%s)', v_store.key, mark, name, live,
                case when v_store.tenant then ' and tenant_id = ($1).tenant_id' end) batch;
    execute 'select ' || v_checksums into is_complete using p_run;
end $$;

-- Of nodes that each name a parent, those on a cycle. Each node is visited once.
create or replace function ${dq}cyclic_fn(p_nodes text[], p_parents text[]) returns setof text
language plpgsql immutable
as $$
declare
    v_parent integer[];
    v_path_of integer[] := array_fill(0, array[coalesce(cardinality(p_nodes), 0)]);
    v_cyclic integer[] := '{}';
    v_at integer;
begin
    select array_agg(p.n order by c.n) into v_parent
    from unnest(p_parents) with ordinality c (parent, n)
    left join (select node, min(n) as n from unnest(p_nodes) with ordinality p (node, n) group by node) p on p.node = c.parent;

    for v_start in 1 .. cardinality(v_path_of) loop
        v_at := v_start;
        while v_path_of[v_at] = 0 loop
            v_path_of[v_at] := v_start;
            v_at := v_parent[v_at];
        end loop;
        while v_path_of[v_at] = v_start loop  -- the path ran into itself, so go round once more
            v_path_of[v_at] := -1;
            v_cyclic := v_cyclic || v_at;
            v_at := v_parent[v_at];
        end loop;
    end loop;
    return query select node from unnest(p_nodes) with ordinality c (node, n) join unnest(v_cyclic) n using (n);
end $$;

-- The valid nodes whose new parent would close a cycle because an invalid node keeps its live parent. Such a node keeps
-- its live parent too, which can close another cycle. The walk stacks only nodes that move, each once, and compresses
-- the paths between them, so a whole cascade takes one pass.
create or replace function ${dq}find_blocked_moves_fn(p_nodes text[], p_parents text[], p_live_parents text[], p_valid boolean[])
returns setof text
language plpgsql immutable strict
as $$
declare
    v_parent integer[];
    v_live_parent integer[];
    v_moves boolean[];
    v_depth integer[] := array_fill(0, array[cardinality(p_nodes)]);  -- a node's index in v_stack
    v_stack integer[] := v_depth;
    v_top integer;
    v_path integer[];
    v_blocked integer[] := '{}';
    v_at integer;
    v_node integer;
begin
    with nodes as (select * from unnest(p_nodes, p_parents, p_live_parents, p_valid) with ordinality c (node, parent, live_parent, valid, n)),
         indexes as (select distinct on (node) node, n from nodes order by node, valid desc)
    select array_agg(case when valid then p.n else l.n end order by c.n), array_agg(l.n order by c.n),
           array_agg(valid and parent is distinct from live_parent order by c.n)
    into v_parent, v_live_parent, v_moves
    from nodes c left join indexes p on p.node = c.parent left join indexes l on l.node = c.live_parent;

    for v_start in 1 .. cardinality(p_nodes) loop
        continue when not v_moves[v_start];
        v_at := v_start;
        v_top := 0;
        loop
            v_path := '{}';
            while not v_moves[v_at] loop  -- clearing each link ends the walk on a cycle of live rows
                v_path := v_path || v_at;
                v_node := v_at;
                v_at := v_parent[v_node];
                v_parent[v_node] := null;
            end loop;
            foreach v_node in array v_path loop
                v_parent[v_node] := v_at;
            end loop;
            exit when v_at is null;
            if v_depth[v_at] = 0 then
                v_top := v_top + 1;
                v_stack[v_top] := v_at;
                v_depth[v_at] := v_top;
                v_at := v_parent[v_at];
            else
                foreach v_node in array v_stack[v_depth[v_at]:v_top] loop
                    v_moves[v_node] := false;
                    v_parent[v_node] := v_live_parent[v_node];
                    v_blocked := v_blocked || v_node;
                end loop;
                v_top := v_depth[v_at] - 1;
            end if;
        end loop;
        foreach v_node in array v_stack[:v_top] loop  -- these reach a root, so they count as roots from now on
            v_moves[v_node] := false;
            v_parent[v_node] := null;
        end loop;
    end loop;
    return query
    select node from unnest(p_nodes) with ordinality c (node, n) join unnest(v_blocked) n using (n)
    except  -- the cycles of the staged rows themselves
    select ${dq}cyclic_fn(array_agg(node), array_agg(parent))
    from unnest(p_nodes, p_parents, p_live_parents, p_valid) c (node, parent, live_parent, valid) where valid or parent = live_parent;
end $$;

-- Of rows that each need another, those whose need is null or invalid, and those that need these at any distance.
-- The needs of one row are a range of positions, so a step costs no join, and a chain takes linear time.
create or replace function ${dq}dependants_fn(p_rows bigint[], p_needs bigint[], p_invalid bigint[])
returns setof bigint
language sql immutable strict
as $$
    with recursive links as (
        select id, need, row_number() over (order by need)::integer as n from unnest(p_rows, p_needs) l (id, need)
    ), onward as (
        select array_agg(coalesce(d.low, 1) order by l.n) as low, array_agg(coalesce(d.high, 0) order by l.n) as high
        from links l left join (select need, min(n) as low, max(n) as high from links group by need) d on d.need = l.id
    ), broken (n) as (
        select n from links l left join unnest(p_invalid) i on i = l.need where l.need is null or i is not null
        union
        select generate_series((select low from onward)[n], (select high from onward)[n]) from broken)
    select id from links join broken using (n)
$$;
</@private>
