#include <fmt/core.h>

#include "cli/hadoop/programs.hpp"
#include "cli/help.hpp"

namespace faro::cli {

Command hadoop_command();

namespace {

int run_hadoop(Invocation& invocation) {
  const std::span<const std::string> words = invocation.words;
  if (words.size() > 1 && words[0] == "--as")
    return run_hadoop_program(words[1], words.subspan(2), invocation);
  if (words.empty() || (words[0] != "--help" && words[0] != "-h"))
    return run_hadoop_program("hadoop", words, invocation);
  fmt::print("{}", help_text(hadoop_command(), "faro hadoop"));
  return 0;
}

}  // namespace

Command hadoop_command() {
  return {
      .name = "hadoop",
      .summary = "Stand in for Hadoop's commands, for scripts and clients. Also installed as faro-hadoop.",
      .details =
          "It has Hadoop's log lines and exit codes. Settings go after the jar.\n"
          "With share/faro/hadoop/bin first on PATH, scripts find it as hadoop, hdfs, mapred and yarn.\n"
          "The folder $FARO_HDFS_ROOT stands for HDFS. By default it is ~/.local/share/faro/hdfs.\n"
          "A path with no scheme is on HDFS, a relative one is under /user/NAME there, and a local one "
          "needs file: in front.\n"
          "For example:\n"
          "  faro-hadoop fs -put words.txt words.txt\n"
          "  faro-hadoop jar hadoop-streaming.jar -input words.txt -output out -mapper cat",
      .parameters = {{.name = "--as",
                      .value_name = "PROGRAM",
                      .help = "Before all else: stand in for this program.",
                      .choices = {"hadoop", "hdfs", "mapred", "yarn"}},
                     {.name = "VERB",
                      .help = "What to do.",
                      .required = true,
                      .choices = {"version", "jar", "fs", "dfsadmin"}},
                     {.name = "WORD", .help = "Its arguments, as Hadoop takes them.", .repeatable = true}},
      .parses_own_words = true,
      .run = run_hadoop};
}

}  // namespace faro::cli
