<?xml version="1.0" encoding="UTF-8"?>
<archetype-descriptor xmlns="https://maven.apache.org/plugins/maven-archetype-plugin/archetype-descriptor/1.2.0"
                      name="stagecraft-starter">
  <fileSets>
    <fileSet encoding="UTF-8">
      <directory/>
      <includes>
        <include>README.md</include>
        <include>.gitignore</include>
        <include>.github/**</include>
        <include>.mvn/**</include>
        <include>src/**</include>
      </includes>
    </fileSet>
  </fileSets>
</archetype-descriptor>
