<@private>
-- The roles that the model has granted each component to.
create table if not exists ${dq}grants_tbl (component text, grantee text, primary key (component, grantee));

-- Records the roles of a component. It creates those that are missing, with no login, and takes the component
-- from those that are no longer listed; with its last component, a role loses the registry too.
create or replace procedure ${dq}roles_pr(p_component text, p_roles text[])
language plpgsql
as $$
declare
    v_role text;
    v_entity ${dq}entities_tbl;
begin
    call ${dq}restore_objects_pr();  -- first, so that what is revoked here stays revoked
    for v_role in
        delete from ${dq}grants_tbl where component = p_component and grantee <> all (p_roles) returning grantee
    loop
        continue when to_regrole(quote_ident(v_role)) is null or v_role = current_user;
        for v_entity in select * from ${dq}entities_tbl where component = p_component loop
            execute format('revoke all on %s, %s from %I', v_entity.artefact_table, v_entity.artefact_view, v_role);
            execute format('revoke all on function %s from %I',
                           concat_ws(', ', v_entity.validate_function, v_entity.publish_function || '(uuid, uuid, text, jsonb)'), v_role);
        end loop;
        continue when exists (select from ${dq}grants_tbl where grantee = v_role);
        execute replace($revoke$
<#assign revokes><@registryRights "revoke" "from {role}"/></#assign>
            ${nest(revokes, 12)}
        $revoke$, '{role}', quote_ident(v_role));
    end loop;
    foreach v_role in array p_roles loop
        if to_regrole(quote_ident(v_role)) is null then
            execute format('create role %I nologin', v_role);
        end if;
        insert into ${dq}grants_tbl values (p_component, v_role) on conflict do nothing;
    end loop;
end $$;
</@private>
