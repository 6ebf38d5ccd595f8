<@entry>
<@include includes.of("install_begin") + registryFiles()/>

<@include includes.of("shape_check") + includes.of("install_entity_objects")/>

<@include includes.of("artefact") + includes.of("store") + includes.of("references")/>

<@include includes.of("component_publish") + includes.of("install_finish") + includes.of("entry create")/>
</@entry>
