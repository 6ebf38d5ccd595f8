<#include "/macros/install.ftl">
<#assign prune><@pruneInventory/></#assign>
-- The inventory goes with the last of the other objects in it.
do $$
begin
    if to_regclass(${sql.literal(objects)}) is not null then
        ${nest(prune, 8)}
        if (select count(*) from ${objects}) = 1 then
            drop table ${objects};
        end if;
    end if;
end $$;
