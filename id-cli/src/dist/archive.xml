<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>archive</id>
  <formats>
    <format>tar.gz</format>
  </formats>
  <files>
    <file>
      <source>src/dist/bin/sleet</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
      <lineEnding>unix</lineEnding>
    </file>
    <file>
      <source>../LICENSE</source>
    </file>
  </files>
  <!-- Every jar stays as its makers shipped it, under its own licence, so a driver can be removed or replaced. -->
  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <scope>runtime</scope>
      <excludes>
        <!-- The meters are served as text, with fixed buckets and no tracing. -->
        <exclude>io.prometheus:prometheus-metrics-exposition-formats</exclude>
        <exclude>io.prometheus:prometheus-metrics-tracer-common</exclude>
        <exclude>io.micrometer:micrometer-observation</exclude>
        <exclude>org.hdrhistogram:HdrHistogram</exclude>
        <!-- Only compilers read these annotations. -->
        <exclude>org.checkerframework:checker-qual</exclude>
        <exclude>com.google.errorprone:error_prone_annotations</exclude>
        <exclude>org.jspecify:jspecify</exclude>
      </excludes>
    </dependencySet>
  </dependencySets>
</assembly>
