package faro.yarn;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.DataInputByteBuffer;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.security.token.TokenIdentifier;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.api.ApplicationInitializationContext;
import org.apache.hadoop.yarn.server.api.ApplicationTerminationContext;
import org.apache.hadoop.yarn.server.api.AuxiliaryService;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The NodeManager's mapreduce_shuffle service, with `faro serve` in the place of ShuffleHandler. */
public final class ShuffleService extends AuxiliaryService {
  private static final Logger LOG = LoggerFactory.getLogger(ShuffleService.class);
  private static final long ATTACH_SECONDS = 30;

  /** The NodeManager announces an application again with each of its containers. */
  private final Set<ApplicationId> registered = ConcurrentHashMap.newKeySet();

  private JobRegistry registry;
  private SupervisedServer server;
  private File temporaryState;
  private int port;

  public ShuffleService() {
    super("mapreduce_shuffle");
  }

  @Override
  protected void serviceStart() throws Exception {
    Configuration conf = new JobConf(getConfig()); // Adds mapred-site.xml.
    String program = conf.getTrimmed("faro.yarn.server.program", "faro");
    port = conf.getInt("mapreduce.shuffle.port", 13562);
    String attachTo = conf.getTrimmed("faro.yarn.server.attach", "");
    if (attachTo.isEmpty()) {
      supervise(program, conf);
    } else {
      registry = new JobRegistry(program, new File(attachTo));
      awaitServer(conf.getTrimmed(YarnConfiguration.NM_BIND_HOST, "0.0.0.0"));
    }
    registry.check();
    LOG.info("faro serves the shuffle on port {}", port);
    super.serviceStart();
  }

  private void supervise(String program, Configuration conf) throws IOException, InterruptedException {
    File state = stateFolder(conf);
    File jobs = new File(state, "faro-jobs");
    File settings = new File(state, "faro-settings.xml");
    writeSettings(conf, settings);
    registry = new JobRegistry(program, jobs);

    List<String> command = new ArrayList<>(Arrays.asList(program, "serve", "--stop-with-stdin"));
    command.addAll(Arrays.asList("--conf", settings.getPath(), "--jobs-dir", jobs.getPath()));
    command.addAll(Arrays.asList("--bind", conf.getTrimmed(YarnConfiguration.NM_BIND_HOST, "0.0.0.0")));
    for (String dir : conf.getTrimmedStrings(YarnConfiguration.NM_LOCAL_DIRS)) {
      command.addAll(Arrays.asList("--local-dir", new Path(dir).toUri().getPath()));
    }
    server = new SupervisedServer(command);
    port = server.start(port);
  }

  /** Jobs outlive the NodeManager just when their containers do, which is with recovery. */
  private File stateFolder(Configuration conf) throws IOException {
    if (getRecoveryPath() != null) return new File(getRecoveryPath().toUri().getPath());
    String node = Integer.toHexString(conf.get(YarnConfiguration.NM_LOCAL_DIRS).hashCode());
    temporaryState = new File(conf.get("hadoop.tmp.dir"), "faro-shuffle-" + node);
    FileUtil.fullyDelete(temporaryState);
    Files.createDirectories(temporaryState.toPath().getParent());
    Files.createDirectory(
        temporaryState.toPath(),
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    return temporaryState;
  }

  /** The file may hold a keystore's password. Its folder is private. */
  private static void writeSettings(Configuration conf, File file) throws IOException {
    Configuration chosen = new Configuration(false);
    SiteSettings.of(SiteSettings.withTls(conf, "server")).forEach(chosen::set);
    try (OutputStream out = Files.newOutputStream(file.toPath())) {
      chosen.writeXml(out);
    }
  }

  /** A node that reports a port where nothing listens would fail every map that it runs. */
  private void awaitServer(String host) throws IOException, InterruptedException {
    InetSocketAddress address = new InetSocketAddress(host.equals("0.0.0.0") ? "127.0.0.1" : host, port);
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(ATTACH_SECONDS);
    while (true) {
      try (Socket socket = new Socket()) {
        socket.connect(address, 1000);
        return;
      } catch (IOException e) {
        if (System.nanoTime() - deadline > 0) {
          throw new IOException("faro.yarn.server.attach is set, but no server listens on " + address, e);
        }
        Thread.sleep(200);
      }
    }
  }

  @Override
  protected void serviceStop() throws Exception {
    if (server != null) server.stop();
    if (temporaryState != null) FileUtil.fullyDelete(temporaryState);
    super.serviceStop();
  }

  @Override
  public ByteBuffer getMetaData() {
    return ByteBuffer.allocate(Integer.BYTES).putInt(0, port);
  }

  @Override
  public void initializeApplication(ApplicationInitializationContext context) {
    ApplicationId application = context.getApplicationId();
    if (registered.contains(application)) return;
    try {
      DataInputByteBuffer in = new DataInputByteBuffer();
      in.reset(context.getApplicationDataForService().duplicate());
      Token<TokenIdentifier> token = new Token<>();
      token.readFields(in);
      registry.add(jobOf(application), context.getUser(), token.getPassword());
      registered.add(application);
    } catch (IOException e) {
      LOG.error("Cannot register {} with the shuffle server", application, e);
    }
  }

  /** An application that a recovered NodeManager has not been told of again may be registered too. */
  @Override
  public void stopApplication(ApplicationTerminationContext context) {
    ApplicationId application = context.getApplicationId();
    registered.remove(application);
    try {
      registry.remove(jobOf(application));
    } catch (IOException e) {
      LOG.error("Cannot remove {} from the shuffle server", application, e);
    }
  }

  private static String jobOf(ApplicationId application) {
    return new JobID(Long.toString(application.getClusterTimestamp()), application.getId()).toString();
  }
}
