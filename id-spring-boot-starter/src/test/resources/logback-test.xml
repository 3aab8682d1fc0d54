<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%-5level %logger{30} %msg%n</pattern>
    </encoder>
  </appender>
  <!-- The build sets this property from -Dtest.log, for every module. -->
  <root level="${org.slf4j.simpleLogger.defaultLogLevel:-off}">
    <appender-ref ref="console"/>
  </root>
</configuration>
