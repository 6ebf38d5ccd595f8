<@private>
-- Checks that an existing table's periods and time zone are as its model says.

-- Raises if a write in the current time zone would store other values than the table's own applications do.
-- p_time_zone is the model's, or null. p_filled lists the period and audit columns. p_open_end is null with no history.
create or replace procedure ${dq}assert_time_zone_pr(p_store regclass, p_time_zone text, p_filled text[], p_open_end text)
language plpgsql
<@fixedSettings/>
as $$
declare
    v_current_zone constant text := current_setting('timezone');
    v_columns constant text[] := array(
        select attname from pg_catalog.pg_attribute
        where attrelid = p_store and atttypid = 'timestamp'::regtype and (atthasdef or attname = any (p_filled)) order by attnum);
    v_end_sql constant text := (
        select format('select extract(epoch from (%s)::%s)', p_open_end, atttypid::regtype) from pg_catalog.pg_attribute
        where attrelid = p_store and attname = 'valid_to' and p_open_end is not null);
    v_zones text[] := array[p_time_zone];
    v_zone text;
    v_zone_end numeric;
    v_current_end numeric;
begin
    if p_time_zone is null then  -- a client overrides the server's timezone, but not log_timezone, which initdb sets alike
        v_zones := array[coalesce((
            select split_part(setting, '=', 2) from pg_catalog.pg_db_role_setting, unnest(setconfig) setting
            where setrole = 0 and setdatabase in (0, (select oid from pg_catalog.pg_database where datname = current_database()))
              and setting ilike 'timezone=%' order by setdatabase desc limit 1), current_setting('log_timezone'))];
        if p_open_end is not null and v_columns && '{valid_from, valid_to}' then
            v_zones := v_zones || (select reset_val from pg_catalog.pg_settings where name = 'TimeZone');
        end if;
    end if;
    foreach v_zone in array v_zones loop
        if p_time_zone is null and v_columns <> '{}' and exists (
                select from unnest(array[now(), now() + '6 months']) t where t at time zone v_zone <> t at time zone v_current_zone) then
            raise object_not_in_prerequisite_state using
                message = format('table %s stores %s as timestamp without time zone, and sessions use the time zone %s, but its model has no time_zone',
                                 p_store, array_to_string(v_columns, ', '), v_zone),
                hint = format('Add the zone of the stored values to the model''s "store", as in "time_zone: %s".', v_zone);
        end if;
        continue when v_end_sql is null;
        perform set_config('timezone', v_zone, true);
        execute v_end_sql into v_zone_end;
        perform set_config('timezone', v_current_zone, true);
        execute v_end_sql into v_current_end;
        if v_zone_end <> v_current_end then
            raise object_not_in_prerequisite_state using
                message = format('open_end %s of table %s has another value in the time zone %s than in %s', p_open_end, p_store, v_zone, v_current_zone),
                hint = 'Set "time_zone" in the model''s "store" to the zone that writes the table, or make "open_end" a literal with an offset.';
        end if;
    end loop;
end $$;
<#if plan.entities?values?filter(each -> each.ledger??)?has_content>

-- Raises for a row that is not live by its model, and whose period has not ended.
create or replace function ${dq}reject_open_period_fn(p_store regclass, p_live text, p_key text, p_end timestamptz) returns boolean
language plpgsql
as $$
begin
    if p_end <= clock_timestamp() then  -- another transaction closed it after the publish began
        perform ${dq}retry_fn();
    end if;
    raise object_not_in_prerequisite_state using
        message = format('table %s has rows that end at %L%s, but its model has live rows where %s',
                         p_store, p_end, ' (key ' || p_key || ')', p_live),
        hint = 'If such rows are live, set "open_end" in the model''s "store" to that value, and "time_zone" to the time zone that wrote it. '
               'Otherwise update their valid_to.';
end $$;

-- Stops if a table's periods are not as its model says: a publish would then take live rows for closed ones.
-- A table that has live rows may also have rows that are scheduled to end; a publish checks those by key.
create or replace procedure ${dq}expect_periods_pr(p_store regclass, p_live text)
language plpgsql
<@fixedSettings/>
as $$
declare
    v_found text;
begin
    select string_agg(format('%s is a %s', attname, atttypid::regtype), ' and ') into v_found from pg_catalog.pg_attribute
    where attrelid = p_store and attname in ('valid_from', 'valid_to') and atttypid = 'date'::regtype;
    if v_found is not null then
        raise exception 'table % cannot keep two versions of one day: %', p_store, v_found using hint = 'Make both timestamptz.';
    end if;
    execute format($q$select ${dq?replace("%", "%%")}reject_open_period_fn($1, $2, null, valid_to) from %1$s
                      where (valid_to is null or valid_to > (
                          select case when exists (select from %1$s where %2$s) then '2900-01-01' else clock_timestamp() + '1 day' end))
                        and (%2$s) is not true limit 1$q$, p_store, p_live)
    using p_store, p_live;
end $$;
</#if>
</@private>
