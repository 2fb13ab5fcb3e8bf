import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.nio.charset.StandardCharsets;
import java.security.Permission;
import java.util.Arrays;
import java.util.Map;
import java.util.Properties;
import org.apache.hadoop.mapred.LocalJobRunner;
import org.apache.log4j.Level;
import org.apache.log4j.Logger;
import org.apache.pig.ExecType;
import org.apache.pig.PigServer;
import org.apache.pig.backend.executionengine.ExecJob;

/**
 * Runs jobs in the local runner, for each line of tab-separated words: "keys", "pig" or the name of one of Hadoop's
 * examples, and then its arguments. It answers with a line: whether they succeeded, and how often a comparator of
 * OwnComparators was called. Each task's counters are in the log.
 */
@SuppressWarnings("removal")
public final class KeyJobs {
  /** Hadoop's examples end with System.exit(). */
  private static final class Exit extends SecurityException {
    private static final long serialVersionUID = 1;
    final int status;

    Exit(int status) {
      this.status = status;
    }
  }

  private static final class NoExit extends SecurityManager {
    @Override
    public void checkPermission(Permission any) {}

    @Override
    public void checkPermission(Permission any, Object context) {}

    @Override
    public void checkExit(int status) {
      throw new Exit(status);
    }
  }

  /** Settings name these classes. Naming them here has the compiler find them. */
  static final Class<?>[] PLUG_INS = {FirstMapStock.class, ThroughServer.class};

  public static void main(String[] argv) throws Exception {
    PrintStream answers = System.out;
    System.setOut(System.err);
    Logger.getLogger("org.apache.hadoop.mapred.Task").setLevel(Level.INFO);
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = in.readLine()) != null; ) {
      String[] words = line.split("\t");
      boolean succeeded = run(words[0], Arrays.copyOfRange(words, 1, words.length));
      // The local runner reports that a job has failed before it logs why.
      for (Thread thread : Thread.getAllStackTraces().keySet()) {
        if (thread.getClass().getEnclosingClass() == LocalJobRunner.class) thread.join();
      }
      answers.println(succeeded + " " + OwnComparators.CALLS.getAndSet(0));
    }
    System.exit(0);
  }

  private static boolean run(String name, String[] words) throws Exception {
    if (name.equals("keys")) return KeySums.run(new Args(words, "keys --input DIR --output DIR"));
    if (name.equals("pig")) return runPig(new Args(words, "pig --script FILE --input DIR --output DIR"));
    System.setSecurityManager(new NoExit());
    try {
      Class.forName("org.apache.hadoop.examples." + name).getMethod("main", String[].class).invoke(null, (Object) words);
      return true;
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof Exit exit) return exit.status == 0;
      throw e;
    } finally {
      System.setSecurityManager(null);
    }
  }

  private static boolean runPig(Args args) throws Exception {
    Properties settings = new Properties();
    settings.putAll(args.settings);
    PigServer pig = new PigServer(ExecType.LOCAL, settings);
    pig.setBatchOn();
    pig.registerScript(args.get("--script"), Map.of("input", args.get("--input"), "output", args.get("--output")));
    return pig.executeBatch().stream().allMatch(job -> job.getStatus() == ExecJob.JOB_STATUS.COMPLETED);
  }
}
