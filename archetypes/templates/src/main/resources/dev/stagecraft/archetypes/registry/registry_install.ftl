<#include "/macros/install.ftl">
<#assign check><@rejectAdoption "(values (p_parent, p_types, p_routines))"/></#assign>
<#assign setAside><@setAsideRoutines "p_parent"/></#assign>
<#assign prune><@pruneInventory/></#assign>
<@private>
-- What create.sql and each migration call before and after they create objects.

create or replace procedure ${dq}begin_install_pr()
language plpgsql
as $$
<@beginInstall/>
$$;

-- A table in a publication needs a replica identity to be updated or deleted from, so one with no primary key gets the
-- whole row. With p_table, which lacks its key only during a migration, that lasts until the end of the script.
create or replace procedure ${dq}require_replica_identity_pr(p_table regclass default null)
language plpgsql
as $$
declare
    v_table regclass;
begin
    for v_table in
        select oid from pg_catalog.pg_class c
        where relnamespace = ${schemaId} and relkind = 'r' and relreplident = 'd'
          and coalesce(oid = p_table, relname in (select name from ${objects} where kind = 'type'))
          and not exists (select from pg_catalog.pg_index where indrelid = c.oid and indisprimary and indimmediate)
    loop
        execute format('alter table %s replica identity full', v_table);
        if p_table is not null then
            insert into pg_temp.dq_undo (statement) values (format('alter table %s replica identity default', v_table));
        end if;
    end loop;
end $$;

-- Clears the way for the files of this release: it removes the triggers, views and routines that another one created for
-- the table p_parent, or for the registry if that is empty, and saves their privileges. Tables stay.
create or replace procedure ${dq}set_aside_objects_pr(p_parent text)
language plpgsql
as $$
declare
    v record;
    v_trigger name;
    v_routine record;
begin
    for v in
        select c.oid::regclass as relation, c.relkind, format('%I.%I', ${schemaName}, o.name) as name, o.state
        from ${objects} o join pg_catalog.pg_class c on c.relname = o.name::name and c.relnamespace = ${schemaId}
        where o.kind = 'type' and o.state <> 'current' and coalesce(o.parent, '') = p_parent
        order by c.relkind, c.oid desc
    loop
        if v.relkind = 'r' then
            insert into pg_temp.dq_set_aside select 'view', v.name, * from ${dq}privileges_fn('view', v.name) where p_parent = '';
            for v_trigger in
                select tgname from pg_catalog.pg_trigger join pg_catalog.pg_proc p on p.oid = tgfoid
                join ${objects} o on (o.kind, o.name) = ('routine', p.proname)
                where tgrelid = v.relation and p.pronamespace = ${schemaId} and tgname ~ '^(~|${plan.names.prefix})?dq_'
            loop
                execute format('drop trigger %I on %s', v_trigger, v.relation);
            end loop;
        elsif p_parent = '' or v.state = 'obsolete' then  -- an entity's view changes only with its model
            begin
                call ${dq}set_aside_pr('view', v.name);
            exception when dependent_objects_still_exist then  -- such as a materialized view; it is replaced in place
                call ${dq}suspend_view_pr(v.relation);
            end;
        end if;
    end loop;
    ${nest(setAside, 4)}
    update ${objects} set state = 'current' where state = 'outdated' and coalesce(parent, '') = p_parent;
end $$;

-- Records the objects that belong to an entity's table. Those that it had before and are not among them become obsolete.
create or replace procedure ${dq}declare_objects_pr(p_parent text, p_types text[], p_routines text[])
language plpgsql
as $$
begin
    ${nest(check, 4)};
    update ${objects} set state = 'obsolete'
    where coalesce(parent, '') = p_parent and name <> all (case kind when 'type' then p_types else p_routines end);
    insert into ${objects} as i select *, p_parent from ${unnestObjects("p_types", "p_routines")}
    on conflict (kind, name) do update set parent = p_parent, state = replace(i.state, 'obsolete', 'current')
    where i.parent is distinct from p_parent or i.state = 'obsolete';
    call ${dq}set_aside_objects_pr(p_parent);
end $$;

-- Gives their privileges to the objects of the inventory that were set aside and are there again. Privileges follow
-- the name: a table that was renamed loses them to the relation that took its name.
create or replace procedure ${dq}restore_objects_pr()
language plpgsql
as $$
declare
    v record;
    v_grantee text;
begin
    if to_regclass('pg_temp.dq_set_aside') is null then
        return;
    end if;
    for v in
        select distinct s.kind, s.name, s.id as old_id, n.id as new_id
        from pg_temp.dq_set_aside s join ${objects} o on o.name = (parse_ident(s.name))[2], ${dq}privileges_fn(s.kind, s.name) n
        where s.kind = 'routine' or s.kind = 'view' and o.parent is null
    loop
        if v.old_id = v.new_id then
            delete from pg_temp.dq_set_aside where (kind, name) = (v.kind, v.name);
            continue;
        end if;
        for v_grantee in
            select distinct grantee from pg_temp.dq_set_aside s join pg_catalog.pg_class c on c.oid = s.id
            where (s.kind, s.name) = ('view', v.name) and privilege is not null
        loop
            execute format('revoke all on %s from %s cascade', v.old_id::regclass, v_grantee);
        end loop;
        call ${dq}restore_pr(v.kind, v.name);
    end loop;
end $$;

create or replace procedure ${dq}finish_install_pr()
language plpgsql
as $$
declare
    v record;
    v_statement text;
    v_undo text[];
begin
    call ${dq}reject_downgrade_pr();
    call ${dq}restore_objects_pr();

    -- An entity that this script does not know keeps its objects, unless its table is gone. The registry's come last.
    update ${objects} set state = 'obsolete' where to_regclass(quote_ident(${schemaName}) || '.' || quote_ident(parent)) is null and parent is not null;
    for v in select distinct coalesce(parent, '') as parent from ${objects} where state = 'obsolete' order by 1 desc loop
        call ${dq}set_aside_objects_pr(v.parent);
    end loop;
    if to_regclass('pg_temp.dq_set_aside') is not null then
        delete from pg_temp.dq_set_aside where (parse_ident(name))[2] in (select name from ${objects} where state = 'obsolete');
    end if;
    ${nest(prune, 4)}
    for v in select * from ${objects} where state = 'obsolete' order by name loop
        raise warning '%.% is obsolete, and was not dropped', quote_ident(${schemaName}), quote_ident(v.name)
            using errcode = 'warning', hint = 'It is a table, another object depends on it, or it has overloads. Drop it when nothing needs it.';
    end loop;
    call ${dq}require_replica_identity_pr();

    v_undo := array(select statement from pg_temp.dq_undo order by position desc);
    drop table pg_temp.dq_undo;
    if to_regclass('pg_temp.dq_suspended') is not null then
        call ${dq}resume_pr();
    end if;
    foreach v_statement in array v_undo loop
        execute v_statement;
    end loop;
end $$;
</@private>

call ${dq}require_replica_identity_pr();
call ${dq}set_aside_objects_pr('');
