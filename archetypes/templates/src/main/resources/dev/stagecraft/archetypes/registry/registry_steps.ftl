<#-- The loop that a publish, a dry run and a validation share. -->
<@private>
<#assign run = dq + "run_records_tbl", closed = dq + "closed_trg">
-- Sets the search_path and the tenant for the rest of the calling function.
create or replace function ${dq}prepare_session_fn(p_datasets uuid[], p_tenant_id uuid, p_writes boolean) returns void
language plpgsql
as $$
begin
    if p_writes and current_setting('session_replication_role') = 'replica' then
        raise object_not_in_prerequisite_state using hint = 'Reset it before publishing.',
            message = 'session_replication_role is "replica", which disables the triggers that keep history and references';
    end if;
    perform set_config('stagecraft.tenant', p_tenant_id::text, true), set_config('search_path', ${dq}get_search_path_fn(array(
        select to_regclass(unnest(e.artefact_table || array(select store from ${dq}entity_stores_tbl where artefact_type = e.artefact_type)))
        from unnest(p_datasets) d, ${dq}entity_fn(d) e)), true);
end $$;

-- Takes datasets or loads through validation and writing, in order and all or nothing, and returns each one's run and
-- counts. A publish, a dry run and a validation all run here, so that they agree. The last two are rolled back, except
-- for their results; a validation records a refusal as the result of model.publishable, and goes on.
--
-- If plain SQL changes or holds a row that it needs, it rolls back, waits, and starts again with the live rows locked.
-- No block with a handler may take row locks within an attempt and keep them: whoever then waits for such a row waits
-- for the whole transaction, even if the attempt is rolled back.
create or replace function ${dq}execute_steps_fn(
    p_bundle_code text, p_datasets uuid[], p_modes text[], p_tenant_id uuid, p_params jsonb, p_validating boolean
) returns table (run_id bigint, counts jsonb)
language plpgsql set search_path = pg_catalog, pg_temp
<@working/>
as $$
#variable_conflict use_column
declare
    v_count constant integer := cardinality(p_datasets);
    v_publication_id constant uuid := gen_random_uuid();
    v_timeout constant text := current_setting('lock_timeout');
    v_dry_run constant boolean := p_validating or (p_params ->> 'dry_run')::boolean is true;
    v_writes constant boolean := not p_validating or v_count > 1 or ${dq}needs_trial_write_fn(p_datasets[1]);
    v_attempt integer := 1;
    v_step integer;
    v_run ${run};                 -- the current step's, once its rules have run
    v_runs bigint[];
    v_counts jsonb[];
    v_blocked boolean;            -- whether a rule of a validation has refused any step so far
    v_refusals text[] := array_fill(null::text, array[v_count]);  -- by step, those that earlier attempts of a validation met
    v_known ${dq}validation_failures_tbl[] := '{}';               -- failures that earlier attempts found too late
    v_late ${dq}validation_failures_tbl[];
    v_rejecting ${run}[];         -- the runs so far that rejected or kept a row
    v_needed jsonb := '[]';       -- parents that earlier attempts closed although such rows refer to them
    v_orphaned jsonb;
    v_rows text;
    v_found record;
    v_constraint text;
    v_raced boolean := false;
begin
    perform ${dq}prepare_session_fn(p_datasets, p_tenant_id, v_writes);
    perform case when p_validating then ${dq}lock_fn(p_datasets, p_tenant_id, false) else ${dq}lock_stores_fn(p_datasets, p_tenant_id) end;
    loop
        select '{}', '{}', false, '{}' into v_runs, v_counts, v_blocked, v_rejecting;
        v_run := null;
        begin
            if v_writes then
                perform ${dq}lock_stores_fn(p_datasets, p_tenant_id) where p_validating;  -- the rollback releases them
                perform set_config('lock_timeout', coalesce(${dq}patience_fn(v_attempt), v_timeout), true);
                set constraints ${closed} deferred;
            end if;
            for v_step, v_rows in  -- children first: their writers hold them while they wait for a parent
                select n, rows from unnest(p_datasets) with ordinality s (id, n), ${dq}live_rows_fn(id) with ordinality l (rows, m)
                where v_raced order by n desc, m
            loop
                execute format('select count(*) from (%s for update) l', v_rows) using p_tenant_id;
            end loop;
            for i in 1 .. v_count loop
                v_step := i;
                v_run := null;
                v_run := ${dq}validate_fn(p_datasets[i], p_tenant_id, p_modes[i], p_params || case when p_validating then '{"dry_run": true}'::jsonb else '{}' end,
                                        num_nonnulls(variadic v_refusals[:i - 1]) > 0, v_known, v_needed);
                v_runs := v_runs || v_run.id;
                if p_validating and exists (select from ${dq}result_records_tbl x where x.run_id = v_run.id and blocks) then
                    v_blocked := true;
                    continue when i = v_count or v_refusals[i] is not null;  -- else later steps need its valid rows
                elsif v_refusals[i] is not null then
                    perform ${dq}record_fn(row(v_run.id, 'model.publishable', null, 'critical', 'failed', 1, 1, v_refusals[i], true));
                    continue;
                else
                    v_late := ${dq}find_late_failures_fn(v_run, v_runs[:i - 1]);
                    if v_late is not null and not ${dq}blocked_fn(v_run) then
                        raise sqlstate 'SC005';
                    end if;
                    perform ${dq}gate_fn(v_run, p_tenant_id);
                end if;
                continue when not v_writes or (${dq}entity_fn(v_run.dataset_id)).terminal;
                if v_dry_run and not p_validating and p_params ->> 'sample' ~ '^[0-9]{1,4}$' then
                    perform ${dq}sample_fn(v_run, (p_params ->> 'sample')::integer);
                end if;
                v_counts[i] := ${dq}write_run_fn(v_run, v_publication_id, p_bundle_code);
                if v_count > 1 and v_run.invalid || v_run.kept_rows <> '{}' then
                    v_rejecting := v_rejecting || v_run;
                end if;
            end loop;
            exit when not v_writes;
            v_orphaned := ${dq}find_needed_parents_fn(v_rejecting);
            if not v_blocked and not v_needed @> v_orphaned then  -- start again with those parents kept, and the same rows rejected
                v_needed := v_needed || v_orphaned;
                v_late := array(select f from unnest(v_rejecting) r join ${dq}validation_failures_tbl f
                                on (f.dataset_id, f.tenant_id, f.run_id, f.severity) = (r.batch_id, r.tenant_id, r.id, 'critical'));
                raise sqlstate 'SC005';
            end if;
<#if plan.entities?values?filter(each -> each.ledger??)?has_content>
            if not v_blocked and num_nonnulls(variadic v_refusals) = 0 then
                call ${dq}reject_cascades_pr();
            end if;
</#if>
            if not v_dry_run then
                set constraints ${closed} immediate;
                perform set_config('lock_timeout', v_timeout, true);
                exit;
            elsif not v_blocked and num_nonnulls(variadic v_refusals) = 0 then
                set constraints all immediate;  -- as the commit would
            end if;
            select array(select r from ${run} r where validation_id = any (v_runs)) as runs,
                   array(select x from ${dq}result_records_tbl x where x.run_id = any (ids)) as results,
                   array(select f from ${run} r join ${dq}validation_failures_tbl f on (f.dataset_id, f.tenant_id, f.run_id) = (r.batch_id, r.tenant_id, r.id)
                         where r.id = any (ids)) as failures
            into v_found from (select array(select id from ${run} where validation_id = any (v_runs))) r (ids);
            raise sqlstate 'SC002';
        exception
            when sqlstate 'SC002' then
                insert into ${run} select * from unnest(v_found.runs);
                insert into ${dq}result_records_tbl select * from unnest(v_found.results);
                insert into ${dq}validation_failures_tbl select * from unnest(v_found.failures);
                exit;
            when sqlstate 'SC005' then
                v_known := v_known || v_late;
            when others then
                get stacked diagnostics v_constraint = constraint_name;
                if v_attempt < 20 and ${dq}go_alone_fn(sqlstate) then
                    continue;
                elsif ${dq}again_fn(v_attempt, sqlstate, sqlerrm, v_constraint) then
                    perform ${dq}await_writer_fn(rows, p_tenant_id) from ${dq}live_rows_fn(p_datasets[coalesce(v_step, 1)]) rows;
                    select true, v_attempt + 1 into v_raced, v_attempt;
                elsif p_validating and v_run.id is not null and v_refusals[v_step] is null and sqlstate !~ '^(08|40|53|55P03|57|58|XX)' then
                    v_refusals[v_step] := sqlerrm;
                else
                    raise;
                end if;
        end;
    end loop;
    perform ${dq}supersede_fn(v_runs);
    return query select v_runs[i], v_counts[i] from generate_series(1, v_count) i;
end $$;
</@private>
