#include "conf/hadoop_keys.hpp"

#include <array>

#include "conf/refusals.hpp"
#include "conf/setting.hpp"
#include "conf/text.hpp"

namespace faro::conf {
namespace {

struct Group {
  Treatment treatment;
  std::string_view reason;
  /// Separated by spaces. A name that ends in * stands for the family of keys that start that way.
  std::string_view keys;
};

/// A key that has a row in conf/table/, or a rule in refusals.cpp, needs no place here.
constexpr auto groups = std::to_array<Group>({
    {Treatment::refused, "It asks for Java code, and the stage that would need that refuses it.",
     "mapreduce.job.map.class mapreduce.job.combine.class mapreduce.job.reduce.class "
     "stream.io.identifier.resolver.class "
     "hadoop.ssl.keystores.factory.class"},
    {Treatment::honoured, "A built-in job sets it from its arguments.",
     "mapreduce.mapper.regex mapred.mapper.regex mapreduce.terasort.num-rows"},
    {Treatment::honoured,
     "On YARN, Hadoop's client applies it as it submits the job. On one machine nothing is submitted.",
     "mapreduce.app-submission.cross-platform mapreduce.client.submit.file.replication "
     "mapred.submit.replication mapreduce.job.cache.limit.max-resources "
     "mapreduce.job.cache.limit.max-resources-mb mapreduce.job.cache.limit.max-single-resource-mb "
     "mapreduce.job.sharedcache.mode mapreduce.job.max.split.locations "
     "mapreduce.job.split.metainfo.maxsize mapreduce.jobclient.retry.policy.enabled "
     "mapreduce.jobclient.retry.policy.spec mapreduce.input.fileinputformat.list-status.num-threads "
     "mapreduce.job.credentials.binary mapreduce.job.credentials.json mapreduce.job.hdfs-servers "
     "mapreduce.job.hdfs-servers.token-renewal.exclude mapreduce.job.send-token-conf "
     "mapreduce.job.token.tracking.ids mapreduce.job.token.tracking.ids.enabled "
     "mapreduce.job.complete.cancel.delegation.tokens mapreduce.shuffle-key-length mapreduce.job.queuename "
     "mapred.job.queue.name mapreduce.job.priority mapred.job.priority mapreduce.job.reservation.id "
     "mapreduce.job.tags mapreduce.workflow.* mapreduce.application.classpath "
     "mapreduce.application.framework.path ipc.*"},
    {Treatment::honoured,
     "On YARN, Hadoop sizes, places and watches containers by it. One machine has no containers.",
     "yarn.* mapreduce.am.max-attempts mapreduce.map.memory.mb mapreduce.reduce.memory.mb "
     "mapred.job.map.memory.mb mapred.job.reduce.memory.mb mapreduce.map.cpu.vcores "
     "mapreduce.reduce.cpu.vcores mapreduce.map.resource.* mapreduce.reduce.resource.* "
     "mapreduce.job.heap.memory-mb.ratio mapreduce.job.node-label-expression "
     "mapreduce.job.am.node-label-expression mapreduce.map.node-label-expression "
     "mapreduce.reduce.node-label-expression mapreduce.job.am.strict-locality "
     "mapreduce.job.num-opportunistic-maps-percent mapreduce.job.preemption "
     "mapreduce.job.reducer.preempt.delay.sec mapreduce.job.reducer.unconditional-preempt.delay.sec "
     "mapreduce.job.maxtaskfailures.per.tracker mapred.max.tracker.failures "
     "mapreduce.job.finish-when-all-reducers-done mapreduce.job.restart.recover "
     "mapreduce.job.shuffle.provider.services mapreduce.job.net.static.resolutions "
     "mapreduce.job.process-tree.class mapreduce.job.dfs.storage.capacity.kill-limit-exceed "
     "mapreduce.reduce.shuffle.max-fetch-failures-fraction "
     "mapreduce.reduce.shuffle.max-fetch-failures-notifications mapreduce.task.exit.timeout "
     "mapreduce.task.exit.timeout.check-interval-ms mapreduce.task.stuck.timeout-ms "
     "mapreduce.task.timeout.check-interval-ms mapreduce.task.ping-for-liveliness-check.enabled "
     "mapreduce.task.progress-report.interval mapreduce.job.speculative.minimum-allowed-tasks "
     "mapreduce.job.speculative.retry-after-no-speculate mapreduce.job.speculative.retry-after-speculate "
     "mapreduce.job.speculative.slowtaskthreshold mapreduce.job.speculative.speculative-cap-running-tasks "
     "mapreduce.job.speculative.speculative-cap-total-tasks mapreduce.job.speculative.speculativecap "
     "mapred.speculative.execution.slowTaskThreshold mapred.speculative.execution.speculativeCap"},
    {Treatment::honoured,
     "On YARN, Hadoop's daemons and application master apply it. On one machine, nobody else can reach a "
     "job.",
     "mapreduce.job.acl-view-job mapreduce.job.acl-modify-job mapreduce.cluster.acls.enabled "
     "mapred.acls.enabled mapreduce.cluster.administrators mapreduce.cluster.permissions.supergroup "
     "mapred.permissions.supergroup mapreduce.cluster.delegation.* mapreduce.job.am-access-disabled "
     "mapreduce.webapp.ui-actions.enabled security.* hadoop.security.authorization "
     "hadoop.http.filter.initializers mapreduce.jobhistory.* mapreduce.job.emit-timeline-data"},
    {Treatment::honoured, "On YARN, it configures the JVM round faro's worker. One machine has no JVM.",
     "mapreduce.map.java.opts mapreduce.reduce.java.opts mapred.child.java.opts mapred.map.child.java.opts "
     "mapred.reduce.child.java.opts mapreduce.admin.map.child.java.opts "
     "mapreduce.admin.reduce.child.java.opts mapreduce.jvm.add-opens-as-default "
     "mapreduce.jvm.system-properties-to-log mapreduce.job.classloader "
     "mapreduce.job.classloader.system.classes mapreduce.job.user.classpath.first "
     "mapreduce.user.classpath.first mapreduce.job.classpath.files mapreduce.job.classpath.archives "
     "mapred.job.classpath.files mapred.job.classpath.archives mapreduce.client.libjars.wildcard "
     "mapreduce.job.jar.unpack.pattern mapreduce.task.local.output.class"},
    {Treatment::honoured,
     "On YARN, Hadoop's file systems apply it. A job on one machine reaches none of them.",
     "dfs.* fs.s3a.* fs.azure.* fs.abfs.* fs.abfss.* fs.wasb.* fs.wasbs.* fs.adl.* fs.ftp.* fs.har.* "
     "fs.viewfs.* fs.AbstractFileSystem.* fs.client.* io.erasurecode.* fs.protected.directories"},
    {Treatment::honoured,
     "On YARN, the service and the tasks read the file that it names. Elsewhere, give that file with "
     "--conf.",
     "hadoop.ssl.server.conf hadoop.ssl.client.conf"},
    {Treatment::harmless, "It only qualifies a key that faro refuses where Hadoop would not apply it.",
     "mapreduce.job.end-notification.* job.end.retry.attempts job.end.retry.interval "
     "aggregator.descriptor "
     "aggregator.descriptor.* aggregate.max.num.unique.values user.jar.file"},
    {Treatment::harmless, "Hadoop sets it in each task, whatever the job has given.",
     "mapreduce.job.skiprecords mapred.skip.on"},
    {Treatment::harmless,
     "Only a Java class that faro lacks reads it, and a job that names that class is refused.",
     "mapreduce.aggregate.* mapreduce.chain.* chain.* mapreduce.jdbc.* mapred.jdbc.* "
     "oracle.sessionTimeZone mapreduce.join.* mapred.join.* mapreduce.pipes.* hadoop.pipes.* "
     "mapred.pipes.user.inputformat mapreduce.multipleoutputs mapreduce.multipleoutputs.* "
     "mapreduce.multiple-outputs-close-threads mo.* mapred.outputformat.numOfTrailingLegs "
     "mapreduce.input.multipleinputs.* mapred.input.dir.formats mapred.input.dir.mappers "
     "mapreduce.input.sequencefileinputfilter.* sequencefile.filter.* fixedlengthinputformat.record.length "
     "mapreduce.mapper.multithreadedmapper.* "
     "mapreduce.output.lazyoutputformat.outputformat mapred.lazy.output.format "
     "mapreduce.output.seqbinaryoutputformat.* mapred.seqbinary.* mapreduce.partition.binarypartitioner.* "
     "mapred.binary.partitioner.* mapreduce.jobcontrol.createdir.ifnotexist create.empty.dir.if.nonexist "
     "io.map.index.interval io.map.index.skip io.mapfile.* "
     "io.seqfile.local.dir seq.io.sort.* avro.reflect.pkgs "
     "io.compression.codec.lzo.*"},
    {Treatment::harmless, "It groups the blocks of a node or a rack. faro combines files wherever they lie.",
     "mapreduce.input.fileinputformat.split.minsize.per.node mapred.min.split.size.per.node "
     "mapreduce.input.fileinputformat.split.minsize.per.rack mapred.min.split.size.per.rack"},
    {Treatment::harmless, "loadtb reads it, and no job does.", "io.seqfile.compression.type"},
    {Treatment::harmless, "Hadoop writes it for its own use as it submits or runs a job.",
     "mapreduce.job.dir mapreduce.job.jar mapred.jar mapreduce.job.splitfile "
     "mapreduce.job.submithostaddress mapreduce.job.submithostname mapreduce.job.user.name user.name "
     "mapreduce.job.application.attempt.id mapreduce.job.jobTokenFile mapreduce.job.jobjar.* "
     "mapreduce.task.uberized mapreduce.input.fileinputformat.numinputfiles mapreduce.job.cache.files.* "
     "mapreduce.job.cache.archives.* mapreduce.job.cache.local.* mapreduce.job.cache.sharedcache.* "
     "mapred.cache.files.* mapred.cache.archives.* mapred.cache.localFiles mapred.cache.localArchives "
     "mapreduce.client.genericoptionsparser.used mapred.used.genericoptionsparser mapred.mapper.new-api "
     "mapred.reducer.new-api fs.option.openfile.* stream.map.input.writer.class "
     "stream.map.output.reader.class stream.reduce.input.writer.class stream.reduce.output.reader.class"},
    {Treatment::harmless,
     "It changes logs, profiles, progress reports or the limits on counters, and no output.",
     "mapreduce.map.log.level mapreduce.reduce.log.level mapred.map.child.log.level "
     "mapred.reduce.child.log.level mapreduce.job.log4j-properties-file mapreduce.task.userlog.limit.kb "
     "mapred.userlog.limit.kb hadoop.log.dir mapreduce.task.log.progress.* "
     "mapreduce.task.max.status.length stream.recordreader.statuschars mapreduce.task.profile "
     "mapreduce.task.profile.* mapred.task.profile mapred.task.profile.* "
     "mapreduce.task.files.preserve.failedtasks mapreduce.task.files.preserve.filepattern "
     "keep.failed.task.files keep.task.files.pattern mapreduce.client.completion.pollinterval "
     "mapreduce.client.progressmonitor.pollinterval mapreduce.client.output.filter jobclient.* "
     "mapreduce.task.merge.progress.records mapreduce.task.combine.progress.records "
     "mapred.merge.recordsBeforeProgress mapreduce.job.counters.groups.max "
     "mapreduce.job.counters.group.name.max mapreduce.job.counters.counter.name.max fs.iostatistics.* "
     "session.id"},
    {Treatment::harmless,
     "It tunes a buffer, a cache, a library or where work is done, and leaves the records as they are.",
     "io.file.buffer.size file.* fs.automatic.close fs.creation.parallel.count fs.df.interval "
     "fs.du.interval fs.getspaceused.* mapreduce.ifile.readahead mapreduce.ifile.readahead.bytes "
     "mapreduce.task.index.cache.limit.bytes mapreduce.reduce.merge.inmem.threshold "
     "mapred.inmem.merge.threshold mapreduce.shuffle.pathcache.* mapreduce.shuffle.max.session-open-files "
     "mapreduce.shuffle.mapoutput-info.meta.cache.size mapreduce.totalorderpartitioner.trie.maxdepth "
     "mapreduce.job.ubertask.* mapreduce.job.encrypted-intermediate-data.buffer.kb "
     "hadoop.security.crypto.buffer.size hadoop.security.crypto.codec.classes "
     "hadoop.security.crypto.codec.classes.* hadoop.security.java.secure.random.algorithm "
     "hadoop.security.secure.random.impl hadoop.security.openssl.engine.id zlib.compress.level "
     "zlib.compress.strategy bzip2.compress.workfactor io.compression.codec.bzip2.library "
     "io.compression.codec.zstd.buffersize stream.tmpdir stream.shipped.hadoopstreaming "
     "mapreduce.cluster.temp.dir mapred.temp.dir mapreduce.sort.reducesperhost "
     "mapreduce.terasort.use.terascheduler mapreduce.terasort.final.sync"},
    {Treatment::harmless, "It picks or tunes one of Hadoop's committers, which all publish the same files.",
     "mapreduce.fileoutputcommitter.algorithm.version "
     "mapreduce.fileoutputcommitter.cleanup-failures.ignored mapreduce.fileoutputcommitter.cleanup.skipped "
     "mapreduce.fileoutputcommitter.failures.attempts mapreduce.fileoutputcommitter.task.cleanup.enabled "
     "mapreduce.outputcommitter.factory.scheme mapreduce.outputcommitter.factory.scheme.* "
     "mapreduce.manifest.committer.* mapreduce.job.committer.setup.cleanup.needed "
     "mapred.committer.job.setup.cleanup.needed mapreduce.job.committer.task.cleanup.needed"},
    {Treatment::harmless, "faro's keys and values are Writables, whatever other serializations are listed.",
     "io.serializations"},
    {Treatment::harmless,
     "It lets Hadoop drop a record that is damaged or too long. faro reads the record, or fails.",
     "io.skip.checksum.errors stream.recordreader.maxrec stream.recordreader.lookahead"},
    {Treatment::harmless,
     "It governs how Hadoop writes .crc files beside local files. A job of faro's writes none.",
     "io.bytes.per.checksum"},
    {Treatment::harmless, "It governs how Hadoop empties the trash. faro empties it only on request.",
     "fs.trash.*"},
    {Treatment::harmless, "It paces Hadoop's check of a limit, which faro checks as it writes.",
     "mapreduce.job.local-fs.single-disk-limit.check.interval-ms"},
    {Treatment::harmless,
     "faro tells the format of a store from its bytes, and fails on one that it cannot read.",
     "ssl.server.keystore.type ssl.server.truststore.type ssl.client.keystore.type "
     "ssl.client.truststore.type"},
    {Treatment::harmless,
     "It paces the reloading of stores. faro's server reloads them at SIGHUP, and each fetch reads them "
     "anew.",
     "ssl.server.stores.reload.interval ssl.server.truststore.reload.interval "
     "ssl.client.stores.reload.interval ssl.client.truststore.reload.interval"},
    {Treatment::harmless,
     "Hadoop's web pages read it, and its shuffle does not. See hadoop.ssl.require.client.cert.",
     "ssl.server.need.client.auth"},
    {Treatment::harmless,
     "Hadoop's fetcher does not read it. The server's list decides which ciphers are used.",
     "ssl.client.exclude.cipher.list"},
    {Treatment::harmless,
     "It is left from Hadoop 1, or serves Hadoop's tests, and has no effect on a job in Hadoop 3.",
     "mapreduce.jobtracker.* mapreduce.tasktracker.* mapred.job.tracker mapred.job.tracker.* "
     "mapred.tasktracker.* mapred.system.dir mapred.queue.names mapred.task.cache.levels mapred.cluster.* "
     "mapreduce.cluster.mapmemory.mb mapreduce.cluster.reducememory.mb mapreduce.job.kerberos.jtprinicipal "
     "mapreduce.job.jvm.numtasks mapred.job.reuse.jvm.num.tasks mapred.child.ulimit mapreduce.map.ulimit "
     "mapreduce.reduce.ulimit mapred.task.maxvmem mapred.task.maxpmem mapred.task.default.maxvmem "
     "mapred.task.limit.maxvmem mapreduce.job.cache.symlink.create mapred.create.symlink "
     "mapreduce.job.speculative.slownodethreshold mapreduce.map.debug.script mapreduce.reduce.debug.script "
     "mapred.map.task.debug.script mapred.reduce.task.debug.script mapreduce.task.debugout.lines "
     "mapred.debug.out.lines mapreduce.minicluster.*"},
});

template <class Matches>
std::optional<KeyTreatment> find_group(Matches matches) {
  for (const Group& group : groups) {
    for (const std::string_view name : split(group.keys, " "))
      if (matches(name)) return KeyTreatment{group.treatment, group.reason};
  }
  return std::nullopt;
}

}  // namespace

std::optional<KeyTreatment> treatment_of(std::string_view key) {
  const Setting* const row = find_setting(key);
  if (row != nullptr) key = row->name;
  if (const auto reason = refusal_reason(key)) return KeyTreatment{Treatment::refused, *reason};
  if (const auto named = find_group([&](std::string_view name) { return name == key; })) return named;
  if (row != nullptr) return KeyTreatment{Treatment::honoured, row->help};
  return find_group([&](std::string_view name) {
    return name.ends_with('*') && key.starts_with(name.substr(0, name.size() - 1));
  });
}

}  // namespace faro::conf
