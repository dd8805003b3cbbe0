package dev.rowsift;

import java.nio.charset.StandardCharsets;
import java.util.Optional;

/**
 * The native library as a whole.
 *
 * <p>It loads on first use. If it cannot, every factory method throws {@link UnsatisfiedLinkError},
 * and a later use tries again. Two system properties steer the loading: {@code
 * rowsift.library.path} names a library file to use instead of the one in the jar, and {@code
 * rowsift.tmpdir} names the directory to extract into.
 */
public final class Rowsift {
  private Rowsift() {}

  /** Loads the library if need be, and says whether it is usable. */
  public static boolean isAvailable() {
    return NativeLibrary.tryLoad() == null;
  }

  /** Loads the library if need be, and returns why that failed, with what to do about it. */
  public static Optional<Throwable> loadFailure() {
    return Optional.ofNullable(NativeLibrary.tryLoad());
  }

  /** Returns the version of the library, such as {@code 1.2.3}. */
  public static String version() {
    NativeLibrary.require();
    return new String(Native.version(), StandardCharsets.UTF_8);
  }

  /**
   * Returns the vector kernels in use: {@code avx512}, {@code avx2}, {@code avx2-nopext}, {@code
   * neon} or {@code scalar}. A later release may add names.
   */
  public static String kernelName() {
    NativeLibrary.require();
    return new String(Native.kernelName(), StandardCharsets.UTF_8);
  }

  /**
   * Returns the bytes of native memory that selections, files, readers and exported batches hold.
   * Handles that were collected without being closed are freed first.
   */
  public static long liveNativeBytes() {
    NativeLibrary.require();
    Handle.freeAbandoned();
    return Native.liveBytes();
  }
}
