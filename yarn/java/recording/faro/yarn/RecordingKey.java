package faro.yarn;

import java.io.IOException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** The file of faro.record.key.file, which holds the key of an encrypted job's recording. */
final class RecordingKey {
  private static final String FILE = "faro.record.key.file";

  private final PrivateFiles file;
  private final int neededSize;

  /** Changes nothing. Throws a Refusal unless the file is fit to hold the key. `output` may be null. */
  RecordingKey(JobConf job, PrivateFiles recording, PrivateFiles output) throws IOException {
    if (job.getTrimmed(FILE, "").isEmpty()) {
      throw new Refusal(
          Recording.FOLDER + ": the job is encrypted, and a recording holds no key. Name a private file outside "
              + "that folder for the key, with -D " + FILE + "=FILE.");
    }
    file = new PrivateFiles(job, job.get(FILE));
    neededSize = job.getInt(MRJobConfig.MR_ENCRYPTED_INTERMEDIATE_DATA_KEY_SIZE_BITS, 128) / 8;
    if (file.isWithin(recording)) {
      throw refusal("is in " + Recording.FOLDER + ", where it would travel with the data. Name a file outside it.");
    }
    if (output != null && file.isWithin(output)) throw refusal("is in the job's output. Name a file outside it.");
    read();
  }

  /**
   * The key in the file. One that is missing or empty first gets the job's own spill key: every map has that
   * same key, so it does not matter which of them writes it.
   */
  byte[] readOrStore(byte[] spillKey) throws IOException {
    byte[] key = read();
    if (key.length > 0) return key;
    FileStatus found = file.status(file.path);
    file.put(file.path, spillKey, found != null && found.getLen() == 0);
    key = read();
    return key.length > 0 ? key : spillKey;
  }

  private byte[] read() throws IOException {
    FileStatus found = file.status(file.path);
    if (found == null) return new byte[0];
    if (!found.isFile()) throw refusal("is not a file");
    if ((found.getPermission().toShort() & 077) != 0) throw refusal("is not private. It must have the mode 600.");
    long size = found.getLen();
    if (size != 0 && (size < neededSize || size != 16 && size != 24 && size != 32)) {
      throw refusal("has " + size + " bytes, and the job needs a key of " + neededSize + " raw bytes. Name a new file.");
    }
    return file.read(file.path);
  }

  private Refusal refusal(String cause) {
    return new Refusal(FILE + ": " + file.path + " " + cause);
  }
}
