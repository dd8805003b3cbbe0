package dev.rowsift;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.concurrent.TimeUnit;

/**
 * Loads the native library on first use, and remembers why that failed.
 *
 * <p>A JVM lets only one class loader have a given file, so each extracts a copy under a name of
 * its own, and deletes it as soon as it is loaded.
 */
final class NativeLibrary {
  private static final String PATH_PROPERTY = "rowsift.library.path";
  private static final String DIRECTORY_PROPERTY = "rowsift.tmpdir";
  private static final String COPY_PREFIX = "rowsift-";
  private static final String FILE_NAME = System.mapLibraryName("rowsift");

  /** Null once the library is loaded. */
  static final UnsatisfiedLinkError FAILURE = tryLoad();

  private NativeLibrary() {}

  /** Call before any native that takes no handle. */
  static void require() {
    if (FAILURE != null) {
      throw failure(FAILURE.getMessage(), FAILURE.getCause());
    }
  }

  private static UnsatisfiedLinkError tryLoad() {
    try {
      String path = System.getProperty(PATH_PROPERTY, "");
      if (path.isEmpty()) {
        loadFromJar();
      } else {
        loadFromPath(Paths.get(path).toAbsolutePath());
      }
      return null;
    } catch (UnsatisfiedLinkError e) {
      return e;
    } catch (IOException | RuntimeException | LinkageError e) {
      return failure("rowsift cannot load its native library: " + e, e);
    }
  }

  private static void loadFromJar() throws IOException {
    // Relative to this class, so that it moves with the package when the jar is shaded.
    String resource = "native/" + Platform.current() + "/" + FILE_NAME;
    try (InputStream library = NativeLibrary.class.getResourceAsStream(resource)) {
      if (library == null) {
        throw failure(
            String.format(
                "this rowsift jar has no %s; build the library for this platform and set -D%s",
                resource, PATH_PROPERTY),
            null);
      }
      loadCopy(library);
    }
  }

  private static void loadFromPath(Path path) throws IOException {
    try {
      load(path);
    } catch (UnsatisfiedLinkError e) {
      if (!String.valueOf(e.getMessage()).contains("another classloader")) {
        throw failure(
            String.format(
                "rowsift cannot load %s, which -D%s names: %s",
                path, PATH_PROPERTY, e.getMessage()),
            e);
      }
      try (InputStream library = Files.newInputStream(path)) {
        loadCopy(library);
      }
    }
  }

  private static void loadCopy(InputStream library) {
    String name = System.getProperty(DIRECTORY_PROPERTY, "");
    Path directory =
        Paths.get(name.isEmpty() ? System.getProperty("java.io.tmpdir") : name).toAbsolutePath();
    Path copy = null;
    try {
      if (!Files.isDirectory(directory)) {
        Files.createDirectories(directory);
      }
      // Only its owner can write to a temporary file, so nobody can swap the code before it loads.
      copy = Files.createTempFile(directory, COPY_PREFIX, "-" + FILE_NAME);
      write(library, copy);
      load(copy);
    } catch (IOException | UnsatisfiedLinkError e) {
      throw failure(
          String.format(
              "rowsift cannot run its native library from %s: %s. If that directory is full,"
                  + " read-only or mounted noexec, set -D%s to another, or -D%s to an installed"
                  + " library",
              directory, e, DIRECTORY_PROPERTY, PATH_PROPERTY),
          e);
    } finally {
      if (copy != null && !copy.toFile().delete()) {
        deleteOldCopies(directory.toFile());
      }
    }
  }

  private static void write(InputStream library, Path copy) throws IOException {
    try (OutputStream out = Files.newOutputStream(copy)) {
      byte[] chunk = new byte[64 * 1024];
      for (int length = library.read(chunk); length >= 0; length = library.read(chunk)) {
        out.write(chunk, 0, length);
      }
    }
  }

  private static void load(Path path) {
    try {
      Native.loadRowsiftLibrary(path.toString());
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

  /**
   * Windows cannot delete a loaded library, so each JVM there deletes those of JVMs that have
   * ended. A recent copy may be one that another JVM is about to load.
   */
  static void deleteOldCopies(File directory) {
    long recent = System.currentTimeMillis() - TimeUnit.MINUTES.toMillis(5);
    File[] copies =
        directory.listFiles(
            (parent, name) -> name.startsWith(COPY_PREFIX) && name.endsWith("-" + FILE_NAME));
    for (File copy : copies == null ? new File[0] : copies) {
      if (copy.lastModified() < recent) {
        copy.delete();
      }
    }
  }

  private static UnsatisfiedLinkError failure(String message, Throwable cause) {
    UnsatisfiedLinkError error = new UnsatisfiedLinkError(message);
    error.initCause(cause);
    return error;
  }
}
