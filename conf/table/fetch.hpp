#pragma once

#include "conf/setting.hpp"

namespace faro::conf {

struct FetchSection {
  static constexpr std::string_view title = "Fetching";

  Choice transport{
      {.name = "faro.shuffle.transport",
       .fallback = "local",
       .choices = "local http",
       .help = "How the reduces of a job on one machine get their input: from the maps' files, or from a "
               "shuffle server on loopback. Other reduces always ask servers."}};
  Flag check_order{
      {.name = "faro.shuffle.check.order",
       .help =
           "Fails a reduce whose input is out of order. Unset means only in faro reduce. faro fetch warns."}};
  Integer parallel_copies{{.name = "mapreduce.reduce.shuffle.parallelcopies",
                           .fallback = "5",
                           .aliases = "mapred.reduce.parallel.copies",
                           .minimum = 1,
                           .maximum = largest_int,
                           .help = "How many servers a reduce fetches from at once."}};
  Integer maps_per_request{
      {.name = "faro.shuffle.maps.per.request",
       .fallback = "64",
       .minimum = 1,
       .maximum = 64,
       .help = "The most map outputs that one request asks for. More could pass Hadoop's limit on a URL."}};
  Integer connect_timeout{{.name = "mapreduce.reduce.shuffle.connect.timeout",
                           .fallback = "180000",
                           .aliases = "mapred.shuffle.connect.timeout",
                           .minimum = 0,
                           .maximum = largest_int,
                           .help = "Milliseconds to wait for a connection, or for a server to stop answering "
                                   "429. 0 means no limit."}};
  Integer read_timeout{{.name = "mapreduce.reduce.shuffle.read.timeout",
                        .fallback = "180000",
                        .aliases = "mapred.shuffle.read.timeout",
                        .minimum = 0,
                        .maximum = largest_int,
                        .help = "Milliseconds of silence that fail a request. 0 means no limit."}};
  Flag retry_enabled{
      {.name = "mapreduce.reduce.shuffle.fetch.retry.enabled",
       .help =
           "Wait for a server that restarts, and blame no map meanwhile. Unset means only for a server that "
           "has been reached before."}};
  Integer retry_interval{{.name = "mapreduce.reduce.shuffle.fetch.retry.interval-ms",
                          .fallback = "1000",
                          .minimum = 1,
                          .maximum = largest_int,
                          .help = "The longest pause between tries during that wait."}};
  Integer retry_timeout{{.name = "mapreduce.reduce.shuffle.fetch.retry.timeout-ms",
                         .fallback = "30000",
                         .minimum = 0,
                         .maximum = largest_int,
                         .help = "How long that wait lasts."}};
  Integer first_retry_delay{{.name = "faro.shuffle.retry-delay.first.ms",
                             .fallback = "25",
                             .minimum = 1,
                             .maximum = largest_int,
                             .help = "The delay before a server is asked again after its first failure. It "
                                     "grows 1.3-fold with each further one. Hadoop's is "
                                     "13000."}};
  Integer max_retry_delay{{.name = "mapreduce.reduce.shuffle.retry-delay.max.ms",
                           .fallback = "60000",
                           .minimum = 1,
                           .maximum = largest_int,
                           .help = "The longest such delay."}};
  Integer patience{
      {.name = "faro.shuffle.patience.ms",
       .fallback = "4000",
       .minimum = 0,
       .maximum = largest_int,
       .help = "A server must fail five times in a row, and for this long, before the reduce gives up."}};
  Flag notify_read_error{
      {.name = "mapreduce.reduce.shuffle.notify.readerror",
       .fallback = "true",
       .help = "Report a map to be run again from the second time that its output cannot be read."}};
  Integer max_fetch_failures{
      {.name = "mapreduce.reduce.shuffle.maxfetchfailures",
       .fallback = "10",
       .minimum = 1,
       .maximum = largest_int,
       .help = "Report a map each time that it has failed this often, whatever the cause."}};
  Integer max_host_failures{
      {.name = "mapreduce.reduce.shuffle.max-host-failures",
       .fallback = "5",
       .minimum = 0,
       .maximum = largest_int,
       .help = "Report the maps of a server that has failed more than this many times in a row."}};
};

inline constexpr FetchSection fetch;

}  // namespace faro::conf
