<#-- SQL that runs both in a procedure of the registry and where none may exist. -->
<#assign schemaName = sql.literal(settings.schema), schemaId = "to_regnamespace(${sql.literal(sql.name(settings.schema))})",
    objects = "${dq}installed_objects_tbl">

<#function nameArray names><#return "array[" + wrap(names?map(name -> sql.literal(name)), 10) + "]" + names?has_content?then("", "::text[]")></#function>

<#-- The parent table, the types and the routines of a group of the inventory. -->
<#function groupValues group>
    <#return "${group.parent???then(sql.literal(group.parent), 'null')},\n    ${nameArray(group.types)},\n    ${nameArray(group.routines)}">
</#function>

<#-- A FROM item `o` with a row for each name in two arrays. -->
<#function unnestObjects types routines>
    <#return "(select 'type', unnest(${types}) union all select 'routine', unnest(${routines})) o (kind, name)">
</#function>

<#-- How many objects of the schema have the kind and the name of the row `o`. Only routines can share one. -->
<#function countObjects>
    <#return "case o.kind
    when 'routine' then (select count(*) from pg_catalog.pg_proc where proname = o.name::name and pronamespace = ${schemaId})
    else (select count(*) from pg_catalog.pg_type where typname = o.name::name and typnamespace = ${schemaId}) end">
</#function>

<#macro pruneInventory>
delete from ${objects} o where 0 = ${nest(countObjects(), 4)};
</#macro>

<#-- A block that raises if a name of the groups in `source` belongs to an object that Stagecraft did not create.
     An entity's table is recognized by its bookkeeping columns, and vouches for the entity's views and routines. -->
<#macro rejectForeignObjects source recorded hint>
declare
    v_foreign text;
begin
    select string_agg(format('%I.%I', ${schemaName}, o.name), ', ' order by o.name) into v_foreign
    from ${source} g (parent, types, routines), lateral ${unnestObjects("g.types", "g.routines")},
         lateral (select ${nest(countObjects(), 9)}) c (object_count)
    where object_count > 1 and g.parent is null
       or object_count > 0 and (o.name = g.parent or not ${recorded}) and not exists (
           select from pg_catalog.pg_attribute join pg_catalog.pg_class t on t.oid = attrelid
           where t.relname = g.parent::name and t.relnamespace = ${schemaId} and attname in ('dq_row_id', 'dq_written_by', 'dq_dataset_id'));
    if v_foreign is not null then
        raise duplicate_object using message = 'Stagecraft has no record of creating these objects, but its SQL uses their names: '
                || regexp_replace(v_foreign, '^((?:[^ ]+, ){5}).+', '\1...'),
            hint = '${hint}';
    end if;
end
</#macro>

<#macro rejectAdoption source>
<@rejectForeignObjects source "exists (select from ${objects} i where (i.kind, i.name) = (o.kind, o.name))"
    'Rename your objects, or set another "product" or "schema". To use your own table of datasets, set "registry".'/>
</#macro>

<#-- Drops the outdated and obsolete routines of a parent table, or of the registry, and saves their privileges. One that
     another object depends on stays, and so does a name with several overloads, of which one is the user's. -->
<#macro setAsideRoutines parent>
for v_routine in
    select o.name, p.oid, p.proowner, coalesce(p.proacl, acldefault('f', p.proowner)) as acl
    from ${objects} o join pg_catalog.pg_proc p on p.oid = to_regproc(format('%I.%I', ${schemaName}, o.name))
    where o.kind = 'routine' and o.state <> 'current' and coalesce(o.parent, '') = ${parent}
      and not exists (select from pg_catalog.pg_depend where (refclassid, refobjid) = (p.tableoid, p.oid))
loop
    insert into pg_temp.dq_set_aside (kind, name, id, owner, privilege, grantee, grantable)
    select 'routine', format('%I.%I', ${schemaName}, v_routine.name), v_routine.oid, v_routine.proowner::regrole, privilege_type,
           case grantee when 0 then 'public' else grantee::regrole::text end, is_grantable
    from (select) r left join aclexplode(v_routine.acl) on grantee <> v_routine.proowner;
    execute format('drop routine %s', v_routine.oid::regprocedure);
    update ${objects} set state = 'current' where (kind, name, state) = ('routine', v_routine.name, 'outdated');
end loop;
</#macro>

<#-- The block that starts create.sql and each migration. dq_finish_install_pr runs the statements in dq_undo. -->
<#macro beginInstall>
declare
    v_role constant text := current_setting('role');
    v_owner name;
    v record;
begin
    perform pg_advisory_xact_lock(hashtextextended('stagecraft', 0));

    -- The functions call each other with their owner's rights, so new objects need the owner of the old ones.
    select pg_get_userbyid(relowner) into v_owner from pg_catalog.pg_class
    where relnamespace = ${schemaId} and relname in ('${plan.names.prefix}dq_installed_objects_tbl', '${plan.names.prefix}dq_reference_writes_tbl', '${plan.names.prefix}dq_store_locks_tbl')
    order by relname limit 1;
    if not pg_has_role(v_owner, 'member') then
        raise insufficient_privilege using message = format('role %I owns the registry, and role %I is not a member of it', v_owner, current_user),
            hint = 'Connect as the owner, or as a member of that role.';
    elsif v_owner <> current_user then
        perform set_config('role', v_owner, true);
    end if;
    create temporary table dq_undo (position integer generated always as identity, statement text);
    create temporary table if not exists dq_suspended (name regclass, definition text) on commit drop;
    create temporary table if not exists dq_set_aside (
        kind text, name text, id oid, object text, owner text, privilege text, column_name text, grantee text, grantable boolean, options text[]
    ) on commit drop;
    insert into pg_temp.dq_undo (statement) values (format('select set_config(''role'', %L, true)', v_role));

    -- Default privileges would give the new objects to roles that the models do not list. No other session sees them suspended.
    for v in
        select concat('alter default privileges', ' in schema ' || nullif(defaclnamespace, 0)::regnamespace) as command,
               privilege_type || case defaclobjtype when 'r' then ' on tables' when 'S' then ' on sequences' else ' on routines' end as privilege,
               case grantee when 0 then 'public' else grantee::regrole::text end as grantee, is_grantable
        from pg_catalog.pg_default_acl, aclexplode(defaclacl)
        where pg_get_userbyid(defaclrole) = current_user and grantee <> defaclrole and defaclobjtype in ('r', 'S', 'f')
          and defaclnamespace in (0, ${schemaId})
    loop
        execute format('%s revoke %s from %s', v.command, v.privilege, v.grantee);
        insert into pg_temp.dq_undo (statement)
        values (format('%s grant %s to %s %s', v.command, v.privilege, v.grantee, case when v.is_grantable then 'with grant option' end));
    end loop;
end
</#macro>
