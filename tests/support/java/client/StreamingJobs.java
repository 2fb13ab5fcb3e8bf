import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.charset.StandardCharsets;
import org.apache.hadoop.streaming.StreamJob;
import org.apache.hadoop.util.ToolRunner;

/** Runs many Streaming jobs in one JVM. Each line of stdin has one job's words, as a JSON array. */
public final class StreamingJobs {
  private StreamingJobs() {}

  public static void main(String[] args) throws Exception {
    for (String line : new String(System.in.readAllBytes(), StandardCharsets.UTF_8).split("\n")) {
      if (ToolRunner.run(new StreamJob(), new ObjectMapper().readValue(line, String[].class)) != 0) {
        System.err.println("Hadoop failed on " + line);
        System.exit(1);
      }
    }
    System.exit(0);
  }
}
