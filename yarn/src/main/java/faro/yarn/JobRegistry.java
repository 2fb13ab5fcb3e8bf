package faro.yarn;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.io.IOUtils;

/** A shuffle server's jobs, changed through `faro job`. Secrets go through a pipe. */
final class JobRegistry {
  /** The NodeManager's event thread waits for each command. */
  private static final long LIMIT_SECONDS = 60;

  private final String program;
  private final File folder;

  JobRegistry(String program, File folder) {
    this.program = program;
    this.folder = folder;
  }

  /** Throws unless the program runs and may change the registry. */
  void check() throws IOException {
    String noJob = "job_0_0000";
    add(noJob, "nobody", UUID.randomUUID().toString().getBytes(StandardCharsets.US_ASCII));
    remove(noJob);
  }

  void add(String job, String user, byte[] secret) throws IOException {
    run(secret, "add", job, "--user=" + user, "--secret-file", "/dev/stdin");
  }

  void remove(String job) throws IOException {
    run(new byte[0], "remove", job);
  }

  private void run(byte[] input, String... words) throws IOException {
    List<String> command = new ArrayList<>(Arrays.asList(program, "job"));
    command.addAll(Arrays.asList(words));
    command.addAll(Arrays.asList("--jobs-dir", folder.getPath()));
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    try {
      try (OutputStream stdin = process.getOutputStream()) {
        stdin.write(input);
      }
      if (!process.waitFor(LIMIT_SECONDS, TimeUnit.SECONDS)) throw new IOException(command + " hangs");
      if (process.exitValue() != 0) {
        ByteArrayOutputStream said = new ByteArrayOutputStream();
        IOUtils.copyBytes(process.getInputStream(), said, 4096, false);
        throw new IOException(command + " failed: " + said.toString("UTF-8").trim());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException(command + " was interrupted");
    } finally {
      process.destroyForcibly();
    }
  }
}
