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

  <artifactId>id-client</artifactId>
  <name>Sleet client</name>
  <description>A buffering client for Sleet's server. Runs on Java 8, and needs only the JDK.</description>

  <properties>
    <maven.compiler.release>8</maven.compiler.release>
    <!-- The tests start servers, which need 17. Java8Test runs its programs on a real Java 8. -->
    <maven.compiler.testRelease>17</maven.compiler.testRelease>
  </properties>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <compilerArgs combine.children="append">
            <!-- Newer JDKs call release 8 obsolete, and the tests' libraries name annotations that they do not ship. -->
            <arg>-Xlint:-options,-classfile</arg>
          </compilerArgs>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <Automatic-Module-Name>dev.sleet.client</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>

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
          <artifactId>id-cli</artifactId>
          <version>${project.version}</version>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>dev.sleet</groupId>
          <artifactId>id-testkit</artifactId>
          <scope>test</scope>
        </dependency>
        <!-- For the recipe. -->
        <dependency>
          <groupId>com.baomidou</groupId>
          <artifactId>mybatis-plus-core</artifactId>
          <version>3.5.18</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
