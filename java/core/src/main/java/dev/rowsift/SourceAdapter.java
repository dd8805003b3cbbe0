package dev.rowsift;

import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collections;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;

/** What the library calls to read a {@link ByteSource}. It lends native buffers for one call. */
final class SourceAdapter {
  /** The lock over the buffers of one call, and whether they may still be written. */
  static final class Loan {
    boolean ended;
  }

  private final ByteSource source;

  /** The array that streams are read through, while no request is using it. */
  final AtomicReference<byte[]> spareChunk = new AtomicReference<>();

  SourceAdapter(ByteSource source) {
    this.source = Objects.requireNonNull(source, "source");
  }

  long size() throws IOException {
    return Arguments.notNegative(source.size(), "the size of the source");
  }

  /** Called by the library with a file offset, a length and an address for each range. */
  void read(long[] ranges) throws IOException {
    Loan loan = new Loan();
    ReadRequest[] requests = new ReadRequest[ranges.length / 3];
    for (int i = 0; i < requests.length; i++) {
      requests[i] =
          new ReadRequest(this, loan, ranges[3 * i], (int) ranges[3 * i + 1], ranges[3 * i + 2]);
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

  /** Called by the library to put what {@link #read} threw into words. */
  byte[] describe(Throwable failure) {
    return failure.toString().getBytes(StandardCharsets.UTF_8);
  }
}
