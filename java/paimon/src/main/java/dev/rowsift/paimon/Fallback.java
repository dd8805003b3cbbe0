package dev.rowsift.paimon;

import dev.rowsift.LimitExceededException;
import dev.rowsift.UnsupportedFeatureException;
import java.io.IOException;

/** Says that a file is Paimon's to read, from the first row that rowsift has not returned. */
final class Fallback extends Exception {
  private static final long serialVersionUID = 1L;

  /** Causes can form a cycle. */
  private static final int MOST_CAUSES = 32;

  final FallbackReason reason;

  Fallback(FallbackReason reason, String detail) {
    super(detail, null, true, false);
    this.reason = reason;
  }

  Fallback(FallbackReason reason, Throwable cause) {
    super(cause.toString(), cause, true, false);
    this.reason = reason;
  }

  /** As {@link #after(Throwable, FallbackReason)}, for what rowsift's own code threw. */
  static Fallback after(Throwable thrown) {
    return after(thrown, reasonFor(thrown));
  }

  /**
   * Returns the fallback for a failure, unless it wraps an {@link Error}, which is thrown. Futures
   * and reflection wrap those.
   *
   * @param reason holds unless the file system is behind the failure
   */
  static Fallback after(Throwable thrown, FallbackReason reason) {
    Fallback fallback = new Fallback(reason, thrown);
    Throwable cause = thrown;
    for (int i = 0; cause != null && i < MOST_CAUSES; i++, cause = cause.getCause()) {
      if (cause instanceof FileBytes.StreamFailure) {
        fallback = new Fallback(FallbackReason.FILE_SYSTEM, cause.getCause());
      } else if (cause instanceof InterruptedException) {
        // The stream took the interrupt, and Paimon's reader would go on without it.
        Thread.currentThread().interrupt();
      } else if (cause instanceof Error && !(cause instanceof LinkageError)) {
        throw (Error) cause;
      }
    }
    return fallback;
  }

  private static FallbackReason reasonFor(Throwable thrown) {
    if (thrown instanceof UnsupportedFeatureException) {
      return FallbackReason.FILE_FEATURE;
    } else if (thrown instanceof IOException) {
      return FallbackReason.CORRUPT;
    } else if (thrown instanceof LimitExceededException) {
      return FallbackReason.LIMIT;
    } else if (thrown instanceof LinkageError) {
      return FallbackReason.PAIMON_VERSION;
    }
    return FallbackReason.INTERNAL;
  }
}
