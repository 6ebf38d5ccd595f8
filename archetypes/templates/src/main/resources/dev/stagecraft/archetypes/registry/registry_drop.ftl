<@dropped includes.of("registry")?filter(file -> !storeArchetypes?seq_contains(file.archetype))/>
