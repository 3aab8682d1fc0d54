<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, because whoever imports it would get the versions that the parent manages too. -->
  <groupId>dev.sleet</groupId>
  <artifactId>sleet-bom</artifactId>
  <version>0.3.0</version>
  <packaging>pom</packaging>

  <name>Sleet BOM</name>
  <description>The versions of Sleet's own artifacts, and of nothing else.</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.sleet</groupId>
        <artifactId>id-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.sleet</groupId>
        <artifactId>id-segment</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.sleet</groupId>
        <artifactId>id-hybrid</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.sleet</groupId>
        <artifactId>id-admin</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.sleet</groupId>
        <artifactId>id-spring-boot-starter</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.sleet</groupId>
        <artifactId>id-server</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.sleet</groupId>
        <artifactId>id-cli</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.sleet</groupId>
        <artifactId>id-client</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <!-- "mvn spotless:apply" looks for its plugin in every module. -->
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
