package faro.yarn;

import java.io.IOException;

/** Settings or paths that faro cannot work with. Trying again cannot help. */
final class Refusal extends IOException {
  private static final long serialVersionUID = 1;

  /** What is refused. A task that falls back names it in a counter. */
  enum Topic {
    CIPHER,
    CODEC,
    LIBRARY,
    LOCAL_MAPS,
    SETTING,
    TLS
  }

  final Topic topic;

  Refusal(String reason) {
    this(Topic.SETTING, reason);
  }

  Refusal(Topic topic, String reason) {
    super(reason);
    this.topic = topic;
  }
}
