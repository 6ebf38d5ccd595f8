<@private>
<#assign quotedDq = dq?replace("'", "''")>
-- Drops a view or a routine and creates it again, with the grants and the dependent views that users gave it.

-- The owner and the privileges of the view, or of each routine, of a name. The newest routine comes first.
create or replace function ${dq}privileges_fn(p_kind text, p_name text)
returns table (id oid, object text, owner text, privilege text, column_name text, grantee text, grantable boolean, options text[])
language sql stable
as $$
    select o.id, o.object, o.owner::regrole::text, a.privilege_type, o.column_name,
           case a.grantee when 0 then 'public' else a.grantee::regrole::text end, a.is_grantable,
           (select reloptions from pg_catalog.pg_class where p_kind = 'view' and oid = o.id)
    from (
        select c.oid, 0, 'table ' || c.oid::regclass, c.relowner, g.*
        from pg_catalog.pg_class c, lateral (
            select c.relacl, null::text
            union all select attacl, attname from pg_catalog.pg_attribute where attrelid = c.oid) g
        where p_kind = 'view' and c.oid = to_regclass(p_name)
        union all
        select p.oid, age(p.xmin), 'routine ' || p.oid::regprocedure, proowner, coalesce(proacl, acldefault('f', proowner)), null
        from pg_catalog.pg_proc p join pg_catalog.pg_namespace n on n.oid = pronamespace, parse_ident(p_name) as parts
        where p_kind <> 'view' and proname = parts[cardinality(parts)]::name
          and case cardinality(parts) when 1 then pg_function_is_visible(p.oid) else nspname = parts[1] end
    ) o (id, age, object, owner, acl, column_name)
    left join aclexplode(o.acl) a on a.grantee <> o.owner
    order by o.age, o.id desc
$$;

-- Gives a view a query that reads nothing, until the view is replaced or resumed. Its columns stay, and so do
-- its options, except for a check option, which such a query cannot have.
create or replace procedure ${dq}suspend_view_pr(p_view regclass)
language plpgsql
as $$
declare
    v_options text;
    v_suspended_options text;
begin
    select 'with (' || string_agg(o, ', ') || ')', 'with (' || string_agg(o, ', ') filter (where o !~ '^check_option=') || ')'
    into v_options, v_suspended_options from pg_catalog.pg_class, unnest(reloptions) o where oid = p_view;
    insert into pg_temp.dq_suspended values (p_view, concat(v_options, ' as ', pg_get_viewdef(p_view)));
    execute format('create or replace view %s %s as select %s where ${quotedDq?replace("%", "%%")}suspended_fn(%1$L)', p_view, v_suspended_options, (
        select string_agg(format('null::%s %s as %I', format_type(atttypid, atttypmod),
                                 'collate ' || nullif(attcollation, 0)::regcollation, attname), ', ' order by attnum)
        from pg_catalog.pg_attribute where attrelid = p_view));
end $$;

-- The views whose queries name a relation or a routine.
create or replace function ${dq}find_dependent_views_fn(p_catalog regclass, p_id oid) returns setof regclass
language sql stable
as $$
    select distinct c.oid::regclass
    from pg_catalog.pg_depend d join pg_catalog.pg_rewrite r on (r.tableoid, r.oid) = (d.classid, d.objid)
    join pg_catalog.pg_class c on c.oid = r.ev_class
    where (d.refclassid, d.refobjid) = (p_catalog, p_id) and c.relkind = 'v' and (c.tableoid, c.oid) <> (p_catalog, p_id)
$$;

create or replace function ${dq}suspended_fn(p_view text) returns boolean
language plpgsql
as $$ begin raise exception 'view % cannot be read while the migration changes the views under it', p_view; end $$;

-- Gives their queries back to the views that are still suspended, once every view that was set aside is there again.
create or replace procedure ${dq}resume_pr()
language plpgsql
as $$
declare
    v record;
begin
    if to_regclass('pg_temp.dq_undo') is not null or exists (select from pg_temp.dq_set_aside where kind = 'view') then
        return;
    end if;
    for v in delete from pg_temp.dq_suspended returning * loop
        continue when v.name not in (select ${dq}find_dependent_views_fn('pg_catalog.pg_proc', '${quotedDq}suspended_fn'::regproc));
        execute format('create or replace view %s %s', v.name, v.definition);
    end loop;
exception when syntax_error_or_access_rule_violation then
    raise dependent_objects_still_exist using message = format('view %s depends on what this script changes: %s', v.name, sqlerrm),
        hint = 'Drop the view before this script or migration, and create it again afterwards.';
end $$;

-- Drops a view or a routine that is about to be created anew, perhaps under another name, and notes its privileges.
create or replace procedure ${dq}set_aside_pr(p_kind text, p_name text, p_arguments text default '', p_new_name text default null)
language plpgsql
as $$
declare
    v_view regclass;
begin
    insert into pg_temp.dq_set_aside select p_kind, coalesce(p_new_name, p_name), * from ${dq}privileges_fn(p_kind, p_name);
    if p_kind = 'view' then
        for v_view in select ${dq}find_dependent_views_fn('pg_catalog.pg_class', to_regclass(p_name)) loop
            call ${dq}suspend_view_pr(v_view);
        end loop;
    end if;
    execute format('drop %s if exists %s%s', p_kind, p_name, p_arguments);
    delete from pg_temp.dq_set_aside where id in (select id from ${dq}privileges_fn(p_kind, p_name));
end $$;

-- Gives the view or routine that was just created the owner, privileges and options of the one that was set aside.
create or replace procedure ${dq}restore_pr(p_kind text, p_name text)
language plpgsql
as $$
declare
    v_old record;
    v_new record;
    v record;
begin
    select * into v_old from pg_temp.dq_set_aside where (kind, name) = (p_kind, p_name) order by id limit 1;
    if not found then
        return;
    end if;
    select * into v_new from ${dq}privileges_fn(p_kind, p_name) limit 1;
    for v in select distinct grantee from ${dq}privileges_fn(p_kind, p_name) where id = v_new.id and privilege is not null loop
        execute format('revoke all on %s from %s', v_new.object, v.grantee);
    end loop;
    for v in delete from pg_temp.dq_set_aside where (kind, id) = (p_kind, v_old.id) returning * loop
        continue when v.privilege is null or v.column_name is not null and not exists (
            select from pg_catalog.pg_attribute where attrelid = v_new.id and attname = v.column_name);
        execute format('grant %s %s on %s to %s %s', v.privilege, '(' || quote_ident(v.column_name) || ')', v_new.object,
                       v.grantee, case when v.grantable then 'with grant option' end);
    end loop;
    if v_new.owner <> v_old.owner then
        execute format('alter %s owner to %s', v_new.object, v_old.owner);
    end if;
    if v_old.options is not null and p_kind = 'view' then
        execute format('alter %s set (%s)', v_new.object, array_to_string(v_old.options, ', '));
    end if;
    call ${dq}resume_pr();
end $$;
</@private>
