package dev.rowsift;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.zip.CRC32;

/**
 * Loads the library from a file, or from a copy that is deleted as soon as it is loaded.
 *
 * <p>A JVM lets only one class loader at a time have a given name, and the library is never
 * unmapped. But glibc answers a name that it has loaded before with that same mapping. So a copy is
 * loaded under the first free name of a series that its contents fix, and thereby takes over the
 * mapping of a class loader that has been collected.
 */
final class LibraryFiles {
  private static final String PREFIX = "rowsift-";

  private LibraryFiles() {}

  /** Returns false if another class loader has the library of that name. */
  static boolean loadUnlessTaken(Path path) {
    try {
      Native.loadRowsiftLibrary(path.toString());
      return true;
    } catch (UnsatisfiedLinkError e) {
      if (String.valueOf(e.getMessage()).contains("another classloader")) {
        return false;
      }
      throw e;
    } catch (RuntimeException e) {
      // Java 8 has no IllegalCallerException to catch.
      if (!e.getClass().getSimpleName().equals("IllegalCallerException")) {
        throw e;
      }
      throw new IllegalStateException(
          e.getMessage()
              + "; start the JVM with --enable-native-access= and the name of rowsift's module, or"
              + " ALL-UNNAMED if its jar is on the class path",
          e);
    }
  }

  static void loadCopy(InputStream library, Path directory) throws IOException {
    if (!Files.isDirectory(directory)) {
      Files.createDirectories(directory);
    }
    // Only its owner can write to a temporary file, so nobody can swap the code before it loads.
    Path copy = Files.createTempFile(directory, PREFIX, suffix());
    try {
      String contents = write(library, copy);
      if (!loadUnderFreeName(copy, PREFIX + contents) && !loadUnlessTaken(copy)) {
        throw new FileAlreadyExistsException(copy.toString(), null, "another class loader has it");
      }
    } finally {
      delete(copy);
    }
  }

  /** Returns what tells these contents from those of another build. */
  private static String write(InputStream library, Path copy) throws IOException {
    CRC32 checksum = new CRC32();
    long size = 0;
    try (OutputStream out = new FileOutputStream(copy.toFile())) {
      byte[] chunk = new byte[64 * 1024];
      for (int length = library.read(chunk); length >= 0; length = library.read(chunk)) {
        out.write(chunk, 0, length);
        checksum.update(chunk, 0, length);
        size += length;
      }
    }
    return size + "-" + Long.toHexString(checksum.getValue());
  }

  /** Returns false if {@code copy} can be given no second name. */
  private static boolean loadUnderFreeName(Path copy, String series) {
    for (int number = 0; ; number++) {
      Path name = copy.resolveSibling(series + "-" + number + suffix());
      try {
        // This never replaces or follows what is there, so a name that others can guess is safe.
        Files.createLink(name, copy);
      } catch (FileAlreadyExistsException taken) {
        continue;
      } catch (IOException | UnsupportedOperationException | SecurityException noLinks) {
        return false;
      }
      try {
        if (loadUnlessTaken(name)) {
          return true;
        }
      } finally {
        delete(name);
      }
    }
  }

  private static void delete(Path copy) {
    if (!copy.toFile().delete()) {
      deleteOldCopies(copy.getParent().toFile());
    }
  }

  /**
   * Windows cannot delete a loaded library, so each JVM there deletes those of JVMs that have
   * ended. A recent copy may be one that another JVM is about to load.
   */
  static void deleteOldCopies(File directory) {
    long recent = System.currentTimeMillis() - TimeUnit.MINUTES.toMillis(5);
    File[] files = directory.listFiles();
    for (File file : files == null ? new File[0] : files) {
      String name = file.getName();
      if (name.startsWith(PREFIX) && name.endsWith(suffix()) && file.lastModified() < recent) {
        file.delete();
      }
    }
  }

  private static String suffix() {
    return "-" + System.mapLibraryName("rowsift");
  }
}
