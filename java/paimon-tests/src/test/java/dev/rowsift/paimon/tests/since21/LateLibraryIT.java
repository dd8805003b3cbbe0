package dev.rowsift.paimon.tests.since21;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.rowsift.paimon.RowsiftPaimon;
import dev.rowsift.paimon.fixtures.Jvm;
import dev.rowsift.paimon.tests.DataFile;
import dev.rowsift.paimon.tests.FileRead;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A library that does not load for one file can still load for a later one. */
class LateLibraryIT {
  /** Reads while a file stands where the library is to be extracted, and again without it. */
  public static void main(String[] arguments) throws IOException {
    DataFile file = DataFile.wide(Paths.get(arguments[0]), 300);
    Path obstacle = Files.createFile(Paths.get(System.getProperty("rowsift.tmpdir")));
    FileRead.assertRows(file.written(file.type, null), file.read().rows());
    Files.delete(obstacle);
    FileRead.assertRows(file.written(file.type, null), file.read().rows());
    System.out.println(RowsiftPaimon.nativeReads() + " native, " + RowsiftPaimon.fallbacks());
  }

  @Test
  void laterFileIsReadNatively(@TempDir Path directory) throws Exception {
    String scratch = "-Drowsift.tmpdir=" + directory.resolve("scratch");
    List<String> lines =
        new Jvm()
            .flags(Jvm.QUICK_START, "-Drowsift.mode=on", scratch)
            .run(0, LateLibraryIT.class, directory.toString());
    assertTrue(lines.contains("1 native, {NATIVE_LIBRARY=1}"), lines.toString());
  }
}
