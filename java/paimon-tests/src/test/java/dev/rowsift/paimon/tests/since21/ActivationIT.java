package dev.rowsift.paimon.tests.since21;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.rowsift.paimon.PaimonSelections;
import dev.rowsift.paimon.RowsiftPaimon;
import dev.rowsift.paimon.fixtures.Jvm;
import dev.rowsift.paimon.tests.DataFile;
import dev.rowsift.paimon.tests.FileRead;
import dev.rowsift.paimon.tests.RandomSelections;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Collections;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.apache.paimon.utils.RoaringBitmap32;
import org.apache.paimon.utils.RoaringNavigableMap64;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whether the jar takes over, and what a user can see of that. Each case has a JVM of its own. */
class ActivationIT {
  private static final String NO_LIBRARY = "-Drowsift.library.path=absent.so";

  @TempDir Path directory;

  /** Reads a file twice, checks the rows and both loops, and prints the counters. */
  public static void main(String[] arguments) throws IOException {
    DataFile file = DataFile.wide(Paths.get(arguments[0]), 300);
    RoaringBitmap32 thirds = RandomSelections.every(3, 300);
    FileRead.assertRows(file.written(file.type, thirds), file.read().select(thirds).rows());
    FileRead.assertRows(
        file.written(file.type, thirds),
        FileRead.drain(PaimonSelections.select(file.read().open(), thirds), file.type, b -> b));
    RoaringNavigableMap64 ids = thirds.toNavigable64();
    assertEquals(ids.toRangeList(), PaimonSelections.toRangeList(ids));
    System.out.println(RowsiftPaimon.nativeReads() + " native, " + RowsiftPaimon.fallbacks());
  }

  @Test
  void firstOnTheClassPathIsActiveAndSaysSoOnce() throws Exception {
    Jvm jvm = jvm().flags("-Xcheck:jni");
    List<String> log = read(jvm, "2 native, {}");
    assertEquals(1, count(log, "rowsift is active"), log.toString());
    assertEquals(0, count(log, "WARNING in native method"), log.toString());
    assertEquals(1, count(jvm.run(0, RowsiftPaimon.class), "rowsift is active"));
  }

  @Test
  void afterPaimonIsInactiveAndTheCheckSaysWhy() throws Exception {
    Jvm jvm = jvm().without(jar()).last(jar());
    read(jvm, "0 native, {}");
    assertInactive(jvm, jar().getFileName() + " before it");
  }

  @Test
  void propertyTurnsItOff() throws Exception {
    Jvm jvm = jvm().flags("-Drowsift.mode=off");
    read(jvm, "0 native, {}");
    assertInactive(jvm, "rowsift.mode is off");
  }

  @Test
  void withoutTheLibraryPaimonReadsAndTheReasonIsLoggedOnce() throws Exception {
    Jvm jvm = jvm().flags(NO_LIBRARY);
    assertEquals(1, count(read(jvm, "0 native, {NATIVE_LIBRARY=2}"), "rowsift leaves"));
    assertInactive(jvm, "absent.so");
  }

  @Test
  void eachHandoverIsLoggedWithItsFile() throws Exception {
    List<String> log = read(jvm().flags("-Drowsift.memory-limit=1kb"), "0 native, {LIMIT=2}");
    assertEquals(2, count(log, "wide.parquet over to Paimon's reader (LIMIT)"), log.toString());
  }

  @Test
  void unknownReleaseOfPaimonReadsAlone() throws Exception {
    Path classes = directory.resolve("classes");
    Path maven = classes.resolve("META-INF/maven/org.apache.paimon/paimon-format");
    Files.write(
        Files.createDirectories(maven).resolve("pom.properties"),
        Collections.singletonList("version=3.0.0"));
    Jvm jvm = jvm().first(classes);
    read(jvm, "0 native, {PAIMON_VERSION=2}");
    assertInactive(jvm, "Paimon 3.0.0");
  }

  @Test
  void distributedJarSortsFirstAndHoldsOnlyOurJava8Classes() throws Exception {
    Path distributed = jar().resolveSibling("0-" + jar().getFileName());
    read(jvm().without(jar()).first(distributed), "2 native, {}");
    try (JarFile jar = new JarFile(distributed.toFile())) {
      for (JarEntry entry : Collections.list(jar.entries())) {
        if (entry.getName().endsWith(".class")) {
          assertTrue(entry.getName().startsWith("dev/rowsift/paimon/"), entry.getName());
          long magicAndVersion = new DataInputStream(jar.getInputStream(entry)).readLong();
          assertEquals(0xcafebabe_0000_0034L, magicAndVersion, entry.getName());
        }
      }
    }
  }

  private static Jvm jvm() {
    return new Jvm()
        .flags(
            Jvm.QUICK_START, "-Drowsift.mode=on", "-Dorg.slf4j.simpleLogger.log.dev.rowsift=info");
  }

  private static Path jar() throws Exception {
    return Jvm.home(RowsiftPaimon.class);
  }

  private List<String> read(Jvm jvm, String counters) throws Exception {
    List<String> lines = jvm.run(0, ActivationIT.class, directory.toString());
    assertTrue(lines.contains(counters), lines.toString());
    return lines;
  }

  private static void assertInactive(Jvm jvm, String why) throws Exception {
    List<String> lines = jvm.run(1, RowsiftPaimon.class);
    String last = lines.get(lines.size() - 1);
    assertTrue(last.startsWith("rowsift is not active") && last.contains(why), last);
  }

  private static long count(List<String> lines, String text) {
    return lines.stream().filter(line -> line.contains(text)).count();
  }
}
