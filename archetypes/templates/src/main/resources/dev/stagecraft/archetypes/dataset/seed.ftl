<#if plan.seeds[dataset.code]??>
<#assign seed = plan.seeds[dataset.code], columns = quoted(seed.columns), constrained = e.artefact.constraints?has_content>
<#function insert batch>
<#local text>
insert into ${names.artefactTable} (${wrap(["dataset_id", "dq_row_id"] + columns, 4)})
select ${wrap(["dq_dataset_id", "c.dq_row_id"] + seed.values, 7)}
from (values
    ${batch.placeholder}
) c (${wrap(["dq_row_id"] + columns, 5)})
</#local>
<#return text>
</#function>
<#assign statements>
declare
    dq_dataset_id constant uuid := ${dq}dataset_id_fn(${sql.literal(dataset.code)});
    v_hash constant text := ${sql.literal(seed.hash)};
    v_absent_columns constant text[] := ${textArray(seed.absentColumns)}::text[];
<#if constrained>
    v_detail text;
    dq_row bigint;
</#if>
begin
    if not ${dq}is_seed_due_fn(${sql.literal(dataset.code)}, ${sql.literal(seed.file)}, v_hash) then
        update ${dq}loads_tbl set absent_columns = v_absent_columns where batch_id = dq_dataset_id and seeded;  -- the model may have new ones
        return;
    end if;
    perform ${dq}dataset_clear_fn(dq_dataset_id);
<#list seed.batches as batch>

<#if !constrained>
    ${nest(insert(batch), 4)};
<#else>
    -- If the rows break a constraint, they are tried again line by line, to name the one.
    dq_row := null;
    loop
        begin
            ${nest(insert(batch), 12)}
            where dq_row is null or c.dq_row_id = dq_row;
            dq_row := dq_row + 1;
            exit when dq_row is null or dq_row > ${batch.lastLine};
        exception when integrity_constraint_violation or data_exception then
            get stacked diagnostics v_detail = pg_exception_detail;
            if starts_with(sqlerrm, ${sql.literal(seed.file + ":")}) then
                raise;
            elsif dq_row is not null then
                raise exception '%:%: %', ${sql.literal(seed.file)}, dq_row, sqlerrm using errcode = sqlstate, detail = v_detail;
            end if;
            dq_row := ${batch.firstLine};
        end;
    end loop;
</#if>
</#list>

    perform ${dq}finish_load_fn(dq_dataset_id, ${sql.literal(seed.file)}, '${seed.sha256}', v_absent_columns);
    update ${dq}loads_tbl set seed_hash = v_hash, seeded = true where batch_id = dq_dataset_id;
end
</#assign>
do ${sql.dollarQuoted("\n" + statements)};
</#if>
