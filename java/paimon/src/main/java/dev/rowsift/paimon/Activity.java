package dev.rowsift.paimon;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The counters of this class loader, and the log lines that go with the first of each. */
final class Activity {
  private static final Logger LOG = LoggerFactory.getLogger(RowsiftPaimon.class);
  private static final AtomicLong NATIVE_READS = new AtomicLong();
  private static final AtomicLongArray FALLBACKS =
      new AtomicLongArray(FallbackReason.values().length);

  private Activity() {}

  static void readNatively() {
    if (NATIVE_READS.getAndIncrement() == 0) {
      LOG.info(RowsiftPaimon.describeActive());
    }
  }

  static void fellBack(Fallback fallback, Object file) {
    if (FALLBACKS.getAndIncrement(fallback.reason.ordinal()) == 0) {
      LOG.warn(
          "rowsift leaves {} to Paimon's reader, and will only count further {} fallbacks: {}",
          file,
          fallback.reason,
          fallback.getMessage());
    }
  }

  static long nativeReads() {
    return NATIVE_READS.get();
  }

  static long fallbacks(FallbackReason reason) {
    return FALLBACKS.get(reason.ordinal());
  }
}
