<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.stagecraft</groupId>
    <artifactId>stagecraft</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>stagecraft-it</artifactId>
  <packaging>pom</packaging>

  <name>Stagecraft integration tests</name>
  <description>Real Maven builds of the projects under projects/. See README.md.</description>

  <properties>
    <invoker.mavenHome>${maven.home}</invoker.mavenHome>
    <invoker.skip>${skipTests}</invoker.skip>
    <skipTests>false</skipTests>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.stagecraft</groupId>
      <artifactId>stagecraft-maven-plugin</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- Has the starter built first. Its jar exists only from `package` on, so it is an extra artifact below. -->
    <dependency>
      <groupId>dev.stagecraft</groupId>
      <artifactId>stagecraft-starter</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
    </dependency>
    <!-- For the script of projects/migrations. Later versions are not open source. -->
    <dependency>
      <groupId>org.liquibase</groupId>
      <artifactId>liquibase-core</artifactId>
      <version>4.33.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-testCompile</id>
            <phase>test-compile</phase>
            <goals>
              <goal>testCompile</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-invoker-plugin</artifactId>
        <configuration>
          <projectsDirectory>projects</projectsDirectory>
          <pomIncludes>
            <pomInclude>*</pomInclude>
          </pomIncludes>
          <cloneProjectsTo>${project.build.directory}/projects</cloneProjectsTo>
          <localRepositoryPath>${project.build.directory}/repository</localRepositoryPath>
          <extraArtifacts>
            <extraArtifact>dev.stagecraft:stagecraft-starter:${project.version}</extraArtifact>
          </extraArtifacts>
          <settingsFile>settings.xml</settingsFile>
          <mergeUserSettings>true</mergeUserSettings>
          <preBuildHookScript>setup</preBuildHookScript>
          <postBuildHookScript>verify</postBuildHookScript>
          <addTestClassPath>true</addTestClassPath>
          <scriptVariables>
            <mavenHome>${invoker.mavenHome}</mavenHome>
            <mavenSettings>${project.build.directory}/projects/interpolated-settings.xml</mavenSettings>
            <checkout>${project.basedir}/..</checkout>
            <pluginVersion>${project.version}</pluginVersion>
          </scriptVariables>
          <goals>
            <goal>generate-sources</goal>
          </goals>
          <mavenOpts>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</mavenOpts>
          <parallelThreads>2</parallelThreads>
          <streamLogsOnFailures>true</streamLogsOnFailures>
          <timeoutInSeconds>600</timeoutInSeconds>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>install</goal>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
