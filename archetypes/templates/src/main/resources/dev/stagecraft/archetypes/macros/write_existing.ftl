<#-- Writes to a table that the user created. -->

<#-- The call that checks the time zone of a store. -->
<#function buildTimeZoneCheck store>
    <#local zone = store.timeZone!store.hasComputedOpenEnd()?then(plan.declaredTimeZone!"", "")>
    <#return "call ${dq}assert_time_zone_pr(" + wrap(["to_regclass(${store.table.literal})", zone?has_content?then(sql.literal(zone), "null"),
        textArray(store.bookkeeping) + "::text[]", store.history?then(sql.literal(store.openEnd), "null")], 8) + ");">
</#function>

<#macro before stores>
<#list stores as store>
    ${buildTimeZoneCheck(store)}
</#list>
</#macro>

<#-- The time zone that some stores declare; empty if none does. -->
<#function findTimeZone stores><#return (stores?filter(store -> store.timeZone??)?first.timeZone)!""></#function>

<#-- One statement of a write function. It follows the checks on foreign key actions, and runs in its tables' time zone. -->
<#macro guardStatement steps>
<#local existing = steps?filter(step -> !step.target.store.generated), zone = findTimeZone(existing?map(step -> step.target.store))>
<#if existing?has_content>
<#list existing?filter(step -> step.writes)?map(step -> step.target) as target>
    call ${dq}reconcile_cascades_pr(dq_run, ${target.store.table.literal}<#if target.managedKeys??>, ${sql.dollarQuoted("\n" + sql.indent(target.managedKeys, 8))}</#if>);
</#list>
    return query select 'cascaded', ${dq}count_cascades_fn(dq_run,
        ${sql.literal("[" + existing?map(buildStepJson)?join(",\n          ") + "]")});
</#if>
<#if zone?has_content>
    set local timezone = ${sql.literal(zone)};
</#if>
<#nested>
<#if zone?has_content>
    set local timezone = ${sql.literal(plan.timeZone)};
</#if>
</#macro>

<#function buildStepJson step>
    <#local store = step.target.store, columns = step.updates?then(step.target.updatedColumns, [])?map(name -> '"${name?json_string}"')>
    <#return '{"store": "${store.table.toString()?json_string}", "history": ${store.history?c}, "closes": ${step.closes?c}, '
        + '"allow_cascade": ${store.existing.allowCascade?c}, "columns": [${columns?join(", ")}]}'>
</#function>

<#-- A key of one integer may be a serial column. -->
<#macro after stores>
<#list stores?filter(store -> store.entity.key?size == 1 && store.entity.column(store.entity.key[0]).type.family == "INTEGER") as store>
    call ${dq}advance_pr(dq_run, ${store.table.literal}, ${sql.literal(store.entity.key[0])});
</#list>
</#macro>

<#-- The text of a statement, with the columns that a new version takes over filled in. -->
<#macro carrying step><#local text><#nested></#local>${dq}carry_fn(${step.target.store.table.literal}, ${textArray(step.target.written)}, ${sql.dollarQuoted("\n" + text + "    ")})
</#macro>

<#-- A table with history gets a new row for each version. -->
<#macro versioned step>
<#local target = step.target, store = target.store, columns = target.feed.columns?map(column -> column.sql)>
<#local into = store.tenant?then(["tenant_id"], []) + columns + store.existing.version?then(["version"], []) + ["valid_from", "valid_to"] + target.filled?keys>
<#local values = store.tenant?then(["($1).tenant_id"], []) + prefixed("c.", columns) + store.existing.version?then(["c.dq_version"], [])
    + ["($1).instant", store.openEnd] + target.filled?values>
<#local update>
        insert into ${store.table} as l (
            ${wrap(into, 12)}, {carried}) overriding system value
        select ${wrap(values, 15)}, {l.carried}
</#local>
<#local insert>
        insert into ${store.table} as l (
            ${wrap(into + target.defaults?keys, 12)})
        select ${wrap(values + target.defaults?values, 15)}
</#local>
<@rejectOpenPeriods target/>
<#if step.byTrigger><@byTrigger target update insert/><#else><@byColumns step update insert/></#if>
</#macro>

<#-- Raises for a row that is in force without being live, if the publish inserts its key or is to close all the tenant's rows. -->
<#macro rejectOpenPeriods target>
<#local store = target.store, key = sql.names(store.entity.key), live = store.live("")>
    ), open_periods as (
        select ${dq}reject_open_period_fn(${store.table.literal}, ${sql.literal(live)}, row(${key})::text, valid_to)
        from (
            select * from ${nest(sql.nested(target.newKeyPeriods), 12)} v
            where exists (select from changes where dq_action = 'inserted')
              and ((${key}) in (select ${key} from changes where dq_action = 'inserted')) is true  -- a hashed subplan, never a nested loop
<#if target.feed.own && entity.publish.closesTenant>
            union all
            select ${key}, valid_to from ${store.table} where ${sql.and("($1).mode = 'replace_all'", store.of("", "($1).tenant_id"))}
</#if>
        ) l where (valid_to is null or valid_to > ($1).instant) and (${live}) is not true
</#macro>

<#-- Every row is closed before any is inserted, so that two rows may swap a unique value. -->
<#macro byColumns step update insert>
<#local store = step.target.store>
    ), replaced as (
        update ${store.table} l set valid_to = ($1).instant from changes c
        where c.dq_action = 'updated' and ${current(step)}
        returning (${store.live("l.")}) is not true as is_closed  -- a trigger may have restored valid_to
    ), updated as (  -- the counts make it wait until every row is closed
        ${update?trim}
        from changes c, ${store.table} l
        where c.dq_action = 'updated' and ${store.sameRow}
          and (select count(*) from replaced where is_closed) = (select count(*) from changes where dq_action = 'updated')<#if step.closes>
          and (select count(*) from deleted) >= 0</#if>
        returning ${store.ledger.returned}
    ), inserted as (
        ${insert?trim}
        from changes c where c.dq_action = 'inserted' and not exists (table open_periods)
        returning ${store.ledger.returned}
</#macro>

<#-- The trigger and the unique indexes see one row at a time. So a row follows its parents, and the row whose unique
     value it takes. Changed rows go before new ones, unless one of them has a new parent. -->
<#macro byTrigger target update insert>
<#local store = target.store, fed = target.feed.columns?map(column -> column.name)>
<#local ids = target.hierarchies?map(link -> asText(quoted(link.to))), parents = target.hierarchies?map(link -> asText(quoted(link.columns)))>
<#local unique = store.entity.unique?filter(list -> list?filter(name -> fed?seq_contains(name))?has_content)>
    ), replaced as materialized (
        select c.*, row(l.*)::${store.table} as dq_live from changes c, ${store.table} l
        where c.dq_action = 'updated' and ${store.sameRow}
        for update of l
    ), inserted as (
        ${insert?trim}
<#if ids?has_content>
        from (select *, row_number() over () as dq_rank from changes where dq_action = 'inserted') c
        where not exists (table open_periods)
        order by ${placeAmong("changes where dq_action = 'inserted'", ids, parents)}
<#else>
        from changes c where c.dq_action = 'inserted' and not exists (table open_periods)
</#if>
        returning ${store.ledger.returned}
    ), updated as (
        ${update?trim}
        from <#if unique?has_content>(select *, row_number() over () as dq_rank from replaced)<#else>replaced</#if> c, lateral (select (c.dq_live).*) l
        where (select ${dq}make_room_fn(${store.table.literal}, array(select dq_live from replaced)))
<#if ids?has_content>
          and (not exists (select unnest(array[${parents?join(", ")}]) from replaced
                           intersect select unnest(array[${ids?join(", ")}]) from changes where dq_action = 'inserted'
                           except select null)
               or (select count(*) from inserted) >= 0)  -- new parents go first
</#if>
<#if unique?has_content>
        order by ${placeAmong("replaced", unique?map(list -> asText(prefixed("(dq_live).", quoted(list)))),
            unique?map(list -> asText(list?map(name -> fed?seq_contains(name)?then("", "(dq_live).") + sql.name(name)))))}
</#if>
        returning ${store.ledger.returned}
</#macro>

<#-- One text for the values of some columns; null if any is. -->
<#function asText columns><#return columns?map(column -> "quote_literal(${column})")?join(" || ")></#function>

<#-- The place of the row `c` among some rows, if each follows those that have what it needs. -->
<#function placeAmong rows has needs>
    <#return "(select ${dq}places_fn(array_agg(array[${has?join(', ')}]),"
        + "\n                      array_agg(array[${needs?join(', ')}]))"
        + "\n                  from ${rows})[c.dq_rank]">
</#function>

<#-- The counts of a step in a table that versions its own rows. Only the table can close them. -->
<#function triggerTally step>
    <#local table = step.target.store.table>
    <#return step.writes?then(
        "${tally(step)}\n    where (select ${dq}expect_live_fn(${table.literal}, array(select dq_live from replaced), (select count(*) from updated)))",
        "select 'deleted', ${dq}close_fn(${table.literal}, (select count(*) from missing), array("
            + "\n        select row(l.*)::${table} from missing c, ${table} l"
            + "\n        where ${step.target.store.sameRow} for update of l))")>
</#function>

<#-- Records this dataset as the owner of each row that it wrote or claimed. The table's trigger may have sent one to
     another tenant. Several equal rows with one key are claimed together, by a null mark. -->
<#macro owned step>
<#local store = step.target.store, n = step.suffix, run = step.run, ledger = store.ledger, key = sql.names(ledger.key)>
    ), owned${n} as (
        insert into ${ledger.table} (${key}, ${ledger.column}, dq_dataset_id)
        select ${key}, case count(*) when 1 then min(${ledger.mark}) end, ${run}.dataset_id
        from (select *, 1 as dq_written from inserted${n}<#if step.updates> union all select *, 1 from updated${n}</#if>
              union all
              select ${ledger.returned}, 0 from changes${n} c, ${store.table} l where c.dq_action = 'claimed' and ${store.sameRow}) l
        group by ${key}
        having ${sql.and("sum(dq_written) <= 1", store.of("", "${run}.tenant_id"))}
            or ${dq}miswritten_fn(${store.table.literal}, row(${sql.names(store.entity.key)})::text, count(*))
        order by ${key}
        on conflict (${key}) do update set ${ledger.column} = excluded.${ledger.column}, dq_dataset_id = excluded.dq_dataset_id
</#macro>

<#macro released step>
<#local store = step.target.store, n = step.suffix, run = step.run>
    ), released${n} as (
        delete from ${store.ledger.table} where ctid = any (array(
            select (select g.ctid from ${store.ledger.table} g where ${sql.and(store.of("g.", "${run}.tenant_id"), sql.equal("g", "c", store.entity.key))})
            from missing${n} c))
</#macro>
