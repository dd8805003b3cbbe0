package dev.rowsift;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A file in memory as a host's source, with a hook that sees each read first. */
final class ArraySource implements ByteSource {
  /** Runs before the requests are filled. */
  interface Hook {
    void beforeRead(List<ReadRequest> requests) throws IOException;
  }

  volatile Hook hook = requests -> {};
  volatile Runnable afterRead = () -> {};
  volatile boolean local;

  private final byte[] bytes;

  ArraySource(byte[] bytes) {
    this.bytes = bytes;
  }

  ArraySource(Path path) throws IOException {
    this(Files.readAllBytes(path));
  }

  void failWith(IOException failure) {
    hook =
        requests -> {
          throw failure;
        };
  }

  @Override
  public long size() {
    return bytes.length;
  }

  @Override
  public boolean isLocal() {
    return local;
  }

  @Override
  public void read(List<ReadRequest> requests) throws IOException {
    hook.beforeRead(requests);
    for (ReadRequest request : requests) {
      request.put(bytes, (int) request.offset(), request.length());
    }
    afterRead.run();
  }
}
