#pragma once

#include "conf/setting.hpp"

namespace faro::conf {

struct StreamingSection {
  static constexpr std::string_view title = "Streaming";

  Text map_command{{.name = "stream.map.streamprocessor", .help = "The command of -mapper, URL-encoded."}};
  Text combine_command{
      {.name = "stream.combine.streamprocessor", .help = "The command of -combiner, URL-encoded."}};
  Text reduce_command{
      {.name = "stream.reduce.streamprocessor", .help = "The command of -reducer, URL-encoded."}};
  Text mapper_class{
      {.name = "mapred.mapper.class", .help = "A Java class for -mapper, in place of a command."}};
  Text combiner_class{
      {.name = "mapred.combiner.class", .help = "A Java class for -combiner, in place of a command."}};
  Text reducer_class{
      {.name = "mapred.reducer.class", .help = "A Java class for -reducer, in place of a command."}};
  Text added_variables{
      {.name = "stream.addenvironment", .help = "The NAME=value entries of -cmdenv, joined by spaces."}};
  List files{
      {.name = "mapreduce.job.cache.files",
       .aliases = "mapred.cache.files tmpfiles",
       .help =
           "The paths of -files. Each appears in a task's folder under its base name, or the name after #."}};
  List archives{{.name = "mapreduce.job.cache.archives",
                 .aliases = "mapred.cache.archives tmparchives",
                 .help = "The paths of -archives. Each is unpacked, and appears in the same way."}};
  Text input_dirs{{.name = "mapreduce.input.fileinputformat.inputdir",
                   .aliases = "mapred.input.dir",
                   .help = "The paths of -input, for scripts to read."}};
  Text output_dir{{.name = "mapreduce.output.fileoutputformat.outputdir",
                   .aliases = "mapred.output.dir",
                   .help = "The folder of -output, for scripts to read."}};
  Text map_input{{.name = "stream.map.input",
                  .fallback = "text",
                  .help = "How records go to the mapper: text, keyonlytext, rawbytes or typedbytes."}};
  Text map_output{
      {.name = "stream.map.output", .fallback = "text", .help = "How they come from the mapper."}};
  Text reduce_input{{.name = "stream.reduce.input",
                     .fallback = "text",
                     .help = "How they go to the reducer and the combiner."}};
  Text reduce_output{
      {.name = "stream.reduce.output", .fallback = "text", .help = "How they come from those."}};
  Text map_input_separator{{.name = "stream.map.input.field.separator",
                            .fallback = "\t",
                            .help = "What stands between a key and its value in the mapper's input."}};
  Text map_output_separator{{.name = "stream.map.output.field.separator",
                             .fallback = "\t",
                             .help = "What separates the fields of the mapper's output."}};
  Text reduce_input_separator{
      {.name = "stream.reduce.input.field.separator",
       .fallback = "\t",
       .help = "What stands between a key and its value in the input of the reducer and the combiner."}};
  Text reduce_output_separator{{.name = "stream.reduce.output.field.separator",
                                .fallback = "\t",
                                .help = "What separates the fields of their output."}};
  Integer map_key_fields{{.name = "stream.num.map.output.key.fields",
                          .fallback = "1",
                          .help = "How many fields of the mapper's output are the key."}};
  Integer reduce_key_fields{
      {.name = "stream.num.reduce.output.key.fields",
       .fallback = "1",
       .help = "How many fields of the output of the reducer and the combiner are the key."}};
  Flag ignore_key{{.name = "stream.map.input.ignoreKey",
                   .help = "Sends the mapper only the values. Unless set, true for TextInputFormat alone."}};
  Flag non_zero_exit_is_failure{
      {.name = "stream.non.zero.exit.is.failure",
       .fallback = "true",
       .help = "A command that exits with another status than 0 fails its attempt."}};
  Text reporter_prefix{{.name = "stream.stderr.reporter.prefix",
                        .fallback = "reporter:",
                        .help = "What starts a line of stderr that sets a counter or the status."}};
  Integer truncate_limit{
      {.name = "stream.jobconf.truncate.limit",
       .fallback = "-1",
       .help = "The most characters of a setting in a command's environment. -1 means all."}};
  Integer join_delay{
      {.name = "stream.joindelay.milli",
       .fallback = "0",
       .minimum = 0,
       .maximum = 2147483647,
       .help =
           "How long stdout may stay open and silent after a command has exited. 0 means without limit."}};
  Text identifier_resolver{
      {.name = "stream.io.identifier.resolver.class", .help = "Refused if set: it names Java code."}};
  Text selection_separator{
      {.name = "mapreduce.fieldsel.data.field.separator",
       .fallback = "\t",
       .aliases = "mapred.data.field.separator",
       .help =
           "The regular expression at which FieldSelectionMapReduce cuts, and the text that it joins with."}};
  Text map_selection{{.name = "mapreduce.fieldsel.map.output.key.value.fields.spec",
                      .fallback = "0-:",
                      .aliases = "map.output.key.value.fields.spec",
                      .help = "The fields that it selects as a mapper, as in 4,3,0-1:6,7-."}};
  Text reduce_selection{{.name = "mapreduce.fieldsel.reduce.output.key.value.fields.spec",
                         .fallback = "0-:",
                         .aliases = "reduce.output.key.value.fields.spec",
                         .help = "The fields that it selects as a reducer."}};
  Flag parallel{{.name = "faro.streaming.parallel",
                 .fallback = "false",
                 .help = "As --parallel: faro picks the maps and reduces, so that all slots have work."}};
  Flag sort_values{
      {.name = "faro.streaming.sort.values",
       .fallback = "false",
       .help = "As --sort-values: the combiner and the reducer get each key's values in byte order."}};
  Bytes log_limit{
      {.name = "faro.streaming.log.limit",
       .fallback = "1m",
       .help = "How much of the start of an attempt's stderr its log keeps. The last 16 KB are kept too."}};
  Text work_dir{
      {.name = "faro.streaming.work.dir",
       .help = "Runs all commands in this folder, which they then share, and ships nothing there."}};
};

inline constexpr StreamingSection streaming;

}  // namespace faro::conf
