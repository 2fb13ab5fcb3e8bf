"""The site files of the mini cluster. Its ports are Hadoop's usual ones, since its network is its own."""

import shlex
from pathlib import Path
from unittest import SkipTest
from xml.etree import ElementTree

from support.hadoop import OPENS
from support.program import BUILD, FARO

JAR = BUILD / "share/faro/faro-yarn.jar"
LIBRARY = BUILD / "lib/libfaro_jni.so"

STOCK_SERVICE = "org.apache.hadoop.mapred.ShuffleHandler"
FARO_SERVICE = "faro.yarn.ShuffleService"
TEZ_SERVICE = "faro.yarn.TezShuffleService"
NATIVE_COLLECTOR = {"mapreduce.job.map.output.collector.class": "faro.yarn.NativeCollector"}
NATIVE_SHUFFLE = {"mapreduce.job.reduce.shuffle.consumer.plugin.class": "faro.yarn.NativeShuffle"}
CONTAINER_MB = 768


def require_yarn_build():
    if not JAR.exists():
        raise SkipTest("build the target `yarn` first")


def write_site(path, settings):
    root = ElementTree.Element("configuration")
    for key, value in settings.items():
        entry = ElementTree.SubElement(root, "property")
        ElementTree.SubElement(entry, "name").text = key
        ElementTree.SubElement(entry, "value").text = str(value)
    path.parent.mkdir(parents=True, exist_ok=True)
    ElementTree.ElementTree(root).write(path)


def write_configuration(folder, class_path, jvm_flags):
    """Fills folder/conf, which is on every class path."""
    conf = folder / "conf"
    write_site(conf / "core-site.xml", core_site(folder))
    write_site(conf / "hdfs-site.xml", HDFS_SITE)
    write_site(conf / "yarn-site.xml", YARN_SITE)
    write_site(conf / "capacity-scheduler.xml", SCHEDULER)
    write_site(conf / "mapred-site.xml", mapred_site(class_path, jvm_flags))
    # Maven's jars lack HDFS's web pages, and its daemons want their folders.
    for name in ("hdfs", "datanode", "static"):
        (conf / "webapps" / name).mkdir(parents=True)


def write_hadoop_command(path, java_command):
    """Maven has no bin/hadoop. This does what `hadoop jar` does: it runs RunJar in place of the shell."""
    path.write_text(f'#!/bin/sh\n[ "$1" = jar ] || exit 2\nshift\nexec {shlex.join(java_command)} "$@"\n')
    path.chmod(0o755)


def core_site(folder):
    return {
        "fs.defaultFS": "hdfs://localhost:8020",
        "hadoop.tmp.dir": folder / "tmp",
        "hadoop.http.max.threads": 16,
        "ipc.client.connect.max.retries": 2,
    }


HDFS_SITE = {"dfs.replication": 1, "dfs.blocksize": 64 << 20, "dfs.namenode.safemode.extension": 0}

YARN_SITE = {
    "yarn.resourcemanager.hostname": "localhost",
    "yarn.resourcemanager.nodemanagers.heartbeat-interval-ms": 300,
    # By default all clusters of a user share this folder, and collide when they start together.
    "yarn.node-attribute.fs-store.root-dir": "file://${hadoop.tmp.dir}/node-attributes",
    "yarn.scheduler.minimum-allocation-mb": 128,
    "yarn.nodemanager.hostname": "localhost",
    "yarn.nodemanager.aux-services": "mapreduce_shuffle",
    "yarn.nodemanager.pmem-check-enabled": "true",
    # A JVM reserves gigabytes of addresses that it never uses.
    "yarn.nodemanager.vmem-check-enabled": "false",
    "yarn.nodemanager.container-monitor.interval-ms": 1000,
    "yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage": 100,
    "yarn.nodemanager.env-whitelist": "JAVA_HOME,PATH,LANG",
    "faro.yarn.server.program": FARO,
}

SCHEDULER = {
    "yarn.scheduler.capacity.root.queues": "default",
    "yarn.scheduler.capacity.root.default.capacity": 100,
    "yarn.scheduler.capacity.maximum-am-resource-percent": 1,
}


def mapred_site(class_path, jvm_flags):
    options = " ".join([*OPENS, *jvm_flags])
    return {
        "mapreduce.framework.name": "yarn",
        "mapreduce.application.classpath": ",".join(map(str, class_path)),
        "mapreduce.jobhistory.address": "localhost:10020",
        "mapreduce.map.memory.mb": CONTAINER_MB,
        "mapreduce.reduce.memory.mb": CONTAINER_MB,
        "mapreduce.map.java.opts": f"{options} -Xmx256m",
        "mapreduce.reduce.java.opts": f"{options} -Xmx256m",
        "mapreduce.job.reduce.slowstart.completedmaps": 1,
        "mapreduce.map.speculative": "false",
        "mapreduce.reduce.speculative": "false",
        "mapreduce.task.progress-report.interval": 500,
        "mapreduce.client.completion.pollinterval": 300,
        "mapreduce.client.progressmonitor.pollinterval": 300,
        "mapreduce.client.submit.file.replication": 1,
        "yarn.app.mapreduce.am.resource.mb": CONTAINER_MB,
        "yarn.app.mapreduce.am.command-opts": f"{options} -XX:TieredStopAtLevel=1 -Xmx384m",
        "yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms": 300,
        # Both nodes have one host name, so a failure on one would bar both.
        "yarn.app.mapreduce.am.job.node-blacklisting.enable": "false",
    }


def node_site(folder: Path, number, service):
    """A node has room for two containers, so a job's tasks spread over both."""
    return {
        **YARN_SITE,
        "yarn.nodemanager.address": f"localhost:{8100 + number}",
        "yarn.nodemanager.localizer.address": f"localhost:{8200 + number}",
        "yarn.nodemanager.webapp.address": f"localhost:{8300 + number}",
        "yarn.nodemanager.local-dirs": f"{folder}/disk0,{folder}/disk1",
        "yarn.nodemanager.log-dirs": folder / "logs",
        "yarn.nodemanager.resource.memory-mb": 2 * CONTAINER_MB,
        "yarn.nodemanager.aux-services.mapreduce_shuffle.class": service,
        "mapreduce.shuffle.port": 13562 + number,
        "faro.shuffle.admin.port": 13662 + number,
    }
