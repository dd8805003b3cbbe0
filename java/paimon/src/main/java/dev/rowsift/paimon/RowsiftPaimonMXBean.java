package dev.rowsift.paimon;

import java.util.Map;

/**
 * What JMX shows as {@code dev.rowsift:type=Paimon}. Counts start when the jar is loaded, and more
 * attributes may be added.
 */
public interface RowsiftPaimonMXBean {
  /** Returns how many times a file has been read by rowsift. */
  long getNativeReads();

  /** Returns how many times a file was left to Paimon, for any reason. */
  long getFallbacks();

  /** Returns those counts by the name of every {@link FallbackReason}. */
  Map<String, Long> getFallbacksByReason();

  /** Returns the rows that rowsift has decoded. */
  long getRows();

  /** Returns the bytes that rowsift has fetched from files, footers and indexes included. */
  long getBytesFetched();

  /** Returns the native bytes that open readers hold. */
  long getMemoryUsed();

  /** Returns the most native bytes that readers have held at once. */
  long getMemoryPeak();

  /** Returns the bytes of {@code rowsift.memory-budget}. */
  long getMemoryBudget();

  /** Returns how many plans carried an index's bitmap in their splits. */
  long getDirectPlans();

  /** Returns how many splits were read by the bitmap that they carried. */
  long getDirectSplits();

  /** Returns how many splits had their filter pushed down to their files' readers. */
  long getFilteredSplits();

  /** Returns how many pages and dictionaries readers have taken from the cache. */
  long getCacheHits();

  /** Returns how many pages and dictionaries the cache's readers have had to open. */
  long getCacheMisses();

  /** Returns the native bytes that the cache holds. */
  long getCacheBytes();
}
