<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- Resolves the jars of a Spring Cloud service, with -Pboot3 or -Pboot4. .ci/embedding compiles and runs it.
       The two BOMs set the versions of Sleet's libraries too, Resilience4j among them. -->
  <groupId>com.example</groupId>
  <artifactId>cloud</artifactId>
  <version>0</version>

  <properties>
    <sleet.version>0.3.0</sleet.version>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.springframework.boot</groupId>
        <artifactId>spring-boot-dependencies</artifactId>
        <version>${boot.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>org.springframework.cloud</groupId>
        <artifactId>spring-cloud-dependencies</artifactId>
        <version>${cloud.version}</version>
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
    <dependency>
      <groupId>com.mysql</groupId>
      <artifactId>mysql-connector-j</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-web</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-actuator</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.cloud</groupId>
      <artifactId>spring-cloud-starter-circuitbreaker-resilience4j</artifactId>
    </dependency>
    <dependency>
      <groupId>org.mybatis.spring.boot</groupId>
      <artifactId>mybatis-spring-boot-starter</artifactId>
      <version>${mybatis-starter.version}</version>
    </dependency>
    <dependency>
      <groupId>org.mybatis</groupId>
      <artifactId>mybatis</artifactId>
      <version>${mybatis.version}</version>
    </dependency>
    <dependency>
      <groupId>org.springdoc</groupId>
      <artifactId>springdoc-openapi-starter-webmvc-api</artifactId>
      <version>${springdoc.version}</version>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <id>boot3</id>
      <properties>
        <boot.version>3.5.16</boot.version>
        <cloud.version>2025.0.0</cloud.version>
        <mybatis-starter.version>3.0.5</mybatis-starter.version>
        <mybatis.version>3.5.19</mybatis.version>
        <springdoc.version>2.9.1</springdoc.version>
      </properties>
    </profile>
    <profile>
      <id>boot4</id>
      <properties>
        <boot.version>4.2.0</boot.version>
        <cloud.version>2026.0.0</cloud.version>
        <mybatis-starter.version>4.1.0</mybatis-starter.version>
        <mybatis.version>3.6.0</mybatis.version>
        <springdoc.version>3.2.0</springdoc.version>
      </properties>
    </profile>
  </profiles>
</project>
