<@include registryFiles()/>

<@include includes.of("artefact")/>
