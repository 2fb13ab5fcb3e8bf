"""A Luigi workflow as it would be written for a cluster. It knows nothing of faro."""

import luigi
from luigi.contrib import hadoop, hdfs


class Text(luigi.Task):
    def output(self):
        return hdfs.HdfsTarget("/data/text.txt")

    def run(self):
        with self.output().open("w") as out:
            out.write("to be or\nnot to be\n")


class CountWords(hadoop.JobTask):
    n_reduce_tasks = 2
    fails = luigi.BoolParameter()

    def requires(self):
        return Text()

    def output(self):
        return hdfs.HdfsTarget("hdfs:///data/counts", format=hdfs.PlainDir)

    def mapper(self, line):
        if self.fails:
            raise ValueError("the mapper was told to fail")
        self.incr_counter("Words", "lines", 1)
        for word in line.split():
            yield word, 1

    def reducer(self, word, counts):
        yield word, sum(counts)

    combiner = reducer


class Report(luigi.Task):
    def requires(self):
        return CountWords()

    def output(self):
        return luigi.LocalTarget("report.txt")

    def run(self):
        counts = self.input()
        with counts.open() as lines, self.output().open("w") as out:
            out.writelines(sorted(line.decode() for line in lines))
            print(*sorted(counts.fs.listdir(counts.path)), file=out)
            print(counts.fs.count(counts.path)["file_count"], file=out)
