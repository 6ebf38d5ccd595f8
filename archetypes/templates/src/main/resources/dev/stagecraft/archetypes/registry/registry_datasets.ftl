<@private>
<#if settings.registry??>
-- The datasets are those of the existing registry.
create or replace view ${dq}known_datasets_vw as
select id, code::text, artefact_type::text from ${settings.registry.table} where ${settings.registry.where};

create or replace view ${dq}known_dependencies_vw as
select null::uuid as dataset_id, null::uuid as dependency_id where false;

create or replace function ${dq}dataset_id_fn(p_code text) returns uuid
language plpgsql stable
as $$
declare
    v_ids constant uuid[] := array(select distinct id from ${dq}known_datasets_vw where code = p_code);
begin
    if cardinality(v_ids) > 1 then
        raise exception '% datasets have the code "%"', cardinality(v_ids), p_code
            using hint = 'Narrow "where" in the "registry" setting to one row for each code.';
    end if;
    return v_ids[1];
end $$;
<#else>
create table if not exists ${dq}artefact_types_tbl (
    code text primary key,
    artefact_table text not null,
    target_table text,
    target_subject text
);

create table if not exists ${dq}datasets_tbl (
    id uuid primary key,
    code text not null unique,
    name text not null,
    artefact_type text not null references ${dq}artefact_types_tbl,
    catalogue text,
    version text,
    source text,
    description text,
    licence text,
    as_of date
);

create table if not exists ${dq}dataset_dependencies_tbl (
    dataset_id uuid references ${dq}datasets_tbl on delete cascade,
    dependency_id uuid references ${dq}datasets_tbl on delete cascade,
    primary key (dataset_id, dependency_id),
    unique (dependency_id, dataset_id)
);

-- One row for each dataset that was published. The steps of one bundle share a publication_id.
create table if not exists ${dq}publications_tbl (
    id bigint generated always as identity primary key,
    publication_id uuid not null,
    bundle_code text,
    dataset_id uuid not null,
    dataset_code text not null,
    tenant_id uuid not null,
    mode text not null,
    inserted bigint not null,
    updated bigint not null,
    skipped bigint not null,
    deleted bigint not null,
    rejected bigint not null,
    published_at timestamptz not null,
    published_by text not null,
    load_id uuid
);
create index if not exists ${plan.names.prefix}dq_publications_dataset_idx on ${dq}publications_tbl (dataset_id, tenant_id, id);

create or replace view ${dq}known_datasets_vw as
select id, code, artefact_type from ${dq}datasets_tbl;

create or replace view ${dq}known_dependencies_vw as
select dataset_id, dependency_id from ${dq}dataset_dependencies_tbl;

-- The same id for a code in every database.
create or replace function ${dq}dataset_id_fn(p_code text) returns uuid
language sql immutable parallel safe
as $$ select encode(substr(sha256(convert_to('dataset ' || p_code, 'UTF8')), 1, 16), 'hex')::uuid $$;

create or replace function ${dq}datasets_upsert_fn(
    p_code text, p_artefact_type text, p_catalogue text default null, p_version text default null,
    p_source text default null, p_description text default null, p_licence text default null,
    p_as_of date default null, p_name text default null
) returns uuid
language plpgsql
as $$
begin
    if not exists (select from ${dq}artefact_types_tbl where code = p_artefact_type) then
        raise exception 'unknown artefact type "%"', p_artefact_type using hint = 'Has populate.sql run?';
    end if;
    insert into ${dq}datasets_tbl as d
    values (${dq}dataset_id_fn(p_code), p_code, coalesce(p_name, p_code), p_artefact_type,
            p_catalogue, p_version, p_source, p_description, p_licence, p_as_of)
    on conflict (id) do update
    set (name, artefact_type, catalogue, version, source, description, licence, as_of) = (
        excluded.name, p_artefact_type, p_catalogue, p_version, p_source, p_description, p_licence, p_as_of)
    where d is distinct from excluded;
    return ${dq}dataset_id_fn(p_code);
end $$;

-- The id of a dataset that must exist.
create or replace function ${dq}registered_fn(p_code text) returns uuid
language plpgsql stable
as $$
begin
    if not exists (select from ${dq}datasets_tbl where id = ${dq}dataset_id_fn(p_code)) then
        raise exception 'unknown dataset "%"', p_code;
    end if;
    return ${dq}dataset_id_fn(p_code);
end $$;

create or replace function ${dq}dataset_dependencies_upsert_fn(p_dataset_code text, p_dependency_code text) returns void
language sql
as $$
    insert into ${dq}dataset_dependencies_tbl
    values (${dq}registered_fn(p_dataset_code), ${dq}registered_fn(p_dependency_code))
    on conflict do nothing
$$;
</#if>
</@private>
