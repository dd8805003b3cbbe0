package dev.rowsift;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.InterruptibleChannel;
import java.nio.channels.SeekableByteChannel;
import java.util.List;

/** A channel as a source. */
final class ChannelSource implements ByteSource {
  private final SeekableByteChannel channel;

  /** Any other channel might keep the buffer that it is given, so it never sees native memory. */
  private final boolean jdkFileChannel;

  ChannelSource(SeekableByteChannel channel) {
    this.channel = channel;
    Class<?> type = channel.getClass();
    jdkFileChannel =
        type.getName().equals("sun.nio.ch.FileChannelImpl") && type.getClassLoader() == null;
  }

  @Override
  public long size() throws IOException {
    checkNotInterrupted();
    return channel.size();
  }

  @Override
  public boolean isLocal() {
    return jdkFileChannel;
  }

  @Override
  public void read(List<ReadRequest> requests) throws IOException {
    for (ReadRequest request : requests) {
      checkNotInterrupted();
      if (jdkFileChannel) {
        request.readInPlace((FileChannel) channel);
      } else {
        seekAndRead(request);
      }
    }
  }

  /** The channel would close itself, under every other reader too. */
  private void checkNotInterrupted() throws InterruptedIOException {
    if (channel instanceof InterruptibleChannel && Thread.currentThread().isInterrupted()) {
      throw new InterruptedIOException("the thread is interrupted");
    }
  }

  private void seekAndRead(ReadRequest request) throws IOException {
    // Every source over this channel shares its one position.
    synchronized (channel) {
      channel.position(request.offset() + request.length() - request.remaining());
      request.readFrom(Channels.newInputStream(channel));
    }
  }
}
