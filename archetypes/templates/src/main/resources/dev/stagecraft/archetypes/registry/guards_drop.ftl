drop table if exists ${dq}closed_values_tbl;  -- first, as its trigger holds a function
<@dropped includes.of("registry")?filter(file -> storeArchetypes?seq_contains(file.archetype))?sequence/>
