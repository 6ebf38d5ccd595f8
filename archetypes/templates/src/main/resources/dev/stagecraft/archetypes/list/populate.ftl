<@entry>
<@include includes.of("artefact_types") + includes.of("datasets") + includes.of("seed") + includes.of("entry populate")/>
</@entry>
