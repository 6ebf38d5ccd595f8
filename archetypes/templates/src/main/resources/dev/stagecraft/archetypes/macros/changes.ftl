<#-- The functions that compare a dataset with one store. -->

<#-- Each run tells these functions whether to scan. With joins by hash alone, where the key allows, statistics then decide nothing. -->
<#macro reader store function arguments columns unless="" variable="">
drop function if exists ${function};
create function ${function}(${wrap(["dq_run ${dq}run_records_tbl"] + arguments, 4)})
returns table (${wrap(columns, 15)})
language plpgsql stable set plan_cache_mode = force_custom_plan set parallel_tuple_cost = 0
set enable_nestloop = off<#if store.hashesKey> set enable_mergejoin = off</#if> set enable_seqscan = off<#if findTimeZone(e.locked)?has_content> set timezone = ${sql.literal(plan.timeZone)}</#if>
<@code>
#variable_conflict use_column
<#if variable?has_content>
declare
    ${variable};
</#if>
begin
<#local scans = "perform set_config('enable_seqscan', dq_run.dense::text, true);">
<#local leaves = unless?has_content?then(["if ${unless} then\n        return;\n    end if;"], [])>
<#-- A generated store is in about the order of its live index, so counting by that is quick even before a vacuum. -->
    ${store.generated?then(leaves + [scans], [scans] + leaves)?join("\n    ")}
    return query
<#nested>
end
</@code>
</#macro>

<#function place store><#return ["dq_row tid", "dq_xmin xid"] + store.generated?then([], ["dq_table oid"])></#function>

<#function placeOf store><#return ["l.ctid", "l.xmin"] + store.generated?then([], ["l.tableoid"])></#function>

<#function typed columns><#return columns?map(column -> "${column.sql} ${column.type}")></#function>

<#-- A column, with or without a cast to text, qualified by the relation that has the value to store. -->
<#function qualify value preserved><#return preserved[value?remove_ending("::text")]???then("merged.", "s.") + value></#function>

<#-- As a constant, false removes the join to the ledger from the plan. -->
<#function declareMayClaim store>
    <#local modelsMark = store.history || store.entity.columns?filter(column -> column.generated)?has_content>
    <#return "dq_may_claim constant boolean := dq_run.mode <> 'insert_only' and not dq_run.first" + store.hashesKey?then(
        "\n        and not ${dq}is_ledger_complete_fn(dq_run, ${store.table.literal}, ${modelsMark?then(sql.literal(store.ledger.mark), 'null')})", "")>
</#function>

<#macro changes target>
<#local store = target.store, key = store.entity.key, columns = target.feed.columns>
<#local numbered = !store.generated && store.history && store.existing.version>
<#local preserved = e.feeds?filter(feed -> feed.store.table.equals(store.table))?first.absentColumns.preserved>
<#local ours = wrap(target.compared?map(value -> qualify(value, preserved)), 16), theirs = wrap(prefixed("l.", target.compared), 16)>
<#local gap = (ours?length > 40)?then("\n" + ""?left_pad(15), " ")>
<#local differs = "dq_run.mode <> 'insert_only'\n           and (${ours})${gap}is distinct from${gap}(${theirs})">
<#-- Only rows that a publish can close need an owner. In an existing table, a join to the ledger rules most rows out. -->
<#local claims = target.closing??, joinsLedger = claims && !store.generated>
<#local unowned = joinsLedger?then("dq_may_claim and g.dq_dataset_id is null", "dq_run.mode <> 'insert_only' and l.dq_dataset_id is null")>
-- The staged rows that are new to ${store.table.name} or differ from it, in the order of its indexes.<#if claims>
-- A staged row that equals a live row with no dataset claims it.</#if>
<@reader store, target.feed.changesFunction, [], ["dq_action text"] + place(store) + numbered?then(["dq_version bigint"], []) + typed(columns), "",
    joinsLedger?then(declareMayClaim(store), "")>
    with staged as not materialized (${target.staged})
    select case when l.ctid is null then 'inserted'<#if target.compared?has_content>
           when ${differs} then 'updated'</#if><#if claims>
           when ${unowned}<#if joinsLedger>
           and ${store.owner("dq_run")} is null</#if> then 'claimed'</#if> else 'skipped' end,
           ${wrap(placeOf(store) + numbered?then([version(target)], []) + columns?map(column -> qualify(column.sql, preserved)), 11)}
<#if target.feed.target.distinct>
    from (select distinct on (${sql.names(key)}) * from staged s where ${target.valid}) s
<#else>
    from staged s
</#if>
    left join (<#if target.feed.own>  -- the live rows: all, or key by key if the store dwarfs the dataset</#if>
        ${nest(target.live, 8)}
    ) l on ${sql.equal("l", "s", key)}
<#list columns?filter(column -> preserved[column.sql]??)>
    cross join lateral (select  -- a column that the load lacks keeps its live value
<#items as column>
        case when l.ctid is not null and ${preserved[column.sql]}
             then l.${column.sql}<#if !store.generated>::${column.type}</#if> else s.${column.sql} end as ${column.sql}<#sep>,</#sep>
</#items>
    ) merged
</#list>
<#if target.versions??>
    left join (
        select ${sql.names(key)}, max(version) as dq_version from ${nest(sql.nested(target.versions), 8)} v
        group by ${sql.names(key)}
    ) v on ${sql.equal("v", "s", key)}
</#if>
<#if joinsLedger>
    left join ${store.ledger.table} g on ${sql.and("dq_run.probed = '{}'", store.of("g.", "dq_run.tenant_id"), sql.equal("g", "l", key))}
        and (g.xmin = l.xmin or (g.${store.ledger.column} = ${store.ledger.mark}) is not false)
</#if>
    where ${target.valid}<#list target.resolved as condition>
      and ${condition}</#list><#if target.feed.own>
      and (l.ctid is null or ${unowned}<#if target.compared?has_content>
           or ${differs}</#if>)</#if>
    order by ${sql.names("s", key)};
</@reader>
</#macro>

<#macro missing target>
<#local store = target.store, key = store.entity.key, closing = target.closing>
-- The live rows to close.<#if closing.liveCount??> There are none if the staged rows matched as many as are live.</#if>
<@reader store, target.feed.missingFunction, closing.liveCount???then(["dq_matched bigint default 0"], []), place(store) + typed(closing.columns),
    closing.liveCount???then("dq_run.mode <> 'replace_all'\n        or dq_matched >= (${closing.liveCount!})", "")>
<#if closing.parents??>
    with parents as not materialized ${nest(sql.nested(closing.parents), 4)}
</#if>
    select ${wrap(placeOf(store) + closing.columns?map(column -> "l." + column.sql + store.generated?then("", "::${column.type}")), 11)}
    from ${nest(closing.from, 4)} l
    where <#list closing.where as condition>${condition}
      and </#list>not exists (select from ${target.rows} s
                      where ${sql.equal("s", "l", key)})
    order by ${sql.names("l", key)};
</@reader>
</#macro>

<#-- A table's own trigger wants the live row's version, or 0. Otherwise versions count up from the key's last. -->
<#function version target>
    <#return target.versions???then("coalesce(v.dq_version, 0)::bigint + 1", "coalesce(l.version, 0)::bigint")>
</#function>
