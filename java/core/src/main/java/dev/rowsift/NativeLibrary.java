package dev.rowsift;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.nio.file.Paths;

/**
 * Loads the native library on first use, and again on later uses until that works.
 *
 * <p>It has no static initializer, for the reason that {@link FirstUse} gives. It reads and writes
 * through {@code java.io}, since an interrupt closes the streams of {@code Files} on Java 8.
 */
final class NativeLibrary {
  private static final String PATH_PROPERTY = "rowsift.library.path";
  private static final String DIRECTORY_PROPERTY = "rowsift.tmpdir";
  private static final long PAUSE_NANOS = 1_000_000_000;

  private static volatile boolean loaded;

  /**
   * Why the system last refused to run a copy, with the settings and the time of that try. Writing
   * a copy takes milliseconds, and a host may ask once for each file that it reads.
   */
  private static UnsatisfiedLinkError refusal;

  private static String refusedSettings;
  private static long refusedAt;

  private NativeLibrary() {}

  /** Call before any native that takes no handle. */
  static void require() {
    UnsatisfiedLinkError failure = tryLoad();
    if (failure != null) {
      throw failure(failure.getMessage(), failure.getCause());
    }
  }

  /** Returns null once the library is loaded. Running out of stack or heap is thrown. */
  static UnsatisfiedLinkError tryLoad() {
    return loaded ? null : tryLoadAlone();
  }

  private static synchronized UnsatisfiedLinkError tryLoadAlone() {
    if (loaded) {
      return null;
    }
    try {
      if (refusal != null
          && System.nanoTime() - refusedAt < PAUSE_NANOS
          && settings().equals(refusedSettings)) {
        return refusal;
      }
      FirstUse.checkRoom();
      FirstUse.initializeClasses();
      String path = System.getProperty(PATH_PROPERTY, "");
      if (path.isEmpty()) {
        loadFromJar();
      } else {
        loadFromPath(Paths.get(path).toAbsolutePath());
      }
      loaded = true;
      return null;
    } catch (UnsatisfiedLinkError e) {
      return e;
    } catch (IOException | ClassNotFoundException | RuntimeException | LinkageError e) {
      return failure("rowsift cannot load its native library: " + e, e);
    }
  }

  private static String settings() {
    return System.getProperty(PATH_PROPERTY) + '\0' + directory();
  }

  private static String directory() {
    String name = System.getProperty(DIRECTORY_PROPERTY, "");
    return name.isEmpty() ? System.getProperty("java.io.tmpdir") : name;
  }

  private static void loadFromJar() throws IOException {
    // Relative to this class, so that it moves with the package when the jar is shaded.
    String resource = "native/" + Platform.current() + "/" + System.mapLibraryName("rowsift");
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
      if (LibraryFiles.loadUnlessTaken(path)) {
        return;
      }
    } catch (UnsatisfiedLinkError e) {
      throw failure(
          String.format(
              "rowsift cannot load %s, which -D%s names: %s", path, PATH_PROPERTY, e.getMessage()),
          e);
    }
    try (InputStream library = new FileInputStream(path.toFile())) {
      loadCopy(library);
    }
  }

  private static void loadCopy(InputStream library) {
    Path directory = Paths.get(directory()).toAbsolutePath();
    try {
      LibraryFiles.loadCopy(library, directory);
    } catch (IOException e) {
      throw cannotRunFrom(directory, e);
    } catch (UnsatisfiedLinkError e) {
      refusal = cannotRunFrom(directory, e);
      refusedSettings = settings();
      refusedAt = System.nanoTime();
      throw refusal;
    }
  }

  private static UnsatisfiedLinkError cannotRunFrom(Path directory, Throwable cause) {
    return failure(
        String.format(
            "rowsift cannot run its native library from %s: %s. If that directory is full,"
                + " read-only or mounted noexec, set -D%s to another, or -D%s to an installed"
                + " library",
            directory, cause, DIRECTORY_PROPERTY, PATH_PROPERTY),
        cause);
  }

  private static UnsatisfiedLinkError failure(String message, Throwable cause) {
    UnsatisfiedLinkError error = new UnsatisfiedLinkError(message);
    error.initCause(cause);
    return error;
  }
}
