package dev.rowsift.paimon;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.LongAdder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The counters of this class loader, and the log lines that go with them. */
final class Activity {
  static final LongAdder ROWS = new LongAdder();
  static final LongAdder BYTES_FETCHED = new LongAdder();
  static final LongAdder DIRECT_PLANS = new LongAdder();
  static final LongAdder DIRECT_SPLITS = new LongAdder();
  static final LongAdder FILTERED_SPLITS = new LongAdder();

  private static final Logger LOG = LoggerFactory.getLogger(RowsiftPaimon.class);
  private static final AtomicLong NATIVE_READS = new AtomicLong();
  private static final AtomicLongArray FALLBACKS =
      new AtomicLongArray(FallbackReason.values().length);

  static {
    try {
      Metrics.register();
    } catch (Exception | Error e) {
      LOG.warn("rowsift's counters will not be in JMX: {}", e.toString());
    }
  }

  private Activity() {}

  static void readNatively() {
    if (NATIVE_READS.getAndIncrement() == 0) {
      LOG.info(RowsiftPaimon.describeActive());
    }
  }

  static void fellBack(Fallback fallback, Object file) {
    FallbackReason reason = fallback.reason;
    boolean first = FALLBACKS.getAndIncrement(reason.ordinal()) == 0;
    if (reason.isFailure()) {
      String line = "rowsift hands " + file + " over to Paimon's reader (" + reason + "): ";
      // One stack trace of each kind is enough for a report.
      LOG.warn(line + fallback.getMessage(), first ? fallback.getCause() : null);
    } else if (first) {
      LOG.warn(
          "rowsift leaves {} to Paimon's reader, and will log further {} fallbacks at DEBUG: {}",
          file,
          reason,
          fallback.getMessage());
    } else {
      LOG.debug("rowsift leaves {} to Paimon's reader ({})", file, reason);
    }
  }

  static void failedToClose(Exception failure) {
    LOG.debug("rowsift cannot close a stream that it has given up", failure);
  }

  static long nativeReads() {
    return NATIVE_READS.get();
  }

  static long fallbacks(FallbackReason reason) {
    return FALLBACKS.get(reason.ordinal());
  }
}
