<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>jbind</groupId>
    <artifactId>jbind-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>jbind-container</artifactId>

  <dependencies>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
      <version>2.13.2</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.testcontainers</groupId>
      <artifactId>testcontainers</artifactId>
      <version>2.0.5</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <version>1.7.36</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <compileSourceRoots>
            <root>${project.basedir}/src/test/java</root>
            <root>${project.basedir}/../helper/src/test/java/jbind/testing</root>
          </compileSourceRoots>
          <skipMain>true</skipMain>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- An emulated guest keeps one core busy. -->
          <forkCount>2</forkCount>
          <!-- Testcontainers must neither follow nor rewrite the user's own settings. -->
          <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC "-Duser.home=${project.build.directory}"</argLine>
          <excludedEnvironmentVariables>DOCKER_HOST,TESTCONTAINERS_TC_HOST</excludedEnvironmentVariables>
          <runOrder>alphabetical</runOrder>
          <systemPropertyVariables>
            <junit.jupiter.execution.parallel.enabled>false</junit.jupiter.execution.parallel.enabled>
            <jbind.fork>-${surefire.forkNumber}</jbind.fork>
            <org.slf4j.simpleLogger.defaultLogLevel>error</org.slf4j.simpleLogger.defaultLogLevel>
          </systemPropertyVariables>
          <environmentVariables>
            <TESTCONTAINERS_DOCKER_CLIENT_STRATEGY>jbind.cluster.Podman</TESTCONTAINERS_DOCKER_CLIENT_STRATEGY>
            <!-- Both would pull an image from a registry. -->
            <TESTCONTAINERS_RYUK_DISABLED>true</TESTCONTAINERS_RYUK_DISABLED>
            <TESTCONTAINERS_CHECKS_DISABLE>true</TESTCONTAINERS_CHECKS_DISABLE>
          </environmentVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
