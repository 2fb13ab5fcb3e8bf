import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FsShell;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.v2.hs.JobHistoryServer;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.util.ToolRunner;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;

/**
 * A NameNode, a DataNode, a ResourceManager and a history server, in one JVM. It answers one line for each
 * line of tab-separated words, which saves starting a JVM for each: "fs" and the words of `hadoop fs`,
 * "nodes" for the number of NodeManagers, or "state" and an application.
 */
public final class Masters {
  public static void main(String[] argv) {
    try {
      serve(start());
      Runtime.getRuntime().halt(0);
    } catch (Throwable t) {
      t.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
  }

  private static YarnClient start() throws Exception {
    DefaultMetricsSystem.setMiniClusterMode(true);
    NameNode.format(new HdfsConfiguration());
    NameNode.createNameNode(new String[0], new HdfsConfiguration());
    DataNode.createDataNode(new String[0], new HdfsConfiguration());
    ResourceManager resources = new ResourceManager();
    resources.init(new YarnConfiguration());
    resources.start();
    JobHistoryServer history = new JobHistoryServer();
    history.init(new YarnConfiguration(new JobConf()));
    history.start();
    YarnClient yarn = YarnClient.createYarnClient();
    yarn.init(new YarnConfiguration());
    yarn.start();
    return yarn;
  }

  private static void serve(YarnClient yarn) throws Exception {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = in.readLine()) != null; ) {
      System.out.println("answer " + answer(yarn, line.split("\t", 2)));
    }
  }

  private static Object answer(YarnClient yarn, String[] words) throws Exception {
    switch (words[0]) {
      case "fs":
        return ToolRunner.run(new Configuration(), new FsShell(), words[1].split("\t"));
      case "nodes":
        return yarn.getNodeReports(NodeState.RUNNING).size();
      case "state":
        return yarn.getApplicationReport(ApplicationId.fromString(words[1])).getFinalApplicationStatus();
      default:
        throw new IllegalArgumentException(words[0]);
    }
  }
}
