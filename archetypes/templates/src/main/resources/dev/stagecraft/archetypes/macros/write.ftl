<#-- The function that writes a validated dataset. -->
<#include "/macros/write_existing.ftl">

<#macro signature>
create or replace function ${names.writeFunction}(dq_run ${dq}run_records_tbl)
returns table (action text, record_count bigint)
</#macro>

<#macro declared>
-- Writes those changes. A row that has changed since it was read makes the publish start again.
<#local plain = e.targets?filter(target -> target.mapping?? || !target.store.generated)?size == 0>
<@signature/>
language plpgsql<#if plain> set work_mem = '256MB'</#if>
<@code>
#variable_conflict use_column
begin
<#if plain>
    perform set_config('work_mem', '16MB', true) where dq_run.first;  -- every row is new, and only passes through
</#if>
<#local existing = e.targets?map(target -> target.store)?filter(store -> !store.generated)>
<#local body>
<#list e.feeds as feed><#list feed.absentColumns.guards as guard>
    call ${dq}check_absent_columns_pr(${wrap(["dq_run", feed.store.table.literal, guard.column???then(sql.literal(guard.column), "null"),
        textArray(guard.inputs?keys), textArray(guard.inputs?values)], 8)});
</#list></#list>
<#list e.targets?filter(target -> target.vacated?has_content) as target>
    call ${dq}note_parents_pr(dq_run, ${target.store.table.literal},
        ${sql.literal(target.vacated?join(" union all "))});
</#list>
<@before existing/>
<#list e.statements as steps>
<@guardStatement steps>
<#if steps[0].dynamic>
    return query execute <@carrying steps[0]><@query steps/></@carrying>
    using dq_run;
<#else>
<#local text><@query steps/></#local>
    return query
    ${text?trim};
</#if>
</@guardStatement>

</#list>
<@after existing/>
</#local>
    ${body?trim}
end
</@code>
</#macro>

<#-- One statement: the subqueries of its steps, and then their counts. -->
<#macro query steps>
<#list steps as step>
<#local text><@subqueries step/></#local>
    ${step?is_first?then("with", "),")} ${text?trim?remove_beginning("), ")}
</#list>
    )
    ${steps?map(step -> step.byTrigger?then(triggerTally(step), tally(step)))?join("\n    union all\n    ")}
</#macro>

<#macro subqueries step>
<#local target = step.target, store = target.store, n = step.suffix, run = step.run>
<#if step.writes>
    ), changes${n} as materialized (
        select * from ${target.feed.changesFunction}(${run.whole()})
</#if>
<#if step.closes>
    ), missing${n} as materialized (
        select * from ${target.feed.missingFunction}(<#if step.writes && target.closing.liveCount??>
            ${run.whole()}, ${run}.staged - ${run}.rejected - (select count(*) from changes${n} where dq_action = 'inserted')<#else>${run.whole()}</#if>)
<#if !step.byTrigger>
    ), deleted${n} as (
<#if store.history>
        update ${store.table} l set valid_to = ${run}.instant from missing${n} c
<#else>
        delete from ${store.table} l using missing${n} c
</#if>
        where ${current(step)}
        returning 1
</#if>
<#if !store.generated><@released step/></#if>
</#if>
<#if step.writes>
<#if step.dynamic><@versioned step/><#else><@inPlace step/></#if>
<#if !store.generated><@owned step/><#elseif target.closing??><@claimRows step/></#if>
</#if>
</#macro>

<#-- A generated store, or an existing one with no history: live rows change in place. -->
<#macro inPlace step>
<#local target = step.target, store = target.store, n = step.suffix, history = store.history>
<#local columns = target.feed.inserted?map(column -> column.sql), returned = store.generated?then("1", store.ledger.returned)>
<#local stamp = store.generated?then({"dq_dataset_id": "dq_run.dataset_id", "dq_written_by": "dq_run.ran_by"}, target.filled)>
<#if step.updates>
    ), updated${n} as (
        update ${store.table} l
        set ${wrap(target.assigned?map(name -> "${name} = c.${name}")
            + history?then(["version = l.version + 1", "valid_from = dq_run.instant"], []) + stamp?keys?map(name -> "${name} = ${stamp[name]}"), 12)}
        from changes${n} c
        where c.dq_action = 'updated' and ${current(step)}
        returning ${returned}
</#if>
    ), inserted${n} as (
        insert into ${store.table}<#if !store.generated> as l</#if> (
            ${wrap(store.tenant?then(["tenant_id"], []) + columns + history?then(["version", "dq_slot", "valid_from"], []) + stamp?keys + target.defaults?keys, 12)})
        select ${wrap(store.tenant?then(["dq_run.tenant_id"], []) + prefixed("c.", columns)
            + history?then(["coalesce(last.next, 1)", "coalesce(last.next, 1)", "dq_run.instant"], []) + stamp?values + target.defaults?values, 15)}
        from changes${n} c
<#if history>
        left join lateral (  -- a key that returns goes on from its last version
            select l.version + 1 as next, l.valid_to from ${store.table} l
            where ${sql.and("not dq_run.first", store.of("l.", "dq_run.tenant_id"), sql.equal("l", "c", store.entity.key))}
            order by l.dq_slot desc limit 1
        ) last on true
</#if>
        where c.dq_action = 'inserted'<#if history> and (last.valid_to is null or last.valid_to <= dq_run.instant)</#if>
        returning ${returned}
</#macro>

<#-- Makes the dataset the owner of equal live rows that have none. The history triggers add no version for that. -->
<#macro claimRows step>
    ), claimed${step.suffix} as (
        update ${step.target.store.table} l set dq_dataset_id = dq_run.dataset_id from changes${step.suffix} c
        where c.dq_action = 'claimed' and ${step.target.store.sameRow}
        returning 1
</#macro>

<#-- The row `l` is the very version that the change `c` was found for, and began before the publish. -->
<#function current step>
    <#return step.target.store.sameRow + step.target.store.history?then(" and l.valid_from < ${step.run}.instant", "")>
</#function>

<#function tally step>
    <#local own = step.target.feed.own, found = []>
    <#if step.writes && step.target.store.generated && step.target.closing??>
        <#local found += [count(step, "changes", true, " where dq_action <> 'skipped'") + " - " + count(step, "claimed", true)]>
    <#elseif step.writes>
        <#local found += [count(step, "changes", true, " where dq_action in ('inserted', 'updated')")]>
    </#if>
    <#if step.closes><#local found += [count(step, "missing", true)]></#if>
    <#return "select * from ${dq}tally_fn(\n        " + wrap([
        own?then("${step.run}.staged - ${step.run}.rejected", count(step, "changes", step.writes)), found?join(" + "),
        count(step, "deleted", step.closes), count(step, "updated", step.updates), count(step, "inserted", step.writes)], 8) + ")">
</#function>

<#function count step subquery present where="">
    <#return present?then("(select count(*) from ${subquery}${step.suffix}${where})", "0")>
</#function>

<#-- A body that does not read {batch} cannot leave invalid rows out, so any such row stops it. One that finds its staged
     rows by p_dataset_id gets the shared ones, so a tenant's load stops it too. -->
<#macro byHand body>
<#local existing = e.locked?filter(store -> store.existing??), zone = findTimeZone(existing)>
<#local readsBatch = body?contains("{batch}")>
<@signature/>
language plpgsql set enable_seqscan = on set plan_cache_mode = force_custom_plan<#if zone?has_content> set timezone = ${sql.literal(zone)}</#if>
<@code>
declare
    p_dataset_id constant uuid := dq_run.dataset_id;
    p_target_tenant_id constant uuid := dq_run.tenant_id;
    p_mode constant text := dq_run.mode;
    p_params constant jsonb := dq_run.params;
    p_absent_columns constant text[] := dq_run.absent_columns;
begin
<@before existing/>
<#if !readsBatch || body?lower_case?contains(names.artefactTable.name) || body?lower_case?contains(names.artefactView.name)>
    if dq_run.batch_id <> dq_run.dataset_id then
        raise exception 'dataset "%" has a load of tenant %, but its hand-written body would read the shared rows', dq_run.dataset_code, dq_run.tenant_id
            using errcode = 'SC001', hint = 'Have the body read staged rows from {batch} alone, or discard the load.';
    end if;
</#if>
<#if !readsBatch>
    if dq_run.rejected > 0 then
        raise exception 'dataset "%" has % invalid rows, which its hand-written body cannot leave out', dq_run.dataset_code, dq_run.rejected
            using errcode = 'SC001', hint = 'Mend the rows, or have the body read them from {batch}.';
    end if;
</#if>
    if dq_run.excluded_rows is not null then  -- the rows of a bundle's dependency that the tenant has or had
        return query select 'skipped', cardinality(dq_run.excluded_rows)::bigint;
<#if !readsBatch>
        return;
</#if>
    end if;

    ${nest(body?ensure_ends_with(body?ends_with("end")?then(";", ""))?replace("{batch}",
        "(select * from ${names.artefactTable} dq_row where dq_row.dataset_id = dq_run.batch_id and dq_row.dq_row_id <> all (dq_run.invalid || dq_run.excluded_rows))"), 4)}
end
</@code>
</#macro>
