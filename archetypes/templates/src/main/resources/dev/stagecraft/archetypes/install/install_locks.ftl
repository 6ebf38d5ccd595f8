<#assign prefix = plan.names.prefix>
-- Takes at once the locks that the statements after it would take one by one, so that none of them deadlocks. Whoever
-- validates or publishes reads the first view first. If another relation stays busy, it lets go of all and waits for that.
do $$
declare
    v_timeout constant text := current_setting('lock_timeout');
    v_patience constant interval := current_setting('deadlock_timeout')::interval / 40;
    v_attempt integer := 0;
    v_deadline timestamptz;
    v_lock text;
begin
    loop
        v_attempt := v_attempt + 1;
        v_deadline := null;
        begin
            for v_lock in
                with ours as (
                    select oid, relname, relkind, relowner, relname ~ 'dq_(known|validation|closed|(rule|run|result)_records)_' as shared from pg_catalog.pg_class
                    where relnamespace = to_regnamespace(${sql.literal(sql.name(settings.schema))}) and starts_with(relname, '${prefix}')
                      and relkind in ('r', 'v') and pg_has_role(relowner, 'usage')
                ), written as (
                    select oid from ours where shared<#if !settings.registry??> or relname = '${prefix}dq_datasets_tbl'</#if>
                    union select tgrelid from pg_catalog.pg_trigger where tgname ~ '^~?dq_')
                select case relkind when 'v' then format('alter view %s owner to %s', oid::regclass, relowner::regrole)  -- "lock" would take its tables too
                       else format('lock %s in %s exclusive mode', oid::regclass, case when shared then 'access' else 'share row' end) end
                from ours
                where oid in (table written) or relname like '%\_vw' and oid in (
                    select ev_class from pg_catalog.pg_rewrite r join pg_catalog.pg_depend d on d.objid = r.oid where refobjid in (table written))
                order by relname <> '${prefix}dq_known_datasets_vw', relkind desc, shared, oid
            loop
                execute v_lock;
                v_deadline := coalesce(v_deadline, clock_timestamp() + v_patience * least(v_attempt, 10));
                perform set_config('lock_timeout', greatest(1, ceil(extract(epoch from v_deadline - clock_timestamp()) * 1000))::text, true);
            end loop;
            exit;
        exception when lock_not_available then
            begin
                execute v_lock;
                raise sqlstate 'SC002';
            exception when sqlstate 'SC002' then  -- frees it
            end;
        end;
    end loop;
    perform set_config('lock_timeout', v_timeout, true);
end $$;
<#if settings.schema != "public">

do $$ begin
    if to_regnamespace(${sql.literal(sql.name(settings.schema))}) is null then
        create schema ${sql.name(settings.schema)};
    end if;
end $$;
</#if>
