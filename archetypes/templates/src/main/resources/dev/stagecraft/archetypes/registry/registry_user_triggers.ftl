<#-- Keeps a user's triggers on a store from firing for archived versions. -->
<@private>
-- Adds a condition to a user's insert trigger, so that it does not fire for the copies that dq_archive_fn inserts. Any
-- role can change the setting, so the condition also tests for the owner's right to execute that function.
create or replace procedure ${dq}add_trigger_condition_pr(p_trigger_id oid)
language plpgsql
<@fixedSettings/>
as $$
declare
    v_tokens constant text := $r$(?:[^"']|"[^"]*"|'[^']*')*$r$;
    v_parts constant text[] := regexp_match(pg_get_triggerdef(p_trigger_id),
        format('^CREATE (%1$s FOR EACH (?:ROW|STATEMENT)) (?:WHEN (%1$s) )?(EXECUTE FUNCTION .*)$', v_tokens));
    v_definition constant text := format(
        $d$%s when (%s(current_setting('stagecraft.is_archiving', true) = 'true' and has_function_privilege(%L, 'execute')) is not true) %s$d$,
        v_parts[1], v_parts[2] || ' and ', ${sql.literal(dq + "archive_fn()")}, v_parts[3]);
    v_trigger record;
begin
    select tgname, tgrelid::regclass as store, tgconstraint <> 0 as is_constraint, tgenabled = 'A' as is_always,
           obj_description(oid, 'pg_trigger') as comment
    into v_trigger from pg_catalog.pg_trigger where oid = p_trigger_id;
    if (v_trigger.is_constraint or v_trigger.is_always) and pg_trigger_depth() > 0 then
        raise object_in_use using message = 'a constraint trigger or an "enable always" trigger cannot be replaced during a write';
    elsif v_trigger.is_constraint then
        execute format('drop trigger %I on %s', v_trigger.tgname, v_trigger.store);
        execute 'create ' || v_definition;
        execute format('comment on trigger %I on %s is %L', v_trigger.tgname, v_trigger.store, v_trigger.comment);
    else
        execute 'create or replace ' || v_definition;
    end if;
    if v_trigger.is_always then
        execute format('alter table %s enable always trigger %I', v_trigger.store, v_trigger.tgname);
    end if;
exception when object_in_use or insufficient_privilege then
    raise using errcode = sqlstate,
        message = format('trigger %I on %s would fire for archived versions, and its condition cannot be added: %s', v_trigger.tgname, v_trigger.store, sqlerrm),
        hint = format('As the owner, with the right to execute the trigger''s function, run: call %s(%L)',
            ${sql.literal(dq + "add_trigger_conditions_pr")}, v_trigger.store);
end $$;

-- Adds that condition to each of the user's enabled insert triggers on p_store that lacks it.
create or replace procedure ${dq}add_trigger_conditions_pr(p_store regclass)
language plpgsql
as $$
declare
    v_trigger_id oid;
begin
    for v_trigger_id in
        select oid from pg_catalog.pg_trigger
        where tgrelid = p_store and tgtype & 4 <> 0 and tgenabled in ('O', 'A') and not tgisinternal
          and case when tgname !~ '^~?dq_(history|guard|view)_' then strpos(pg_get_triggerdef(oid), 'stagecraft.is_archiving') = 0 end
    loop
        call ${dq}add_trigger_condition_pr(v_trigger_id);
    end loop;
end $$;
</@private>
