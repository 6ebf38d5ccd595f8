<#-- The options and the row-level security of generated views. -->
<#include "/macros/views.ftl">
<@private>
-- "create or replace view" resets a view's options. This saves them for dq_restore_view_options_pr.
create or replace procedure ${dq}save_view_options_pr(p_view text)
language sql
as $$
    select set_config('stagecraft.view_options', coalesce(
        (select array_to_string(reloptions, ', ') from pg_catalog.pg_class where oid = to_regclass(p_view)), ''), false)
$$;

create or replace procedure ${dq}restore_view_options_pr(p_view regclass)
language plpgsql
as $$
begin
    if current_setting('stagecraft.view_options') <> '' then
        execute format('alter view %s set (%s)', p_view, current_setting('stagecraft.view_options'));
    end if;
end $$;

-- If p_table has row-level security, sets security_invoker on p_view, so that the policies apply to the view's users.
-- They then need privileges on the table too, and get those that they have on the view.
create or replace procedure ${dq}apply_row_security_pr(p_view regclass, p_table regclass)
language plpgsql
as $$
declare
    v_grant record;
begin
    -- An artefact view reads its table through an inner view, which is the one to change.
    p_view := coalesce((
        select refobjid from pg_catalog.pg_rewrite r join pg_catalog.pg_depend d on (d.classid, d.objid) = (r.tableoid, r.oid)
        where ev_class = p_view and refobjid::regclass::text ~ '_rows_vw"?$' limit 1), p_view);
    if not (select relrowsecurity from pg_catalog.pg_class where oid = p_table) or ${hasSecurityInvoker("p_view")} then
        return;
    end if;
    execute format('alter view %s set (security_invoker = true)', p_view);
    for v_grant in
        select case grantee when 0 then 'public' else grantee::regrole::text end as grantee, string_agg(distinct privilege_type, ', ') as privileges
        from pg_catalog.pg_class, aclexplode(relacl)
        where oid = p_view and grantee <> relowner
          and (privilege_type = 'SELECT' or privilege_type in ('INSERT', 'UPDATE', 'DELETE') and pg_relation_is_updatable(oid, false) <> 0)
        group by 1 order by 1
    loop
        execute format('grant %s on %s to %s', v_grant.privileges, p_table, v_grant.grantee);
        raise warning 'view % now has security_invoker, so role % was granted % on %', p_view, v_grant.grantee, v_grant.privileges, p_table
            using errcode = '01000';
    end loop;
end $$;

-- An insert does not evaluate a view's where clause, which refuses the other statements that would bypass row-level
-- security. The argument names the live view; the statement's lock on it shows that the view is its target.
create or replace function ${dq}reject_view_insert_fn() returns trigger
language plpgsql ${definer()}
as $$
begin
    if ${hasSecurityInvoker("to_regclass(tg_argv[0])")} then
        return null;
    elsif exists (select from pg_catalog.pg_locks where pid = pg_backend_pid() and relation = to_regclass(tg_argv[0]) and mode = 'RowExclusiveLock') then
        raise insufficient_privilege using message = format('view %s would bypass the row-level security of %s', tg_argv[0], tg_relid::regclass),
            hint = format('Its owner must run: call %s(%L, %L)', ${sql.literal(dq + "apply_row_security_pr")}, tg_argv[0], tg_relid::regclass);
    end if;
    return null;
end $$;
</@private>
