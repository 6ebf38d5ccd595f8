<@include includes.of("drop_check")/>

<@include includes.of("publish_drop")/>

<@include includes.of("artefact_drop")/>

<@include includes.of("registry_drop") + includes.of("inventory_drop")/>
