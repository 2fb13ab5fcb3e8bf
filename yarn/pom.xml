<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>faro</groupId>
  <artifactId>faro-yarn</artifactId>
  <version>0.1.0</version>
  <description>The classes that Hadoop loads in order to use faro</description>

  <properties>
    <hadoop.version>3.4.2</hadoop.version>
    <faro.build.directory>${project.basedir}/target</faro.build.directory>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.build.outputTimestamp>2000-01-01T00:00:00Z</project.build.outputTimestamp>
  </properties>

  <!-- The cluster supplies Hadoop, so the jar holds faro's classes alone. -->
  <dependencies>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-common</artifactId>
      <version>${hadoop.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-mapreduce-client-core</artifactId>
      <version>${hadoop.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <directory>${faro.build.directory}</directory>
    <finalName>faro-yarn</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.13.0</version>
        <configuration>
          <!-- One package, since site files name its classes. Its sources are in a folder for each role. -->
          <compileSourceRoots>
            <root>${project.basedir}/java/relay</root>
            <root>${project.basedir}/java/tls</root>
            <root>${project.basedir}/java/service</root>
            <root>${project.basedir}/java/plugins</root>
            <root>${project.basedir}/java/recording</root>
            <root>${project.basedir}/java/files</root>
            <root>${project.basedir}/java/job</root>
          </compileSourceRoots>
          <release>8</release>
          <proc>none</proc>
          <compilerArgs>
            <arg>-Xlint:all,-options,-path,-classfile</arg>
            <arg>-Werror</arg>
          </compilerArgs>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.4.1</version>
      </plugin>
    </plugins>
  </build>
</project>
