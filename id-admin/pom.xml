<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.sleet</groupId>
    <artifactId>sleet-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>id-admin</artifactId>
  <name>Sleet admin</name>
  <description>What an operator can do: status, keys, tuning and recovery.</description>

  <dependencies>
    <dependency>
      <groupId>dev.sleet</groupId>
      <artifactId>id-hybrid</artifactId>
    </dependency>
    <!-- Only for PastedIds. -->
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-csv</artifactId>
      <optional>true</optional>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <id>tests</id>
      <activation>
        <property>
          <name>!maven.test.skip</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>dev.sleet</groupId>
          <artifactId>id-testkit</artifactId>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>org.slf4j</groupId>
          <artifactId>slf4j-simple</artifactId>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
