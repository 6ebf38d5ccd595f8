<#include "/macros/views.ftl">
<@table e.artefact/>
call ${dq}watch_staging_pr(${e.artefact.name.literal});

-- The staged rows that the reader's policies allow. The next view reads the registry with its owner's rights.
<@tableView names.artefactRowsView e.artefact.name e.artefact.columns?map(column -> column.sql)/>

-- The staged rows, with the verdict of their dataset's latest validation. It is null if they were staged since.
<@view names.artefactView>
select ${wrap(e.artefact.columns?map(column -> "a." + column.sql), 7)},
       case when v.run_id is not null then f.invalid is not true end as dq_is_valid,
       case when v.run_id is not null then coalesce(f.rules, '{}') end as dq_broken_rules
from ${names.artefactRowsView} a
left join ${dq}verdicts_vw v on v.dataset_id = a.dataset_id and v.artefact_type = ${sql.literal(names.artefactType)}
cross join lateral (
    select bool_or(severity = 'critical') as invalid, array_agg(rule order by rule) as rules
    from ${dq}validation_failures_tbl
    where (dataset_id, tenant_id, run_id, block) = (v.dataset_id, v.tenant_id, v.run_id, a.dq_row_id >> 7)
      and a.dq_row_id = any (row_ids)
) f
</@view>
