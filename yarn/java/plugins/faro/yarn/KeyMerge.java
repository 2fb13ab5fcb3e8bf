package faro.yarn;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import org.apache.hadoop.io.RawComparator;

/**
 * A loser tree over a window of keys from each input. The children of node n are 2n and 2n + 1, and input i is leaf
 * i + the number of inputs. ExternalComparator::Merge, in C++, says how it is called.
 */
final class KeyMerge {
  /** After this many wins in a row, an input's keys are compared only with the runner-up. */
  private static final int STREAK = 4;

  private static final int NONE = -1;

  private final RawComparator<?> comparator;
  /** An empty window means that its input has ended. */
  private final KeyBatch[] windows;

  private final int[] positions;
  private final int[] losers;
  private int unfilled;
  private int winner;
  private int wins;
  private int runnerUp = NONE;

  KeyMerge(RawComparator<?> comparator, int inputs) {
    this.comparator = comparator;
    windows = new KeyBatch[inputs];
    for (int i = 0; i < inputs; i++) windows[i] = new KeyBatch();
    positions = new int[inputs];
    losers = new int[inputs];
    unfilled = inputs;
  }

  /** Writes the input of each next key to `picks`, and returns how many it wrote. */
  int refill(int input, ByteBuffer keys, ByteBuffer ends, IntBuffer picks) {
    windows[input].load(keys, ends);
    positions[input] = 0;
    if (unfilled == 0) {
      findWinner();
    } else if (--unfilled == 0) {
      winner = play(1);
    } else {
      return 0;
    }
    while (!hasEnded(winner)) {
      picks.put(winner);
      if (++positions[winner] == windows[winner].count()) break;
      findWinner();
    }
    return picks.position();
  }

  private boolean hasEnded(int input) {
    return windows[input].count() == 0;
  }

  private boolean beats(int input, int other) {
    if (hasEnded(input) || hasEnded(other)) return !hasEnded(input);
    return windows[input].compare(comparator, positions[input], windows[other], positions[other]) < 0;
  }

  /** Plays all the matches below a node, and returns their winner. */
  private int play(int node) {
    if (node >= losers.length) return node - losers.length;
    int left = play(2 * node);
    int right = play(2 * node + 1);
    boolean rightWins = beats(right, left);
    losers[node] = rightWins ? left : right;
    return rightWins ? right : left;
  }

  /** Call when the winner has moved on to its next key. */
  private void findWinner() {
    if (runnerUp != NONE && !beats(runnerUp, winner)) return;
    runnerUp = NONE;
    int before = winner;
    int parent = (before + losers.length) / 2;
    int best = before;
    for (int node = parent; node > 0; node /= 2) {
      int loser = losers[node];
      if (beats(loser, best)) {
        losers[node] = best;
        best = loser;
      }
    }
    winner = best;
    wins = best == before ? wins + 1 : 0;
    if (wins < STREAK) return;
    runnerUp = losers[parent];
    for (int node = parent / 2; node > 0; node /= 2) {
      if (beats(losers[node], runnerUp)) runnerUp = losers[node];
    }
  }
}
