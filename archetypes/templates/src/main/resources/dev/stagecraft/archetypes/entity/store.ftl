<#include "/macros/views.ftl">
<#macro trigger name event clause call>
create or replace trigger ${sql.name(name)} ${event} on ${t.name}
    ${clause} execute function ${call};
</#macro>
<#if e.ledger??>
<#include "/macros/write_existing.ftl">
<@table e.ledger/>

${buildTimeZoneCheck(e.store)}
<#if entity.history>
call ${dq}expect_periods_pr(${e.store.table.literal}, ${sql.literal(e.store.live(""))});
</#if>
<#elseif e.table??>
<#assign t = e.table, all = t.columns?map(column -> column.sql)?filter(name -> name != "dq_slot"), key = entity.tenant?then(["tenant_id"], []) + entity.key>
<@table t/>

<@tableView names.liveView t.name all e.store.live("")/>

<#if entity.history>
<#assign rowsOfKey = "from ${t.name} dq_row where ${sql.equal('dq_row', 'new', key)}", modelled = entity.columns?map(column -> sql.name(column.name))>
<#-- A type that may have no hash function is hashed as text, in lower case for the sake of citext. -->
<#assign hashed = key?map(name -> (name != "tenant_id" && entity.column(name).type.element().family == "OTHER")?then(
    "lower(new.${sql.name(name)}::text)", "new." + sql.name(name)))>
-- Sets version, valid_from and dq_slot for plain SQL. A publish and the archive function set them, and do not call it.
create or replace function ${names.historyFunction}() returns trigger
language plpgsql ${definer()} set enable_seqscan = off set row_security = off
<@code>
declare
    dq_last ${t.name};
    dq_locked_slot integer;  -- -1 for a key with no row
begin
    if greatest(new.valid_from, nullif(new.valid_to, 'infinity')) > clock_timestamp() then
        perform ${dq}reject_future_period_fn(tg_relid, new, old);
    end if;
    if ${sql.equal("new", "old", key)} then
        if record_image_eq(row(${wrap(prefixed("new.", modelled), 31)}),
                           row(${wrap(prefixed("old.", modelled), 31)})) then
            old := ${dq}clear_generated_columns_fn(tg_relid, old);
        end if;
        return ${dq}next_version_fn(new, old);
    end if;
    loop  -- locks the key's latest row, or the key itself if it has none, and reads it again
        select * into dq_last ${rowsOfKey} and dq_slot >= 0
        order by dq_slot desc limit 1;
        exit when coalesce(dq_last.dq_slot, -1) = dq_locked_slot
            or new.valid_to = 'infinity' and (tg_op, current_setting('stagecraft.statement_event', true)) is distinct from ('INSERT', 'UPDATE')
            and (dq_last.valid_to = 'infinity' or current_setting('stagecraft.tenant', true) <> '');  -- it collides, or its publish can retry
        if dq_last.dq_slot is null then
            perform ${dq}lock_key_fn(hash_record_extended(row(${wrap(hashed, 16)}), tg_relid::bigint));
            dq_locked_slot := -1;
        else
            select dq_slot into dq_locked_slot ${rowsOfKey}
              and dq_slot = dq_last.dq_slot for no key update;
        end if;
    end loop;
    if new.valid_to < 'infinity' and new.version is not null then
        select * into dq_last ${rowsOfKey} and dq_slot between 0 and new.version
        order by dq_slot desc limit 1;
        perform ${dq}reject_overlap_fn(tg_relid, concat_ws('/', ${sql.names("new", entity.key)}), new, dq_row)
        ${rowsOfKey}
          and not exists (  -- a repeated version collides in the primary key
              select ${rowsOfKey} and version = new.version);
    end if;
    return ${dq}numbered_fn(new, tg_op = 'INSERT', dq_last);
end
</@code>
revoke all on function ${names.historyFunction} from public;
<#if !e.store.hashesKey>
call ${dq}set_function_search_path_pr(${names.historyFunction.literal}, ${t.name.literal});
</#if>

<#-- record_eq compares by the type's operator class, in whichever schema that is. -->
<#assign sameKey = e.store.hashesKey?then(sql.equal("new", "old", key), "record_eq(row(${sql.names('new', key)}), row(${sql.names('old', key)}))")>
-- Triggers fire in name order. Those that start with "~" follow the user's, and so see the row as it is stored.
<@trigger "dq_history_upsert" "before insert or update" "for each statement" dq + "detect_upsert_fn()"/>
<@trigger "dq_history_protect" "before update or delete" "for each row when (old.valid_to < 'infinity' or pg_trigger_depth() > 0)" dq + "protect_history_fn()"/>
<@trigger "~dq_history_insert" "before insert" "for each row when (new.dq_slot = 0 or (case when new.valid_to = 'infinity'
        then new.dq_slot = new.version and new.valid_from between statement_timestamp() and clock_timestamp()
        else pg_trigger_depth() > 0 and current_setting('stagecraft.is_archiving', true) = 'true' end) is not true)
   " names.historyFunction + "()"/>
<@trigger "~dq_history_change" "before update" "for each row when (case when new.valid_to = 'infinity'
        then (new.version = old.version + 1 and new.valid_from > old.valid_from and new.valid_from <= clock_timestamp()
              and ${sameKey} and new.dq_slot = old.dq_slot) is not true
        else new.valid_to > clock_timestamp() end)
   " names.historyFunction + "()"/>
<@trigger "~dq_history_close" "before update" "for each row when (new.valid_to < 'infinity')" dq + "closing_fn()"/>
<@trigger "dq_history_updated" "after update" "referencing old table old_rows new table new_rows" "${dq}archive_fn(${sql.literal(sql.equal('n', 'o', key))}" + e.store.hashesKey?then(")", ", 'merge')")/>
<@trigger "dq_history_deleted" "after delete" "referencing old table old_rows" dq + "archive_fn()"/>
call ${dq}add_trigger_conditions_pr(${t.name.literal});
<#else>
<@trigger "dq_written_by" "before update" "for each row when (new.dq_written_by <> ${plan.caller})" dq + "written_by_fn()"/>
</#if>
<@trigger "dq_view_insert" "before insert" "for each statement when (row_security_active(${t.name.literal}::regclass))" "${dq}reject_view_insert_fn(${names.liveView.literal})"/>
create or replace trigger dq_truncate before truncate on ${t.name} execute function ${dq}truncating_fn();
</#if>
