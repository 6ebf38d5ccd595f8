<@private>
-- The type in which it shows if a cast to this one cuts or rounds, through any domains and arrays; null if none can.
create or replace function ${dq}rounding_fn(p_type regtype) returns text
language plpgsql stable
as $$
declare
    v constant pg_catalog.pg_type := (select t from pg_catalog.pg_type t where oid = p_type);
begin
    return case
        when v.typtype = 'd' then ${dq}rounding_fn(v.typbasetype)
        when v.typcategory = 'A' then ${dq}rounding_fn(v.typelem) || '[]'
        when v.typname in ('int2', 'int4', 'int8', 'numeric', 'float4', 'float8') then 'numeric'
        when v.typname = 'money' then 'money'
        when v.typname in ('time', 'timetz') then 'timetz'
        when v.typcategory = 'D' then 'timestamptz'
        when v.typcategory = 'T' then 'interval'
        when v.typcategory in ('S', 'V') then 'bpchar' end;
end $$;

-- Whether a cast has kept a value, by the type that dq_rounding_fn gives.
create or replace function ${dq}unchanged_fn(p_rounding text, p_cast text, p_given text) returns boolean
language plpgsql stable
as $$
declare
    v_digits numeric;
    v_scale integer;
begin
    if p_rounding = 'money' then
        -- In any locale, the digits after the last mark are decimals, or else a group of three.
        v_digits := nullif(regexp_replace(p_given, '[^0-9]', '', 'g'), '');
        v_scale := coalesce(length(substring(p_given from '[.,]([0-9]+)[^0-9]*$')), 0);
        return abs(p_cast::money::numeric) * 10.0 ^ v_scale = v_digits
            or (v_scale = 3 and abs(p_cast::money::numeric) = v_digits);
    elsif p_rounding like '%[]' then
        return not exists (select from unnest(p_cast::text[], p_given::text[]) e (cast_to, given)
                           where not ${dq}unchanged_fn(left(p_rounding, -2), cast_to, given));
    end if;
    return case p_rounding
        when 'numeric' then p_cast::numeric = p_given::numeric
        when 'interval' then p_cast::interval = p_given::interval
        when 'timetz' then p_cast::timetz = p_given::timetz
        when 'timestamptz' then p_cast::timestamptz = p_given::timestamptz
        when 'bpchar' then p_cast::bpchar = p_given::bpchar
        else true end;
end $$;

-- The scalar type of a value's parts, through any domains, arrays and ranges.
create or replace function ${dq}get_scalar_type_fn(p_type regtype) returns regtype
language plpgsql stable strict
as $$
begin
    return coalesce(${dq}get_scalar_type_fn((
        select coalesce(nullif(t.typbasetype, 0), r.rngsubtype, case t.typcategory when 'A' then t.typelem end)
        from pg_catalog.pg_type t left join pg_catalog.pg_range r on t.oid in (r.rngtypid, r.rngmultitypid)
        where t.oid = p_type)), p_type);
end $$;

-- Why PostgreSQL had to guess to read p_text as p_value; null if it did not. The build does not know a domain's base type,
-- so a seed script makes these checks of the CSV reader. 12.500 has decimals in a column of at least p_min_point_scale.
create or replace function ${dq}find_cell_ambiguity_fn(p_value anyelement, p_text text, p_min_point_scale integer) returns text
language plpgsql stable
as $$
declare
    v_type constant regtype := ${dq}get_scalar_type_fn(pg_typeof(p_value));
    v_part text;
    v_exponent constant text := '(?i)(?:[.]([0-9]*))?e[+]?([0-9]{2,4})$';
begin
    if v_type::oid <> all ('{date,timestamp,timestamptz,numeric,money,real,float8}'::regtype[]::oid[]) then
        return null;
    elsif p_text ~ '^[^0-9]*[1-9][0-9]{0,2}[.][0-9]{3}$' and p_text !~ '[$]' then
        if coalesce(length(substring(p_value::text from '[.,]([0-9]+)[^0-9]*$')), 0) < p_min_point_scale then
            return 'it may have decimals or grouped thousands; write it with no grouping, and set the dataset''s `decimal` to "."';
        end if;
    elsif v_type = 'money'::regtype and p_text ~ '^[-+]?[0-9]+,[0-9]{3}$' then
        return 'it may have decimals or grouped thousands; write it with no grouping and a `decimal` point';
    end if;
    for v_part in
        select trim(m[1]) from regexp_matches(regexp_replace(p_text, '^[][0-9:-]+=', ''),
            case when p_text ~ '^[[({]' then E'[^][(){},"\\\\]+' else '.+' end, 'g') m
        where lower(trim(m[1])) not in ('', 'null', 'empty')
    loop
        if v_type = 'numeric'::regtype then
            if lower(v_part) = 'nan' then
                return 'it is not a number; leave the cell empty for null';
            elsif (select e[2]::integer > greatest(length(e[1]), 10) from regexp_match(v_part, v_exponent) e) then
                return 'it may have lost digits to its exponent; write all of its digits';
            end if;
        elsif v_type::oid = any ('{date,timestamp,timestamptz}'::regtype[]::oid[])
            and v_part !~* '^([0-9]{4,7}[-/.]|[0-9]{8}|-?infinity$)|[a-z].*[ ,/-][0-9]{4}( |$)' then
            return 'it has no four-digit year; write it as 2025-12-31, since `date_format` does not apply to this type in a seed';
        end if;
    end loop;
    return null;
end $$;

-- Reads a seed file's cell as the type of the first argument, and names its place if it is not of that type.
-- p_min_point_scale is null for a type that the build has checked.
drop function if exists ${dq}seed_cell_fn(anyelement, text, text, integer, text);
create or replace function ${dq}seed_cell_fn(p_value anyelement, p_text text, p_file text, p_line integer, p_column text,
    p_min_point_scale integer default null)
returns anyelement
language plpgsql stable
set timezone = 'UTC' set extra_float_digits = 1 set datestyle = 'ISO, YMD'
as $$
declare
    v_rounding constant text := ${dq}rounding_fn(pg_typeof(p_value));
    v_error text;
begin
    -- As text, a plain number would be read with the decimal mark of lc_monetary.
    if v_rounding = 'money' and p_text ~ '^-?[0-9]+([.][0-9]+)?$' then
        p_value := p_text::numeric;
    else
        p_value := p_text;
    end if;
    if not ${dq}unchanged_fn(v_rounding, p_value::text, p_text) then
        v_error := format('it would become %s', p_value);
    elsif p_min_point_scale is not null then
        v_error := ${dq}find_cell_ambiguity_fn(p_value, p_text, p_min_point_scale);
    end if;
    if v_error is not null then
        raise data_exception using message = v_error;
    end if;
    return p_value;
exception when data_exception or integrity_constraint_violation or syntax_error then
    raise exception '%:%: %: %: %', p_file, p_line, p_column, quote_literal(left(p_text, 80)), sqlerrm using errcode = sqlstate;
end $$;
</@private>
