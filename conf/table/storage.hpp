#pragma once

#include "conf/setting.hpp"

namespace faro::conf {

struct StorageSection {
  static constexpr std::string_view title = "File systems";

  Text default_file_system{
      {.name = "fs.defaultFS",
       .aliases = "fs.default.name",
       .help = "Where an input or output with no scheme lies. Unset means the local disks, but HDFS for "
               "faro-hadoop."}};
  Text umask{{.name = "fs.permissions.umask-mode",
              .aliases = "dfs.umaskmode",
              .help = "The umask of the output, as in 027 or u=rwx,g=rx,o=. Unset means the process's, on "
                      "one machine."}};
  Text path_filter{
      {.name = "mapreduce.input.pathFilter.class",
       .aliases = "mapred.input.pathFilter.class",
       .help = "A Java class that chooses among the input files, on YARN. On one machine it is refused."}};
  Flag check_crc_files{
      {.name = "fs.file.checksum.verify",
       .fallback = "true",
       .help = "A local input is checked against Hadoop's .crc file beside it, if there is one."}};
  Real trash_interval{
      {.name = "fs.trash.interval",
       .fallback = "0",
       .help =
           "Above 0, faro-hadoop fs -rm moves files to the trash, which only -expunge -immediate empties."}};
  Integer safe_delete_limit{
      {.name = "hadoop.shell.safely.delete.limit.num.files",
       .fallback = "100",
       .help = "faro-hadoop fs -rm -safely asks before it deletes more files than this. 0 never asks."}};
  Text temporary_folder{{.name = "hadoop.tmp.dir",
                         .fallback = "/tmp/hadoop-${user.name}",
                         .help = "The folder that a site's other settings often start from."}};
  Integer write_limit{
      {.name = "mapreduce.task.local-fs.write-limit.bytes",
       .fallback = "-1",
       .help =
           "An attempt fails once faro has written more than this to local disks for it. -1 is no limit."}};
  Integer disk_limit{
      {.name = "mapreduce.job.local-fs.single-disk-limit.bytes",
       .fallback = "-1",
       .help = "An attempt fails if the job keeps more than this on one scratch disk. -1 is no limit."}};
  Flag disk_limit_kills{{.name = "mapreduce.job.local-fs.single-disk-limit.check.kill-limit-exceed",
                         .fallback = "true",
                         .help = "If false, that limit fails no attempt."}};
};

inline constexpr StorageSection storage;

}  // namespace faro::conf
