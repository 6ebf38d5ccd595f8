<@private>
-- Keeps references between generated stores true, for publishes and for plain SQL alike: a live row's parent is live.
-- Where either table is the user's there are no triggers, and it binds publishes alone. Like the stores, this outlasts drop.sql.
create table if not exists ${dq}references_tbl (
    id integer generated always as identity primary key,
    component text not null,
    child regclass,
    child_column text not null,
    child_key text not null,
    child_tenant boolean not null,
    child_live text not null,
    parent regclass,
    parent_column text not null,
    parent_key text not null,
    parent_type text not null,
    parent_tenant boolean not null,
    parent_live text not null,
    shared boolean not null,
    triggered boolean not null,
    outgoing boolean not null default false  -- while its component declares its references anew
);

-- The last transaction of each connection that gave a parent a child. See dq_check_closed_fn.
create table if not exists ${dq}reference_writes_tbl (
    reference_id integer references ${dq}references_tbl on delete cascade,
    backend integer,
    written_in xid8 not null,
    primary key (reference_id, backend)
);

-- Parents that were closed and whose children are still to be checked. A bundle defers the check to its end.
create table if not exists ${dq}closed_values_tbl (
    id bigint generated always as identity primary key,
    reference_id integer not null,
    tenant_id uuid,
    closed text not null
);

-- A trigger's query for the tenant and value of each live row in one transition table, less an update's in the other.
create or replace function ${dq}live_values_fn(p_rows text, p_less text, p_op text, p_column text, p_tenant boolean, p_live text)
returns text
language plpgsql immutable
as $$
declare
    v_select constant text := format('select %s as tenant_id, %I as value from ', case when p_tenant then 'tenant_id' else 'null::uuid' end, p_column);
    v_where constant text := format(' where %I is not null and %s', p_column, p_live);
begin
    return concat(v_select, p_rows, v_where, case p_op when 'UPDATE' then concat(' except ', v_select, p_less, v_where) end);
end $$;

-- The condition for a child that has a live parent. It locks that parent, which so stays live.
create or replace function ${dq}has_parent_fn(r ${dq}references_tbl, p_value text) returns text
language sql immutable
as $$
    select format('exists (select from %s p where p.%I = %s and %s%s for share)', r.parent, r.parent_column, p_value, r.parent_live,
                  case when r.parent_tenant then format(' and p.tenant_id in (%s)', concat_ws(', ',
                      case when r.child_tenant then 'c.tenant_id' end,
                      case when r.shared then '''${settings.systemTenant}''' end)) end)
$$;

-- If the referenced column's type is not built in, sets the search_path to one that holds the type's operators. The
-- caller has a search_path clause, which restores it.
create or replace function ${dq}set_reference_search_path_fn(r ${dq}references_tbl) returns void
language plpgsql
as $$
begin
    perform set_config('search_path', ${dq}get_search_path_fn(array[r.parent, r.child]), true)
    from pg_catalog.pg_attribute where attrelid = r.parent and attname = r.parent_column::name and atttypid >= 16384;
end $$;

-- The lock_timeout for one of 20 attempts at work that can be undone. Being shorter than deadlock_timeout, it has that
-- work give way before anyone is made the victim of a deadlock. It is null, to wait as usual, for the last attempt,
-- where the caller's own lock_timeout is that short already, and once the attempts add up to it.
create or replace function ${dq}patience_fn(p_attempt integer) returns text
language sql stable
as $$
    select ceil((p_attempt + 1) * deadlock / 40) || 'ms'
    from (select extract(epoch from current_setting('deadlock_timeout')::interval) * 1000 as deadlock,
                 extract(epoch from current_setting('lock_timeout')::interval) * 1000 as allowed) s
    where p_attempt < 20 and (allowed = 0 or allowed >= deadlock * greatest(1, p_attempt * (p_attempt + 3) / 80.0))
$$;

-- Checks the parents that a statement has given rows, and leaves its mark.
create or replace function ${dq}guard_child_fn() returns trigger
language plpgsql ${definer()} set enable_seqscan = off set jit = off
<@fixedSettings/>
as $$
declare
    r ${dq}references_tbl;
    v_check text;
    v_given boolean;
    v_missing text;
    v_new boolean;
    v_timeout constant text := current_setting('lock_timeout');
begin
    for r in select * from ${dq}references_tbl where child = tg_relid and triggered loop
        perform ${dq}set_reference_search_path_fn(r);
        v_check := format('select count(*) > 0, min(value::text) filter (where not %s) from (select distinct * from (%s) c) c',
                          ${dq}has_parent_fn(r, 'c.value'),
                          ${dq}live_values_fn('new_rows', 'old_rows', tg_op, r.child_column, r.child_tenant, r.child_live));
        -- It may lock several parents, in another order than their writer's. So it gives way.
        for v_attempt in 1 .. 20 loop
            if not exists (select from new_rows offset 1) or ${dq}patience_fn(v_attempt) is null then
                execute v_check into v_given, v_missing;
                exit;
            end if;
            begin
                perform set_config('lock_timeout', ${dq}patience_fn(v_attempt), true);
                execute v_check into v_given, v_missing;
                perform set_config('lock_timeout', v_timeout, true);
                exit;
            exception when lock_not_available then
            end;
        end loop;
        if v_missing is not null then
            raise foreign_key_violation using message = format('%s.%s would refer to "%s", but %s has no live row with that %s',
                r.child, r.child_column, v_missing, r.parent, r.parent_column);
        end if;
        continue when not v_given;
        insert into ${dq}reference_writes_tbl as w values (r.id, pg_backend_pid(), pg_current_xact_id())
        on conflict (reference_id, backend) do update set written_in = excluded.written_in where w.written_in <> excluded.written_in
        returning xmax = 0 into v_new;
        if v_new and current_setting('transaction_isolation') = 'read committed' then
            delete from ${dq}reference_writes_tbl where ctid = any (array(
                select ctid from ${dq}reference_writes_tbl
                where reference_id = r.id and backend not in (select pid from pg_catalog.pg_stat_activity) for update skip locked));
        end if;
    end loop;
    return null;
end $$;

-- Notes the parents that a statement has closed.
create or replace function ${dq}guard_parent_fn() returns trigger
language plpgsql ${definer()} set jit = off
<@fixedSettings/>
as $$
declare
    r ${dq}references_tbl;
begin
    for r in select * from ${dq}references_tbl where parent = tg_relid and triggered loop
        execute format('insert into ${dq}closed_values_tbl (reference_id, tenant_id, closed) '
                       'select $1, tenant_id, array_agg(value)::text from (%s) p group by tenant_id',
                       ${dq}live_values_fn('old_rows', 'new_rows', tg_op, r.parent_column, r.parent_tenant, r.parent_live))
        using r.id;
    end loop;
    return null;
end $$;

-- Notes the parents that a publish is about to close or change, where no trigger will. The query gives their places.
-- It does not name the run's type, which drop.sql removes.
create or replace procedure ${dq}note_parents_pr(p_run anyelement, p_parent regclass, p_places text)
language plpgsql
as $$
declare
    r ${dq}references_tbl;
    v_places tid[];
begin
    execute format('select array(%s)', p_places) into v_places using p_run;
    for r in
        select * from ${dq}references_tbl
        where v_places <> '{}' and parent = p_parent and not triggered and exists (select from pg_catalog.pg_class where oid = child)
    loop
        execute format('insert into ${dq}closed_values_tbl (reference_id, tenant_id, closed) '
                       'select $1, tenant_id, array_agg(value)::text from (%s) p group by tenant_id having (tenant_id <> $2) is not true',
                       ${dq}live_values_fn(format('(select * from %s where ctid = any ($3) offset 0) l', r.parent), null, null,
                                         r.parent_column, r.parent_tenant, r.parent_live))
        using r.id, p_run.tenant_id, v_places;
    end loop;
end $$;

create or replace function ${dq}check_closed_fn() returns trigger
language plpgsql ${definer()} set jit = off
<@fixedSettings/>
as $$
declare
    r ${dq}references_tbl;
    v_orphan record;
    v_parent text;
begin
    delete from ${dq}closed_values_tbl where id = new.id;
    select * into r from ${dq}references_tbl where id = new.reference_id;
    if not found then
        return null;
    end if;
    perform ${dq}set_reference_search_path_fn(r);
    execute format('select %1$I::text as value, concat_ws('', '', %2$s) as key, %3$s as tenant_id from %4$s c '
                   'where %1$I::%5$s = any (%6$L::%5$s[]) and %7$s%8$s and not %9$s order by 2 limit 1',
                   r.child_column, r.child_key, case when r.child_tenant then 'tenant_id' else 'null::uuid' end, r.child,
                   r.parent_type, new.closed, r.child_live,
                   case when r.child_tenant and r.parent_tenant and not (r.shared and new.tenant_id = '${settings.systemTenant}')
                        then ' and tenant_id = $1' end,
                   ${dq}has_parent_fn(r, format('c.%I', r.child_column)))
    into v_orphan using new.tenant_id;
    if v_orphan.value is not null then
        execute format('select concat_ws('', '', %s) from %s where %I::%s = %L and %s limit 1', r.parent_key, r.parent, r.parent_column,
                       r.parent_type, v_orphan.value, case when r.parent_tenant then 'tenant_id = $1' else 'true' end)
        into v_parent using new.tenant_id;
        raise foreign_key_violation using
            message = format('"%s" of %s cannot be closed: %s of %s refers to it by %s', coalesce(v_parent, v_orphan.value), r.parent,
                case when v_orphan.tenant_id is null
                       or v_orphan.tenant_id::text = coalesce(new.tenant_id::text, current_setting('stagecraft.tenant', true))
                     then format('the live row "%s"', v_orphan.key) else 'another tenant''s live row' end,
                r.child, r.child_column),
            hint = 'Close the children first, or publish both in one bundle.';
    end if;

    -- An old snapshot misses children that were added after it, but a cascading delete does not miss their marks:
    -- it raises a serialization failure. If it goes through, it is undone. To wait for a mark would end no better.
    if current_setting('transaction_isolation') <> 'read committed' then
        begin
            perform set_config('lock_timeout', ${dq}patience_fn(1), true) where ${dq}patience_fn(1) is not null;
            delete from ${dq}references_tbl where id = r.id;
            raise sqlstate 'SC002';
        exception
            when sqlstate 'SC002' then
            when lock_not_available then
                raise serialization_failure using message = format('another transaction is adding rows to %s, which refers to %s', r.child, r.parent);
        end;
    end if;
    return null;
end $$;

drop trigger if exists ${plan.names.prefix}dq_closed_trg on ${dq}closed_values_tbl;
create constraint trigger ${plan.names.prefix}dq_closed_trg after insert on ${dq}closed_values_tbl
    deferrable for each row execute function ${dq}check_closed_fn();

-- Stops if a live row of a store has no live parent.
create or replace procedure ${dq}expect_parents_pr(p_store regclass)
language plpgsql set search_path = ${sql.name(settings.schema)}, pg_temp set row_security = off
as $$
declare
    v ${dq}references_tbl;
    v_missing text;
begin
    for v in select * from ${dq}references_tbl where child = p_store and triggered loop
        perform ${dq}set_reference_search_path_fn(v);
        execute format('select min(value::text) from (select distinct %s %I as value from %s where %s) c where num_nulls(value) = 0 and not %s',
                       case when v.child_tenant then 'tenant_id,' end, v.child_column, p_store, v.child_live, ${dq}has_parent_fn(v, 'c.value'))
        into v_missing;
        if v_missing is not null then
            raise foreign_key_violation using hint = 'Mend the rows, and try again.', message = format(
                '%s.%s refers to "%s", but %s has no live row with that %s', v.child, v.child_column, v_missing, v.parent, v.parent_column);
        end if;
    end loop;
end $$;

-- Puts a component's references in place of the outgoing ones. A new one binds the rows that are there, and triggers the rest.
create or replace procedure ${dq}guard_pr(p_component text)
language plpgsql
as $$
declare
    v record;
begin
    for v in
        with gone as (delete from ${dq}references_tbl where outgoing returning *)
        select distinct child from ${dq}references_tbl r
        where component = p_component and triggered and not outgoing and (child, child_column, parent, parent_column, shared) not in (
            select child, child_column, parent, parent_column, shared from gone where triggered)
    loop
        call ${dq}expect_parents_pr(v.child);
    end loop;
    for v in
        select distinct e.*
        from ${dq}references_tbl r, lateral (values
            (r.child, 'child', 'insert', 'new table new_rows'), (r.child, 'child', 'update', 'new table new_rows old table old_rows'),
            (r.parent, 'parent', 'delete', 'old table old_rows'), (r.parent, 'parent', 'update', 'new table new_rows old table old_rows')
        ) e (store, side, event, transitions)
        where r.component = p_component and r.triggered order by 1, 2, 3
    loop
        execute format('create or replace trigger dq_guard_%1$s_%2$s after %2$s on %3$s referencing %4$s '
                       'execute function ${dq}guard_%1$s_fn()', v.side, v.event, v.store, v.transitions);
    end loop;
end $$;
</@private>
