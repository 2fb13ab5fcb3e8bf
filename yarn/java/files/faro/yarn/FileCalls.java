package faro.yarn;

import java.io.Closeable;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import org.apache.hadoop.fs.ByteBufferReadable;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;

/**
 * Answers the calls of one connection, which has at most one file open. The file's bytes pass through memory that
 * the caller shares, and each read or write names one half of it.
 */
final class FileCalls implements Closeable {
  /** For streams that take only arrays. It stays in the processor's cache. */
  private final byte[] array = new byte[128 << 10];

  private final SiteFiles site;
  private final StagedOutput staged;
  private final ByteBuffer memory;
  private FSDataInputStream input;
  private boolean readsIntoBuffers;
  private OutputStream output;

  FileCalls(SiteFiles site, StagedOutput staged, ByteBuffer memory) {
    this.site = site;
    this.staged = staged;
    this.memory = memory;
  }

  void addTo(Host host) {
    InputListing listing = new InputListing(site);
    host.on("list", listing::list);
    host.on("changed", listing::findChanged);
    host.on("find", this::find);
    host.on("children", this::listChildren);
    host.on("is_on_hdfs", this::isOnHdfs);
    host.on("open", this::open);
    host.on("read", this::read);
    host.on("mkdir", (call, answer) -> staged.change(() -> createFolder(call)));
    host.on("create", (call, answer) -> staged.change(() -> create(call)));
    host.on("write", this::write);
    host.on("close", (call, answer) -> staged.change(this::finishFile));
    host.on("stage", this::stage);
    host.on("discard", (call, answer) -> staged.discard());
    host.on("publish", (call, answer) -> answer.add(staged.publish() ? 1 : 0));
    new FolderCalls(site::settings, host);
  }

  /** An unfinished output is left open: closing it would make an object store keep it. */
  @Override
  public void close() {
    IOUtils.closeStream(input);
    input = null;
    output = null;
  }

  private void find(Message call, Message answer) throws IOException {
    Path path = SiteFiles.pathOf(call.text());
    FileSystem files = site.of(path);
    answer.add(files.makeQualified(path));
    try {
      answer.add(kindOf(files.getFileStatus(path)));
    } catch (FileNotFoundException e) {
      answer.add("missing");
    } catch (IOException | IllegalArgumentException e) {
      throw new Refusal("cannot examine " + path + ": " + SiteFiles.reasonOf(e));
    }
  }

  private void listChildren(Message call, Message answer) throws IOException {
    Path path = SiteFiles.pathOf(call.text());
    for (FileStatus entry : site.of(path).listStatus(path)) answer.add(entry.getPath(), kindOf(entry));
  }

  private void isOnHdfs(Message call, Message answer) throws IOException {
    Path path = SiteFiles.pathOf(call.text());
    answer.add(StagedOutput.isHdfs(site.of(path).resolvePath(path)) ? 1 : 0);
  }

  private static String kindOf(FileStatus status) {
    return status.isDirectory() ? "folder" : "file";
  }

  /** Answers with the file's size, or -1 if it is missing. */
  private void open(Message call, Message answer) throws IOException {
    close();
    Path path = SiteFiles.pathOf(call.text());
    FileSystem files = site.of(path);
    try {
      input = files.open(path);
      readsIntoBuffers = input.getWrappedStream() instanceof ByteBufferReadable;
      long visible = visibleLength(input);
      answer.add(visible >= 0 ? visible : files.getFileStatus(path).getLen());
    } catch (FileNotFoundException e) {
      answer.add(-1);
    }
  }

  /**
   * The length that an HDFS stream can read, or -1 for another stream. For a file that is still being written it is
   * more than the NameNode's, which may end within a line. HDFS's classes may be absent, so none is named.
   */
  private static long visibleLength(InputStream stream) {
    try {
      Method length = stream.getClass().getMethod("getVisibleLength");
      return (Long) length.invoke(stream);
    } catch (ReflectiveOperationException e) {
      return -1;
    }
  }

  /** Takes an offset, a size and a half of the memory. A positioned read would ask for the block anew each time. */
  private void read(Message call, Message answer) throws IOException {
    long offset = call.number();
    ByteBuffer piece = piece(call);
    if (input.getPos() != offset) input.seek(offset);
    while (piece.hasRemaining()) {
      if (readInto(piece) < 0) throw new EOFException("the file has shrunk to " + input.getPos() + " bytes");
    }
  }

  private int readInto(ByteBuffer piece) throws IOException {
    if (readsIntoBuffers) {
      try {
        return input.read(piece);
      } catch (UnsupportedOperationException e) {
        readsIntoBuffers = false; // The stream only wraps another, which cannot.
      }
    }
    int got = input.read(array, 0, Math.min(array.length, piece.remaining()));
    if (got > 0) piece.put(array, 0, got);
    return got;
  }

  private void createFolder(Message call) throws IOException {
    Path path = SiteFiles.pathOf(call.text());
    if (!site.of(path).mkdirs(path)) throw new IOException("the file system gives no reason");
  }

  private void create(Message call) throws IOException {
    close();
    Path path = SiteFiles.pathOf(call.text());
    output = site.of(path).create(path, false);
  }

  /** Takes a size and a half of the memory. */
  private void write(Message call, Message answer) throws IOException {
    for (ByteBuffer piece = piece(call); piece.hasRemaining(); ) {
      int size = Math.min(array.length, piece.remaining());
      piece.get(array, 0, size);
      output.write(array, 0, size);
    }
  }

  private void finishFile() throws IOException {
    if (output != null) output.close();
    close();
  }

  private void stage(Message call, Message answer) throws IOException {
    Path path = SiteFiles.pathOf(call.text());
    answer.add(staged.stage(site.of(path), path));
  }

  private ByteBuffer piece(Message call) {
    int size = (int) call.number();
    int start = (int) call.number() * (memory.capacity() / 2);
    ByteBuffer piece = memory.duplicate();
    piece.position(start);
    piece.limit(start + size);
    return piece.slice();
  }
}
