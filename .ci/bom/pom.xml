<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <!-- A Spring Boot service, before and after it takes up Sleet. .ci/release-check compares the two. -->
  <groupId>example</groupId>
  <artifactId>service</artifactId>
  <version>1</version>

  <dependencies>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-jdbc</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-actuator</artifactId>
    </dependency>
    <dependency>
      <groupId>com.github.ben-manes.caffeine</groupId>
      <artifactId>caffeine</artifactId>
    </dependency>
    <dependency>
      <groupId>org.xerial</groupId>
      <artifactId>sqlite-jdbc</artifactId>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <id>before</id>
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
    </profile>

    <profile>
      <id>after</id>
      <dependencyManagement>
        <dependencies>
          <!-- The first import wins, so any version that this one set would show. -->
          <dependency>
            <groupId>dev.sleet</groupId>
            <artifactId>sleet-bom</artifactId>
            <version>${sleet.version}</version>
            <type>pom</type>
            <scope>import</scope>
          </dependency>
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
        </dependency>
        <dependency>
          <groupId>dev.sleet</groupId>
          <artifactId>id-client</artifactId>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
