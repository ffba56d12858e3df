<configuration>
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{yyyy-MM-dd'T'HH:mm:ss.SSSXXX} %-5level %logger{0}: %msg%n</pattern>
    </encoder>
  </appender>

  <logger name="io.embertap" level="${embertap.log:-INFO}"/>

  <!-- Kafka's clients repeat each failed connection many times a second. The service names the cause once. -->
  <root level="${embertap.log.libraries:-OFF}">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
