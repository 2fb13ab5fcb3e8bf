import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.security.token.TokenIdentifier;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.server.api.ApplicationInitializationContext;
import org.apache.hadoop.yarn.server.api.AuxiliaryService;

/** What a NodeManager does for a shuffle service, whichever release's it is. */
final class Registrations {
  static final String USAGE =
      "RealHandler --local-dirs DIR[,DIR...] --job JOB_ID [--job JOB_ID...] --user USER"
          + " --secret-file FILE [--port N] [-Dkey=value...]";

  private Registrations() {}

  static Configuration settings(Args args, String portKey) {
    Configuration conf = new Configuration();
    conf.set("yarn.nodemanager.local-dirs", String.join(",", args.all("--local-dirs")));
    conf.setInt(portKey, args.number("--port", 0));
    args.settings.forEach(conf::set);
    return conf;
  }

  static void addJobs(AuxiliaryService service, Args args) throws IOException {
    byte[] secret = Files.readAllBytes(Path.of(args.get("--secret-file")));
    for (String name : args.all("--job")) {
      DataOutputBuffer identifier = new DataOutputBuffer();
      new Text(name).write(identifier);
      DataOutputBuffer token = new DataOutputBuffer();
      new Token<TokenIdentifier>(identifier.getData(), secret, new Text("mapreduce.job"), new Text(name))
          .write(token);
      JobID job = JobID.forName(name);
      ApplicationId application = ApplicationId.newInstance(Long.parseLong(job.getJtIdentifier()), job.getId());
      service.initializeApplication(new ApplicationInitializationContext(
          args.get("--user"), application, ByteBuffer.wrap(token.getData(), 0, token.getLength())));
    }
  }

  /** Prints the port, and serves until the process is ended. */
  static void serve(int port) throws InterruptedException {
    System.out.println(port);
    System.out.flush();
    Thread.sleep(Long.MAX_VALUE);
  }
}
