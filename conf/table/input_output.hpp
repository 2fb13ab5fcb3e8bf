#pragma once

#include "conf/setting.hpp"

namespace faro::conf {

struct InputOutputSection {
  static constexpr std::string_view title = "Input and output";

  Choice input_format{
      {.name = "mapreduce.job.inputformat.class",
       .fallback = "text",
       .aliases = "mapred.input.format.class mapreduce.inputformat.class",
       .choices = "text|org.apache.hadoop.mapreduce.lib.input.TextInputFormat"
                  "|org.apache.hadoop.mapred.TextInputFormat "
                  "keyvalue|org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat"
                  "|org.apache.hadoop.mapred.KeyValueTextInputFormat "
                  "nline|org.apache.hadoop.mapreduce.lib.input.NLineInputFormat"
                  "|org.apache.hadoop.mapred.lib.NLineInputFormat "
                  "sequencefile|org.apache.hadoop.mapreduce.lib.input.SequenceFileInputFormat"
                  "|org.apache.hadoop.mapred.SequenceFileInputFormat "
                  "sequencefileastext|org.apache.hadoop.mapreduce.lib.input.SequenceFileAsTextInputFormat"
                  "|org.apache.hadoop.mapred.SequenceFileAsTextInputFormat "
                  "sequencefileasbinary|org.apache.hadoop.mapreduce.lib.input.SequenceFileAsBinaryInputFormat"
                  "|org.apache.hadoop.mapred.SequenceFileAsBinaryInputFormat "
                  "combinetext|org.apache.hadoop.mapreduce.lib.input.CombineTextInputFormat"
                  "|org.apache.hadoop.mapred.lib.CombineTextInputFormat "
                  "combinesequencefile|org.apache.hadoop.mapreduce.lib.input.CombineSequenceFileInputFormat"
                  "|org.apache.hadoop.mapred.lib.CombineSequenceFileInputFormat "
                  "auto|org.apache.hadoop.streaming.AutoInputFormat "
                  "stream|org.apache.hadoop.streaming.StreamInputFormat"
                  "|org.apache.hadoop.streaming.mapreduce.StreamInputFormat",
       .help = "How the input files are cut into records, unless the job has a format of its own."}};
  Flag recursive{{.name = "mapreduce.input.fileinputformat.input.dir.recursive",
                  .fallback = "false",
                  .aliases = "mapred.input.dir.recursive",
                  .help = "Reads the folders inside an input folder too."}};
  Flag ignore_subfolders{{.name = "mapreduce.input.fileinputformat.input.dir.nonrecursive.ignore.subdirs",
                          .fallback = "false",
                          .help = "Skips the folders inside an input folder, which are otherwise an error."}};
  Bytes min_split_size{
      {.name = "mapreduce.input.fileinputformat.split.minsize",
       .fallback = "0",
       .aliases = "mapred.min.split.size",
       .help = "The smallest split, except for the last of a file. It wins over the largest."}};
  Bytes max_split_size{
      {.name = "mapreduce.input.fileinputformat.split.maxsize",
       .aliases = "mapred.max.split.size",
       .help =
           "The largest split. As in Hadoop, Streaming ignores it, except in a format that combines files."}};
  Integer maps{{.name = "mapreduce.job.maps",
                .fallback = "2",
                .aliases = "mapred.map.tasks",
                .minimum = 0,
                .help = "How many splits Streaming aims at, and how many files teragen writes."}};
  Bytes local_block_size{{.name = "fs.local.block.size",
                          .fallback = "32m",
                          .minimum = 1,
                          .help = "The size of a local file's splits, within the smallest and the largest."}};
  Text hdfs_root{
      {.name = "faro.hdfs.root", .help = "A local folder that stands for hdfs:/// in a job on one machine."}};
  Text record_delimiter{{.name = "textinputformat.record.delimiter",
                         .help = "The bytes that end a record of text input, in place of LF, CRLF and CR."}};
  Bytes max_line_length{{.name = "mapreduce.input.linerecordreader.line.maxlength",
                         .fallback = "2147483647",
                         .aliases = "mapred.linerecordreader.maxlength",
                         .minimum = 1,
                         .help = "Lines of this many bytes or more, terminator included, are skipped."}};
  Text key_value_separator{{.name = "mapreduce.input.keyvaluelinerecordreader.key.value.separator",
                            .fallback = "\t",
                            .aliases = "key.value.separator.in.input.line",
                            .help = "The byte at which KeyValueTextInputFormat cuts a line."}};
  Integer lines_per_map{{.name = "mapreduce.input.lineinputformat.linespermap",
                         .fallback = "1",
                         .aliases = "mapred.line.input.format.linespermap",
                         .minimum = 1,
                         .help = "The lines in each split of NLineInputFormat."}};
  Choice record_reader{
      {.name = "stream.recordreader.class",
       .choices = "xml|StreamXmlRecord|org.apache.hadoop.streaming.StreamXmlRecordReader"
                  "|org.apache.hadoop.streaming.mapreduce.StreamXmlRecordReader",
       .help = "The reader of StreamInputFormat. Without one, it reads as KeyValueTextInputFormat does."}};
  Text xml_begin{
      {.name = "stream.recordreader.begin", .help = "The text that begins a record of the XML reader."}};
  Text xml_end{{.name = "stream.recordreader.end", .help = "The text that ends it."}};
  Flag xml_slow_match{{.name = "stream.recordreader.slowmatch",
                       .fallback = "false",
                       .help = "Those two are regular expressions, which do not count inside CDATA."}};
  Choice output_format{{.name = "mapreduce.job.outputformat.class",
                        .fallback = "text",
                        .aliases = "mapred.output.format.class mapreduce.outputformat.class",
                        .choices =
                            "text|org.apache.hadoop.mapreduce.lib.output.TextOutputFormat"
                            "|org.apache.hadoop.mapred.TextOutputFormat "
                            "sequencefile|org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat"
                            "|org.apache.hadoop.mapred.SequenceFileOutputFormat",
                        .help = "How the output is written, unless the job has a format of its own."}};
  Text output_separator{{.name = "mapreduce.output.textoutputformat.separator",
                         .fallback = "\t",
                         .aliases = "mapred.textoutputformat.separator",
                         .help = "What stands between a key and its value in text output."}};
  Flag compress_output{{.name = "mapreduce.output.fileoutputformat.compress",
                        .fallback = "false",
                        .aliases = "mapred.output.compress",
                        .help = "Compresses the job's output."}};
  Text output_codec{
      {.name = "mapreduce.output.fileoutputformat.compress.codec",
       .fallback = "org.apache.hadoop.io.compress.DefaultCodec",
       .aliases = "mapred.output.compression.codec",
       .help = "Its codec: default, gzip, bzip2, snappy, lz4 or zstd, or Hadoop's class name."}};
  Choice compression_type{{.name = "mapreduce.output.fileoutputformat.compress.type",
                           .fallback = "RECORD",
                           .aliases = "mapred.output.compression.type",
                           .choices = "NONE RECORD BLOCK",
                           .help = "What a compressed SequenceFile compresses together."}};
  Bytes sequence_block_size{{.name = "io.seqfile.compress.blocksize",
                             .fallback = "1000000",
                             .minimum = 1,
                             .maximum = 1 << 30,
                             .help = "The bytes of keys and values in each block of a SequenceFile."}};
};

inline constexpr InputOutputSection input_output;

}  // namespace faro::conf
