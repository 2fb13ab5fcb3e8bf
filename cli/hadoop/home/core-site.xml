<?xml version="1.0"?>
<!-- faro's stand-in reads this file if HADOOP_CONF_DIR or its config option names this folder. -->
<configuration>
</configuration>
