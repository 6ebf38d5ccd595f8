<@private>
-- What the shared functions need to know of each staged entity. Its rules file fills these four tables.
create table if not exists ${dq}entities_tbl (
    artefact_type text primary key,
    component text not null,
    artefact_table text not null,
    artefact_view text not null,
    staging_key text not null,
    validate_function text not null,
    publish_function text,
    write_function text,
    terminal boolean not null default false,
    tenant boolean not null default true,
    system_only boolean not null default false,
    on_invalid text not null default 'fail',
    shape_hash text not null,               -- of its tables, and
    sql_hash text not null,                 -- of its rules and publish: the goals compare both with the models
    upstream text[] not null default '{}',  -- artefact types whose datasets it reads when it depends on them
    joined text[] not null default '{}',    -- those whose datasets it reads when either depends on the other
    plain boolean not null default false,   -- whether its rules cover every error that its generated write can raise
    key_rules text[],                       -- the rules whose failure means that a row's key is malformed
    rule_count integer,                     -- how many rows it has in other tables
    param_count integer,
    store_count integer
);
-- The goals compare this with their own version's.
comment on table ${dq}entities_tbl is '${registry_stamp}';

create table if not exists ${dq}entity_params_tbl (
    artefact_type text references ${dq}entities_tbl on delete cascade,
    name text,
    type text not null,
    required boolean not null,
    primary key (artefact_type, name)
);

create table if not exists ${dq}entity_stores_tbl (
    artefact_type text references ${dq}entities_tbl on delete cascade,
    store text,
    own boolean not null,
    key text not null,
    tenant boolean not null,
    live text not null,
    changes_function text,  -- null where a body writes it
    missing_function text,
    source text,            -- the staged rows in its shape; null if they do not give its key
    parent text,            -- for a child, the store of the row that it is closed with, and
    parent_match text,      -- the condition that joins the child `c` to that row `p`
    ledger text,
    primary key (artefact_type, store)
);

create table if not exists ${dq}entity_probes_tbl (
    artefact_type text references ${dq}entities_tbl on delete cascade,
    label text,
    store text not null,
    columns text[] not null,
    live boolean not null,
    part text,  -- all rows that it can see, if an index finds just those
    primary key (artefact_type, label)
);

create or replace function ${dq}entity_fn(p_dataset_id uuid) returns ${dq}entities_tbl
language plpgsql stable
as $$
declare
    v_dataset ${dq}known_datasets_vw;
    v_entity ${dq}entities_tbl;
begin
    select * into v_dataset from ${dq}known_datasets_vw where id = ${dq}resolve_dataset_fn(p_dataset_id);
    if not found then
        raise exception 'unknown dataset %', coalesce(p_dataset_id::text, '(null)');
    end if;
    select * into v_entity from ${dq}entities_tbl where artefact_type = v_dataset.artefact_type;
    if not found then
        raise exception 'dataset "%" is of artefact type "%", which no model stages', v_dataset.code, v_dataset.artefact_type;
    end if;
    return v_entity;
end $$;

-- Raises if an entity lacks some of the rows that its rules file wrote, as after the restore of a partial dump.
create or replace function ${dq}check_registry_rows_fn(p_artefact_type text) returns void
language plpgsql stable
as $$
declare
    v record;
begin
    for v in
        select c.* from ${dq}entities_tbl e, lateral (values
<#list {"rule_records": "rule", "entity_params": "param", "entity_stores": "store"} as table, noun>
            (${sql.literal(dq + table + "_tbl")}, e.${noun}_count, (select count(*) from ${dq}${table}_tbl where artefact_type = p_artefact_type))<#sep>,</#sep>
</#list>
        ) c (name, expected, actual)
        where e.artefact_type = p_artefact_type and c.actual < c.expected
    loop
        raise exception '% has % of the % rows that artefact type "%" needs', v.name, v.actual, v.expected, p_artefact_type
            using errcode = 'object_not_in_prerequisite_state',
                  hint = 'If the database was restored from a dump, the dump was incomplete. Run create.sql, or the apply goal.';
    end loop;
end $$;
</@private>
