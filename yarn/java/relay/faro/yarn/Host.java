package faro.yarn;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.util.StringUtils;

/** Answers the calls that faro's C++ code makes to Hadoop, by verb. yarn/relay/host.hpp lists the verbs. */
final class Host {
  /** The version of the calls. A binary refuses a jar with another version, so raise it when a call changes. */
  static final long VERSION = 5;

  interface Handler {
    void handle(Message call, Message answer) throws Exception;
  }

  private final Map<String, Handler> handlers = new HashMap<>();

  Host() {
    on("version", (call, answer) -> answer.add(VERSION));
  }

  void on(String verb, Handler handler) {
    handlers.put(verb, handler);
  }

  /** Answers one call from another process. False if that process has closed its end. */
  boolean serve(DataInputStream in, DataOutputStream out) throws IOException {
    Message call;
    try {
      call = Message.read(in);
    } catch (EOFException e) {
      return false;
    }
    answer(call).write(out);
    return true;
  }

  /** Answers one call through JNI, on any thread. */
  byte[] call(byte[] encoded) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    serve(new DataInputStream(new ByteArrayInputStream(encoded)), new DataOutputStream(out));
    return out.toByteArray();
  }

  private Message answer(Message call) {
    try {
      Message answer = new Message().add("ok");
      handlers.get(call.text()).handle(call, answer);
      return answer;
    } catch (Refusal e) {
      return new Message().add("refused", e.getMessage());
    } catch (IOException e) {
      return new Message().add("failed", e);
    } catch (Throwable e) {
      return new Message().add("failed", StringUtils.stringifyException(e));
    }
  }
}
