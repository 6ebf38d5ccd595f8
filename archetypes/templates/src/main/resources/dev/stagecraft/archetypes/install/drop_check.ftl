<#include "/macros/install.ftl">
<#assign check><@rejectForeignObjects "pg_temp.dq_dropped" "jsonb_exists(v_recorded, o.kind || ' ' || o.name)"
    "Check that this is the right database. If an earlier release of Stagecraft built it, run create.sql first."/></#assign>
-- Raises if an object that the drop scripts name is not Stagecraft's.
create temporary table dq_dropped (parent text, types text[], routines text[]);
insert into pg_temp.dq_dropped values
<#list [inventory.registryGroup] + inventory.entityGroups as group>
(${groupValues(group)})<#sep>,</#sep><#if group?is_last>;</#if>
</#list>

do $$
declare
    v_recorded jsonb := '{}';
begin
    if to_regclass(${sql.literal(objects)}) is not null then
        v_recorded := (select coalesce(jsonb_object_agg(kind || ' ' || name, true), '{}') from ${objects});
    end if;
    ${nest(check, 4)};
    drop table pg_temp.dq_dropped;
end $$;
