<#include "/macros/install.ftl">
<#assign group = inventory.registryGroup>
<#assign check><@rejectAdoption "(values (null::text, v_types, v_routines))"/></#assign>
<#assign setAside><@setAsideRoutines "''"/></#assign>
-- Records the registry's objects. It calls no routine, since another release's may have any signature.
do $$
declare
    v_types constant text[] :=
    ${nameArray(group.types)};
    v_routines constant text[] :=
    ${nameArray(group.routines)};
    v_routine record;
begin
    if not exists (select from ${objects}) then  -- restored from a dump of the schema alone
        insert into ${objects}
        select * from ${unnestObjects("v_types || '${plan.names.prefix}dq_installed_objects_tbl'::text", "v_routines")};
    end if;
    ${nest(check, 4)};
    insert into ${objects} as i select * from ${unnestObjects("v_types", "v_routines")}
    on conflict (kind, name) do update set state = 'outdated' where i.state = 'obsolete';
    ${nest(setAside, 4)}
end $$;
