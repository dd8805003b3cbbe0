package dev.rowsift;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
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
    return channel.size();
  }

  @Override
  public void read(List<ReadRequest> requests) throws IOException {
    for (ReadRequest request : requests) {
      if (jdkFileChannel) {
        request.readInPlace((FileChannel) channel);
      } else {
        seekAndRead(request);
      }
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
