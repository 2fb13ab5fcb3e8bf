package faro.yarn;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one `faro serve` running, on one port, with its log in the NodeManager's. The server stops when
 * its stdin ends, so it does not outlive a NodeManager that is killed.
 */
final class SupervisedServer {
  private static final Logger LOG = LoggerFactory.getLogger(SupervisedServer.class);
  private static final String READY = "listening on ";
  private static final long RESTART_PAUSE_MILLIS = 200;
  private static final long STOP_SECONDS = 10;

  private final List<String> command;
  private Process process;
  private BufferedReader output;
  private boolean stopped;

  /** The command lacks only --port. */
  SupervisedServer(List<String> command) {
    this.command = command;
  }

  /** Returns once the server listens, with its port, which it picks if it is given 0. */
  int start(int wantedPort) throws IOException, InterruptedException {
    int port = launch(wantedPort);
    Thread supervisor = new Thread(() -> supervise(port), "faro serve");
    supervisor.setDaemon(true);
    supervisor.start();
    return port;
  }

  synchronized void stop() throws InterruptedException {
    stopped = true;
    if (process == null) return;
    process.destroy();
    if (!process.waitFor(STOP_SECONDS, TimeUnit.SECONDS)) process.destroyForcibly().waitFor();
  }

  private int launch(int port) throws IOException, InterruptedException {
    List<String> words = new ArrayList<>(command);
    words.addAll(Arrays.asList("--port", Integer.toString(port)));
    synchronized (this) {
      if (stopped) throw new IOException("the service has stopped");
      process = new ProcessBuilder(words).redirectErrorStream(true).start();
      output = new BufferedReader(new InputStreamReader(process.getInputStream(), StandardCharsets.UTF_8));
    }
    String last = "";
    for (String line; (line = output.readLine()) != null; last = line) {
      LOG.info("{}", line);
      if (line.startsWith(READY)) return Integer.parseInt(line.substring(line.lastIndexOf(':') + 1));
    }
    throw new IOException("faro serve ended with status " + process.waitFor() + ": " + last);
  }

  private void supervise(int port) {
    try {
      while (true) {
        int status = logUntilExit();
        if (isStopped()) return;
        LOG.warn("faro serve ended with status {}; starting it again", status);
        relaunch(port);
      }
    } catch (InterruptedException e) {
      LOG.error("faro serve is no longer supervised", e);
    }
  }

  private int logUntilExit() throws InterruptedException {
    try {
      for (String line; (line = output.readLine()) != null; ) LOG.info("{}", line);
    } catch (IOException e) {
      LOG.debug("The server's output was closed", e);
    }
    return process.waitFor();
  }

  private void relaunch(int port) throws InterruptedException {
    while (!isStopped()) {
      Thread.sleep(RESTART_PAUSE_MILLIS);
      try {
        launch(port);
        return;
      } catch (IOException e) {
        LOG.error("Cannot start the shuffle server: {}", e.getMessage());
      }
    }
  }

  private synchronized boolean isStopped() {
    return stopped;
  }
}
