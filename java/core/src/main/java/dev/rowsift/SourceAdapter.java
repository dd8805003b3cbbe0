package dev.rowsift;

import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collections;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;

/**
 * What the library calls to read a {@link ByteSource}. It lends native buffers for one call.
 *
 * <p>Each reader has its own, which keeps what the source threw. The library holds neither
 * strongly, so nothing that they refer to can keep an abandoned reader alive.
 */
final class SourceAdapter {
  /** The lock over the buffers of one call, and whether they may still be written. */
  static final class Loan {
    boolean ended;
  }

  /** The library copies the words several times, and the caller gets the whole as a cause. */
  private static final int LONGEST_TEXT = 16 * 1024;

  private final ByteSource source;

  /** The array that streams are read through, while no request is using it. */
  final AtomicReference<byte[]> spareChunk = new AtomicReference<>();

  /** What the source last threw, or null. */
  volatile Throwable failure;

  /**
   * Whether an Arrow stream reads through it, whose consumer can be told of a failure in words
   * only.
   */
  volatile boolean exported;

  SourceAdapter(ByteSource source) {
    this.source = Objects.requireNonNull(source, "source");
  }

  /** Called by the library for the argument of {@link #readForRowsift}. */
  static long[] newLongs(int length) {
    return new long[length];
  }

  /**
   * Called by the library with a file offset, a length and an address for each range. Returns null,
   * or the failure in words. An {@link Error} passes through the library to its caller: as an
   * {@link IOException}, running out of memory could pass for a bad file and be ignored.
   */
  byte[] readForRowsift(long[] ranges) {
    try {
      read(ranges);
      return null;
    } catch (Throwable thrown) {
      if (thrown instanceof Error && !exported) {
        throw (Error) thrown;
      }
      failure = thrown;
      return describe(thrown).getBytes(StandardCharsets.UTF_8);
    }
  }

  private static String describe(Throwable thrown) {
    try {
      String text = thrown.toString();
      return text.substring(0, Math.min(text.length(), LONGEST_TEXT));
    } catch (Exception mute) {
      return thrown.getClass().getName();
    }
  }

  private void read(long[] ranges) throws IOException {
    Loan loan = new Loan();
    ReadRequest[] requests = new ReadRequest[ranges.length / 3];
    for (int i = 0; i < requests.length; i++) {
      int length = Math.toIntExact(ranges[3 * i + 1]);
      requests[i] = new ReadRequest(this, loan, ranges[3 * i], length, ranges[3 * i + 2]);
    }
    try {
      source.read(Collections.unmodifiableList(Arrays.asList(requests)));
    } finally {
      // No method is called here, so not even a stack overflow can leave the loan open.
      synchronized (loan) {
        loan.ended = true;
      }
    }
    for (ReadRequest request : requests) {
      if (request.remaining() > 0) {
        throw new EOFException(
            "the source left " + request.remaining() + " bytes unfilled of " + request);
      }
    }
  }
}
