package dev.rowsift.examples;

import dev.rowsift.ByteSource;
import dev.rowsift.ReadRequest;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A source over a file system that can only open a stream, seek and read. */
final class StreamSource implements ByteSource {
  private final Path path;

  StreamSource(Path path) {
    this.path = path;
  }

  @Override
  public long size() throws IOException {
    return Files.size(path);
  }

  @Override
  public void read(List<ReadRequest> requests) throws IOException {
    try (FileInputStream stream = new FileInputStream(path.toFile())) {
      for (ReadRequest request : requests) {
        stream.getChannel().position(request.offset());
        request.readFrom(stream);
      }
    }
  }
}
