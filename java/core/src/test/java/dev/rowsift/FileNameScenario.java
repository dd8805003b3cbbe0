package dev.rowsift;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;

/** Opens files whose names the locale may be unable to spell, in the given directory. */
final class FileNameScenario {
  private FileNameScenario() {}

  public static void main(String[] arguments) throws IOException {
    // UTF-8, Latin-1, and no encoding at all beside characters that a URI gives a meaning to.
    for (String name : new String[] {"gr%C3%B6%C3%9Fe", "gr%F6%DFe", "%FF%2541%20+%3F%23;"}) {
      Path path = Paths.get(URI.create(Paths.get(arguments[0]).toUri() + name));
      Files.copy(Inputs.file("ten-rows.parquet"), path);
      try (ParquetFile file = ParquetFile.open(path)) {
        assertEquals(10, file.rows());
      } finally {
        Files.delete(path);
      }
    }
    System.out.println("opened");
  }
}
