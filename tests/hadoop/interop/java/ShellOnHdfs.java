import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FsShell;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.util.ToolRunner;

/**
 * Starts HDFS, and runs `hadoop fs` once for each line of stdin, all in one JVM. A line is tab-separated: the
 * command's stdin in Base64, then its words. The answer is a line of the exit code, stdout and stderr.
 */
public final class ShellOnHdfs {
  public static void main(String[] argv) {
    PrintStream errors = System.err;
    try {
      start();
      serve();
      Runtime.getRuntime().halt(0);
    } catch (Throwable t) {
      t.printStackTrace(errors);
      Runtime.getRuntime().halt(1);
    }
  }

  private static void start() throws Exception {
    DefaultMetricsSystem.setMiniClusterMode(true);
    NameNode.format(new HdfsConfiguration());
    NameNode.createNameNode(new String[0], new HdfsConfiguration());
    DataNode node = DataNode.createDataNode(new String[0], new HdfsConfiguration());
    while (!node.isDatanodeFullyStarted(true)) {
      Thread.sleep(50);
    }
    FileSystem hdfs = FileSystem.get(new Configuration());
    hdfs.setOwner(new Path("/"), hdfs.getHomeDirectory().getName(), null);
    hdfs.mkdirs(hdfs.getHomeDirectory());
    hdfs.mkdirs(new Path("/tmp"));
  }

  private static void serve() throws Exception {
    BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    PrintStream answers = System.out;
    Base64.Encoder encoder = Base64.getEncoder();
    for (String line; (line = lines.readLine()) != null; ) {
      String[] words = line.split("\t", -1);
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      ByteArrayOutputStream err = new ByteArrayOutputStream();
      System.setIn(new ByteArrayInputStream(Base64.getDecoder().decode(words[0])));
      System.setOut(new PrintStream(out, true, "UTF-8"));
      System.setErr(new PrintStream(err, true, "UTF-8"));
      int code = ToolRunner.run(new Configuration(), new FsShell(), Arrays.copyOfRange(words, 1, words.length));
      // A process of its own would start with a new client, which has none of this command's settings.
      FileSystem.closeAll();
      answers.printf(
          "answer\t%d\t%s\t%s%n",
          code & 255, encoder.encodeToString(out.toByteArray()), encoder.encodeToString(err.toByteArray()));
    }
    answers.flush();
  }
}
