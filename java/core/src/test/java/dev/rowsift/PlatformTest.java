package dev.rowsift;

import static java.util.Collections.singleton;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlatformTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({
    "Linux, amd64, /usr/lib/libc.so.6, linux-x86_64",
    "Linux, aarch64, /lib/ld-musl-aarch64.so.1, linux-aarch64-musl",
    "Mac OS X, arm64, '', macos-aarch64",
    "Windows Server 2022, amd64, '', windows-x86_64",
    "FreeBSD, riscv64, '', freebsd-riscv64"
  })
  void theLibraryIsChosenBySystemArchitectureAndLibc(
      String os, String architecture, String mapped, String expected) throws IOException {
    Path maps = Files.write(directory.resolve("maps"), singleton("7f00-7f10 r-xp " + mapped));
    assertEquals(expected, Platform.name(os, architecture, maps));
  }

  @Test
  void withoutAListOfMappingsLinuxMeansGlibc() {
    assertEquals("linux-x86_64", Platform.name("Linux", "amd64", directory.resolve("absent")));
  }

  @Test
  void onlyOldCopiesOfOurOwnAreSwept() throws IOException {
    String library = System.mapLibraryName("rowsift");
    String[] kept = {"other-1-" + library, "rowsift-2-" + library, "rowsift-notes"};
    for (String old : Arrays.asList(kept[0], kept[2], "rowsift-1-" + library)) {
      Files.setLastModifiedTime(
          Files.createFile(directory.resolve(old)), FileTime.fromMillis(1000));
    }
    Files.createFile(directory.resolve(kept[1]));
    LibraryFiles.deleteOldCopies(directory.toFile());
    assertArrayEquals(kept, Arrays.stream(directory.toFile().list()).sorted().toArray());
  }
}
