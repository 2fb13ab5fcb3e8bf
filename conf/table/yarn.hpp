#pragma once

#include "conf/setting.hpp"

namespace faro::conf {

struct YarnSection {
  static constexpr std::string_view title = "YARN";

  Choice framework{
      {.name = "mapreduce.framework.name",
       .fallback = "local",
       .choices = "local yarn",
       .help = "Where a job runs: on this machine, or on the cluster of the installed Hadoop client."}};
  Text hadoop{{.name = "faro.yarn.hadoop",
               .help = "The hadoop command. Unset means $HADOOP_HOME/bin/hadoop, or else the one on PATH."}};
  Text jar{{.name = "faro.yarn.jar", .help = "faro-yarn.jar. Unset means the one in share/faro."}};
  Text program{
      {.name = "faro.yarn.program",
       .help = "The build of this program that is shipped to the nodes. Unset means the one that runs."}};
  Integer jvm_overhead_mb{{.name = "faro.yarn.jvm.overhead.mb",
                           .fallback = "192",
                           .minimum = 0,
                           .help = "What a container needs beside its Java heap and faro's buffer."}};
  Flag counters{
      {.name = "faro.yarn.counters",
       .fallback = "true",
       .help = "Whether a Java job's tasks count the path that they took, in the counter group faro."}};
  Text native_library{
      {.name = "faro.yarn.native.library",
       .help = "The path of libfaro_jni.so on the nodes. Unset means the one inside the jar."}};
  Text server_program{{.name = "faro.yarn.server.program",
                       .fallback = "faro",
                       .help = "The faro that a NodeManager runs, to serve and to register jobs."}};
  Text server_attach{
      {.name = "faro.yarn.server.attach",
       .help = "The jobs dir of a server that runs on its own. A NodeManager then starts none."}};
  Text tez_attach{{.name = "faro.yarn.tez.attach", .help = "The same, for the service tez_shuffle."}};
  Integer tez_admin_port{{.name = "faro.yarn.tez.admin.port",
                          .minimum = 0,
                          .maximum = 65535,
                          .help = "The admin port of tez_shuffle's server. Unset means none."}};
  Text tez_access_log{{.name = "faro.yarn.tez.access.log",
                       .help = "The access log of tez_shuffle's server. Unset means none."}};
};

inline constexpr YarnSection yarn;

}  // namespace faro::conf
