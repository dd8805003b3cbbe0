package dev.rowsift;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;

/** Finds the files that other programs wrote. */
final class Inputs {
  /** The rows of {@link #rows}. */
  static final int ROWS = 100_000;

  private Inputs() {}

  /** One of the files that src/test/python/write_files.py describes. */
  static Path file(String name) {
    Path path = Paths.get(System.getProperty("rowsift.test.files"), name);
    assertTrue(Files.exists(path), path + " is missing: run `make java-test-files`");
    return path;
  }

  static Path rows() {
    return file("rows.parquet");
  }

  /** Skips the test if there is no corpus. */
  static Path corpus() {
    String corpus = System.getenv("ROWSIFT_CORPUS");
    if (corpus == null) {
      System.err.println("SKIPPED: a test of the corpus, since ROWSIFT_CORPUS is not set");
    }
    assumeTrue(corpus != null, "ROWSIFT_CORPUS is not set");
    return Paths.get(corpus);
  }
}
