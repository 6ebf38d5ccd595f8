create table datasets (id uuid primary key, code text not null, name text not null, artefact_type text, retired boolean);
create table plain (code text primary key, name text not null, site text);
create table sites (code text primary key);
insert into sites values ('north'), ('south');

create table by_columns (
    tenant_id uuid not null, code text not null, name varchar(40) not null, modified_by text not null,
    version integer not null, valid_from timestamptz not null, valid_to timestamptz not null, check (valid_from < valid_to));
create table by_clock (like by_columns including all);
create table by_transaction (like by_columns including all);

create function new_version() returns trigger language plpgsql as $$
begin
    new.valid_from := case tg_table_name when 'by_clock' then clock_timestamp() else current_timestamp end;
    new.valid_to := 'infinity';
    new.version := new.version + 1;
    execute format('update %I set valid_to = $1 where (tenant_id, code, valid_to) = ($2, $3, $4)', tg_table_name)
    using new.valid_from, new.tenant_id, new.code, new.valid_to;
    return new;
end $$;
create trigger new_version before insert on by_clock for each row execute function new_version();
create trigger new_version before insert on by_transaction for each row execute function new_version();
create rule close as on delete to by_clock do instead
    update by_clock set valid_to = clock_timestamp() where (tenant_id, code, valid_to) = (old.tenant_id, old.code, 'infinity');
