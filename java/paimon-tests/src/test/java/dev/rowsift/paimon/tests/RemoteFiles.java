package dev.rowsift.paimon.tests;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.paimon.fs.SeekableInputStream;
import org.apache.paimon.fs.VectoredReadable;
import org.apache.paimon.fs.local.LocalFileIO;

/**
 * Local files behind streams that can only seek and read, as those of HDFS and S3 can.
 *
 * <p>A request is a read that does not go on from where the last one ended.
 */
@SuppressWarnings("serial")
public class RemoteFiles extends LocalFileIO {
  public final AtomicInteger requests = new AtomicInteger();
  public final AtomicInteger reads = new AtomicInteger();
  public final AtomicInteger openStreams = new AtomicInteger();
  public final Set<Thread> callers = Collections.synchronizedSet(new HashSet<>());

  /** The offsets of the bytes that were read. */
  public final BitSet touched = new BitSet();

  public int longestRead = Integer.MAX_VALUE;
  public boolean vectored;

  /** The read with this number, counted from 0, throws {@link #failure}. */
  public int failingRead = -1;

  /** Whether every later read fails too. */
  public boolean keepsFailing;

  public Throwable failure;

  @Override
  public SeekableInputStream newInputStream(org.apache.paimon.fs.Path path) throws IOException {
    byte[] bytes = contents(path);
    openStreams.incrementAndGet();
    return vectored ? new Vectored(bytes) : new Sequential(bytes);
  }

  protected byte[] contents(org.apache.paimon.fs.Path path) throws IOException {
    return Files.readAllBytes(Paths.get(path.toUri().getPath()));
  }

  private class Sequential extends SeekableInputStream {
    private final byte[] bytes;
    private long position;
    private long lastEnd = -1;
    private boolean closed;

    Sequential(byte[] bytes) {
      this.bytes = bytes;
    }

    @Override
    public void seek(long to) {
      position = to;
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] into, int at, int length) throws IOException {
      int count = pread(position, into, at, length);
      position += Math.max(0, count);
      return count;
    }

    public synchronized int pread(long from, byte[] into, int at, int length) throws IOException {
      if (closed) {
        throw new IOException("the stream is closed");
      }
      int number = reads.getAndIncrement();
      if (number == failingRead || keepsFailing && number > failingRead) {
        if (failure instanceof Error) {
          throw (Error) failure;
        }
        if (failure instanceof IOException) {
          throw (IOException) failure;
        }
        throw (RuntimeException) failure;
      }
      if (from >= bytes.length) {
        return -1;
      }
      int count = (int) Math.min(Math.min(length, longestRead), bytes.length - from);
      System.arraycopy(bytes, (int) from, into, at, count);
      callers.add(Thread.currentThread());
      touched.set((int) from, (int) from + count);
      requests.addAndGet(from == lastEnd ? 0 : 1);
      lastEnd = from + count;
      return count;
    }

    @Override
    public synchronized void close() {
      openStreams.addAndGet(closed ? 0 : -1);
      closed = true;
    }
  }

  private final class Vectored extends Sequential implements VectoredReadable {
    Vectored(byte[] bytes) {
      super(bytes);
    }
  }
}
