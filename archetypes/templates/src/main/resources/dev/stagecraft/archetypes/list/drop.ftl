-- Removes the artefact tables, the functions and the registry. Published data stays.
<@entry>
<@include includes.of("entry drop") + includes.of("dq_drop")/>
</@entry>
