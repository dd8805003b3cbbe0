package dev.rowsift;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/**
 * A range of a file that a {@link ByteSource} is asked for, and the place where its bytes go.
 *
 * <p>Bytes are appended, in as many pieces as suit the source, and copied straight to where they
 * are decoded. Once {@link ByteSource#read} has returned, appending throws {@link
 * IllegalStateException}.
 */
public final class ReadRequest {
  /** Small enough to stay in the processor's cache, and out of G1's humongous regions. */
  private static final int CHUNK = 256 * 1024;

  private final SourceAdapter adapter;
  private final SourceAdapter.Loan loan;
  private final long offset;
  private final int length;
  private final long address;
  private volatile int filled;

  ReadRequest(
      SourceAdapter adapter, SourceAdapter.Loan loan, long offset, int length, long address) {
    this.adapter = adapter;
    this.loan = loan;
    this.offset = offset;
    this.length = length;
    this.address = address;
  }

  /** Returns where the range starts in the file. */
  public long offset() {
    return offset;
  }

  /** Returns the number of bytes in the range. */
  public int length() {
    return length;
  }

  /** Returns the number of bytes still to be appended. */
  public int remaining() {
    return length - filled;
  }

  /**
   * Appends {@code bytes[from, from + count)}.
   *
   * @throws IllegalArgumentException if that is more than {@link #remaining}
   */
  public void put(byte[] bytes, int from, int count) {
    Arguments.checkSlice(bytes.length, from, count);
    synchronized (loan) {
      checkLent();
      if (count > remaining()) {
        throw new IllegalArgumentException(
            count + " bytes were given, but " + remaining() + " remain of " + this);
      }
      Native.requestPut(address + filled, bytes, from, count);
      filled += count;
    }
  }

  /** Appends the remaining bytes of a buffer, which is not moved. */
  public void put(ByteBuffer bytes) {
    ByteBuffer heap = Arguments.onHeap(bytes);
    put(heap.array(), heap.arrayOffset() + heap.position(), heap.remaining());
  }

  /**
   * Appends exactly the {@link #remaining} bytes from a stream that already stands at the first.
   *
   * @throws EOFException if the stream ends first
   */
  public void readFrom(InputStream stream) throws IOException {
    int wanted = Math.min(remaining(), CHUNK);
    byte[] chunk = adapter.spareChunk.getAndSet(null);
    if (chunk == null || chunk.length < wanted) {
      chunk = new byte[wanted];
    }
    while (remaining() > 0) {
      int count = stream.read(chunk, 0, Math.min(remaining(), chunk.length));
      if (count < 0) {
        throw endOfFile();
      }
      put(chunk, 0, count);
    }
    adapter.spareChunk.set(chunk);
  }

  /** Reads straight into native memory, from a channel that is known not to keep the buffer. */
  void readInPlace(FileChannel channel) throws IOException {
    synchronized (loan) {
      checkLent();
      ByteBuffer view = Native.requestView(address + filled, remaining());
      while (view.hasRemaining()) {
        int count = channel.read(view, offset + filled);
        if (count < 0) {
          throw endOfFile();
        }
        filled += count;
      }
    }
  }

  private void checkLent() {
    if (loan.ended) {
      throw new IllegalStateException("the read that asked for " + this + " has returned");
    }
  }

  private EOFException endOfFile() {
    return new EOFException("the file ends " + remaining() + " bytes short of " + this);
  }

  @Override
  public String toString() {
    return "bytes [" + offset + ", " + (offset + length) + ")";
  }
}
