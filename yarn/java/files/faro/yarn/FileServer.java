package faro.yarn;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Paths;
import java.nio.file.StandardOpenOption;

/**
 * Serves Hadoop's file systems to the driver and the workers of a job on one machine, with a thread for each
 * connection. A process asks for one on a pipe, the door, by naming two pipes and some memory of its own. All are
 * opened through /proc, where Linux admits only the same user. The C++ side is yarn/files.
 */
final class FileServer {
  private final SiteFiles site = new SiteFiles();
  private final StagedOutput staged = new StagedOutput();

  FileServer(Host host) {
    host.on("serve_files", this::start);
    host.on("configure_files", (call, answer) -> site.configure(call));
  }

  /** Waits for an output that is being published, and removes one that is only staged. */
  void abandon() {
    staged.abandon();
  }

  private void start(Message call, Message answer) throws IOException {
    DataInputStream door = new DataInputStream(new BufferedInputStream(new FileInputStream(call.text())));
    inBackground("faro door", () -> accept(door));
  }

  private void accept(DataInputStream door) {
    try {
      while (true) {
        Message request = Message.read(door);
        inBackground("faro files", () -> serve(request));
      }
    } catch (EOFException e) {
      // The driver has closed the door.
    } catch (IOException e) {
      System.err.println("faro: Hadoop's client takes no more connections: " + e);
    }
  }

  private void serve(Message request) {
    boolean isConnected = false;
    try (DataInputStream in = new DataInputStream(new BufferedInputStream(new FileInputStream(nextPath(request))));
        DataOutputStream out =
            new DataOutputStream(new BufferedOutputStream(new FileOutputStream(nextPath(request), true)))) {
      Host host = new Host();
      try (FileCalls calls = new FileCalls(site, staged, map(nextPath(request)))) {
        calls.addTo(host);
        isConnected = true;
        new Message().add("ok").write(out);
        while (host.serve(in, out)) continue;
      }
    } catch (NoSuchFileException e) {
      // The process has ended since it asked.
    } catch (IOException e) {
      // Once it is connected, a broken pipe means only that a worker was killed.
      if (!isConnected) System.err.println("faro: Hadoop's client cannot take a connection: " + e);
    }
  }

  /** A path in /proc, once it is seen to lead where the request says. A dead process's id may have been reused. */
  private static String nextPath(Message request) throws IOException {
    String path = request.text();
    if (!Files.readSymbolicLink(Paths.get(path)).toString().equals(request.text())) {
      throw new NoSuchFileException(path);
    }
    return path;
  }

  private static ByteBuffer map(String path) throws IOException {
    try (FileChannel memory = FileChannel.open(Paths.get(path), StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      return memory.map(FileChannel.MapMode.READ_WRITE, 0, memory.size());
    }
  }

  private static void inBackground(String name, Runnable work) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    thread.start();
  }
}
