<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- Only resolves the jars that a user gets. .ci/embedding compiles and runs the programs. -->
  <groupId>com.example</groupId>
  <artifactId>plain</artifactId>
  <version>0</version>

  <properties>
    <sleet.version>0.3.0</sleet.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.sleet</groupId>
      <artifactId>id-hybrid</artifactId>
      <version>${sleet.version}</version>
    </dependency>
    <dependency>
      <groupId>com.mysql</groupId>
      <artifactId>mysql-connector-j</artifactId>
      <version>9.7.0</version>
    </dependency>
  </dependencies>

  <profiles>
    <!-- The starter with none of its optional libraries. -->
    <profile>
      <id>job</id>
      <activation>
        <property>
          <name>boot.version</name>
        </property>
      </activation>
      <dependencyManagement>
        <dependencies>
          <dependency>
            <groupId>org.springframework.boot</groupId>
            <artifactId>spring-boot-dependencies</artifactId>
            <version>${boot.version}</version>
            <type>pom</type>
            <scope>import</scope>
          </dependency>
        </dependencies>
      </dependencyManagement>
      <dependencies>
        <dependency>
          <groupId>dev.sleet</groupId>
          <artifactId>id-spring-boot-starter</artifactId>
          <version>${sleet.version}</version>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
