package dev.rowsift;

import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.util.List;

/**
 * The bytes of one file, from the host's own file system.
 *
 * <p>It is called only on a thread that is calling rowsift, and by several at once if readers on
 * several threads share it. rowsift never closes it: keep it open as long as its readers.
 */
public interface ByteSource {
  /** Returns the length of the file. It is asked once, when the file is opened. */
  long size() throws IOException;

  /**
   * Fills every request, in any order and from any thread, before it returns.
   *
   * <p>An exception reaches rowsift's caller as the cause of an {@link IOException}, and an {@link
   * Error} as itself. Throwing is also how a host cancels a read.
   *
   * @param requests ascending and disjoint, with near neighbours already merged
   */
  void read(List<ReadRequest> requests) throws IOException;

  /**
   * Returns a source that reads a channel. It may move the channel's position. The JDK's own {@code
   * FileChannel} is read with no copy.
   */
  static ByteSource of(SeekableByteChannel channel) {
    return new ChannelSource(channel);
  }
}
