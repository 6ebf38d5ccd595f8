<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.stagecraft</groupId>
    <artifactId>stagecraft</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>stagecraft-models</artifactId>
  <packaging>pom</packaging>

  <name>Stagecraft example models</name>
  <description>A model repository with its generated SQL committed.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
  </properties>

  <build>
    <plugins>
      <plugin>
        <groupId>dev.stagecraft</groupId>
        <artifactId>stagecraft-maven-plugin</artifactId>
        <version>${project.version}</version>
        <executions>
          <execution>
            <id>generate</id>
            <goals>
              <goal>generate</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>ci</id>
      <build>
        <plugins>
          <plugin>
            <groupId>dev.stagecraft</groupId>
            <artifactId>stagecraft-maven-plugin</artifactId>
            <executions>
              <execution>
                <id>check</id>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <!-- `mvn generate-sources -Ppublish` loads, validates and publishes on the embedded database. -->
    <profile>
      <id>publish</id>
      <build>
        <plugins>
          <plugin>
            <groupId>dev.stagecraft</groupId>
            <artifactId>stagecraft-maven-plugin</artifactId>
            <executions>
              <execution>
                <id>load</id>
                <phase>generate-sources</phase>
                <goals>
                  <goal>load</goal>
                </goals>
                <configuration>
                  <dataset>iso.currencies</dataset>
                </configuration>
              </execution>
              <execution>
                <id>validate</id>
                <phase>generate-sources</phase>
                <goals>
                  <goal>validate</goal>
                </goals>
                <configuration>
                  <bundle>base</bundle>
                </configuration>
              </execution>
              <execution>
                <id>publish</id>
                <phase>generate-sources</phase>
                <goals>
                  <goal>publish</goal>
                </goals>
                <configuration>
                  <bundle>base</bundle>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
