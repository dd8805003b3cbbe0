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
   * Returns whether a request is as cheap as one to a local disk. It is asked once, when the file
   * is opened. The default is that a request may cross a network, so much is fetched in few calls.
   *
   * <p>A local source is read as a path is: a little at a time, with no unwanted bytes between
   * pages, so that each is decoded while it is still in the processor's cache.
   */
  default boolean isLocal() {
    return false;
  }

  /**
   * Returns a source that reads a channel. It may move the channel's position. The JDK's own {@code
   * FileChannel} is read with no copy, and is the only channel that counts as local.
   *
   * <p>A thread that is already interrupted fails without touching a channel that would close
   * itself. An interrupt that arrives during a read of such a channel does close it, for every
   * reader.
   */
  static ByteSource of(SeekableByteChannel channel) {
    return new ChannelSource(channel);
  }
}
