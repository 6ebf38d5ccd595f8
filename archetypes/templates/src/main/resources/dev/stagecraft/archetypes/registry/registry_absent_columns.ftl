<#-- What a publish checks when its load lacks optional columns. -->
<@private>
<#assign stores = dq + "entity_stores_tbl">
-- Raises if an absent column would change a live value of p_column or, if that is null, close a child of a row that stays.
-- p_inputs are the staged columns that decide it, and p_unset their conditions for a value that no one has set since.
create or replace procedure ${dq}check_absent_columns_pr(
    p_run ${dq}run_records_tbl, p_store text, p_column text, p_inputs text[], p_unset text[])
language plpgsql set enable_nestloop = off set enable_seqscan = on
as $$
declare
    v_store ${stores};
    v_parent ${stores};
    v_absent record;
    v_rows text;
    v_key text;
begin
    if p_run.mode = 'insert_only' or p_run.first or not p_run.absent_columns && p_inputs then
        return;
    end if;
    select string_agg(format('"%s"', name), ', ') as names,
           format('dq_row_id in (select dq_row_id from %s b where (%s) is not true)', ${dq}batch_fn(p_run, null), string_agg(unset, ' or ')) as is_set
    into v_absent from unnest(p_inputs, p_unset) c (name, unset) where name = any (p_run.absent_columns);
    select * into v_store from ${stores} where (artefact_type, store) = (p_run.artefact_type, p_store);
    select * into v_parent from ${stores} where (artefact_type, store) = (p_run.artefact_type, v_store.parent);
    if p_column is null then
        v_rows := format('select %1$s from %2$s c where (%1$s) in (select %1$s from %3$s($1)) '
                         'and not exists (select from %4$s($1) p where %5$s) and not exists (select from %6$s p where %5$s and %7$s)',
                         v_store.key, ${dq}build_live_rows_sql_fn(v_store), v_store.missing_function,
                         v_parent.missing_function, v_store.parent_match, v_parent.source, v_absent.is_set);
    else
        v_rows := format('select %1$s from %2$s l join %3$s($1) c using (%1$s) '
                         'where c.dq_action = ''updated'' and l.%4$I is not null and l.%4$I::text is distinct from c.%4$I::text '
                         'except select %1$s from %5$s s where %6$s',
                         v_store.key, ${dq}build_live_rows_sql_fn(v_store), v_store.changes_function, p_column, v_store.source, v_absent.is_set);
    end if;
    execute format('select min(concat_ws(''/'', %s)) from (%s) r', v_store.key, v_rows) into v_key using p_run;
    if v_key is not null then
        raise exception 'dataset "%" was loaded without %, so publishing it would % the live row "%" of %', p_run.dataset_code,
            v_absent.names, coalesce('change ' || p_column || ' in', 'close'), v_key, p_store
            using errcode = 'SC001', hint = format('Load a file that has %s. Empty cells there clear the live values.', v_absent.names);
    end if;
end $$;
</@private>
