import java.util.Random;

/** Seeded values, of which many are edge cases, and many are equal or share a prefix. */
class RandomValues {
  private static final double[] REALS = {
    0.0, -0.0, 1, -1, Double.MIN_VALUE, -Double.MIN_VALUE, Float.MIN_VALUE, Float.MAX_VALUE, -Float.MAX_VALUE,
    Double.MAX_VALUE, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.NaN
  };
  /** UTF-8 and UTF-16 order the last three differently. */
  private static final String[] CHARACTERS = {
    "\0", "\1", "\2", " ", "a", "A", "b", "\u007f", "\u00e9", "\ud7ff", "\ue000", "\uffff", "\ud83d\ude00"
  };

  private static final byte[] BYTES = {0, 1, 2, 0x7f, -0x80, -0x12, -2, -1};

  final Random random;

  RandomValues(int seed) {
    random = new Random(seed);
  }

  /** A signed number of so many bits. A third are at a power of two, where encodings change their size. */
  long integer(int bits) {
    long value =
        switch (random.nextInt(3)) {
          case 0 -> random.nextInt(5) - 2;
          case 1 -> ((random.nextBoolean() ? 1L : -1L) << random.nextInt(bits)) + random.nextInt(3) - 1;
          default -> random.nextLong() >> random.nextInt(64);
        };
    return value << (64 - bits) >> (64 - bits);
  }

  double real() {
    return random.nextBoolean() ? REALS[random.nextInt(REALS.length)] : integer(64) / 7.0;
  }

  /** Sizes from 254 on, and from 65,535 on, are stored in other ways. */
  private int size() {
    if (random.nextInt(1500) == 0) return 65_534 + random.nextInt(3);
    return random.nextInt(50) == 0 ? 253 + random.nextInt(4) : random.nextInt(5);
  }

  byte[] bytes() {
    return bytes(size());
  }

  byte[] bytes(int size) {
    byte[] bytes = new byte[size];
    for (int i = 0; i < size; i++) bytes[i] = i < size - 4 ? 1 : BYTES[random.nextInt(BYTES.length)];
    return bytes;
  }

  String string() {
    int size = size();
    StringBuilder text = new StringBuilder("a".repeat(Math.max(size - 4, 0)));
    for (int i = Math.min(size, 4); i > 0; i--) text.append(CHARACTERS[random.nextInt(CHARACTERS.length)]);
    return text.toString();
  }
}
