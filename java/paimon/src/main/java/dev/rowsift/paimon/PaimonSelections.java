package dev.rowsift.paimon;

import dev.rowsift.Rowsift;
import java.util.List;
import java.util.Objects;
import org.apache.paimon.reader.FileRecordReader;
import org.apache.paimon.utils.Range;
import org.apache.paimon.utils.RoaringBitmap32;
import org.apache.paimon.utils.RoaringNavigableMap64;

/**
 * Faster forms of two loops that Paimon runs over its bitmaps.
 *
 * <p>They work wherever the jar stands on the class path, never change a bitmap, and do without the
 * native library if it cannot be loaded.
 */
public final class PaimonSelections {
  private PaimonSelections() {}

  /** Returns a new, mutable list that equals {@code bitmap.toRangeList()}. It takes Paimon 2. */
  public static List<Range> toRangeList(RoaringNavigableMap64 bitmap) {
    RangeCollector collector = new RangeCollector();
    return Rowsift.isAvailable() && Bitmaps.collect(bitmap, collector)
        ? collector.finish()
        : bitmap.toRangeList();
  }

  /**
   * Returns a reader of those records of a file, in any format, whose positions are selected.
   *
   * <p>It stops reading after the last of them. Its iterators' {@code skip} calls only {@code skip}
   * on those of {@code reader}, and so is supported only where theirs is.
   *
   * @param reader returns ascending positions, and is closed with the result
   * @param selection must not change while the result is open
   */
  public static <T> FileRecordReader<T> select(
      FileRecordReader<T> reader, RoaringBitmap32 selection) {
    Objects.requireNonNull(reader, "reader");
    Objects.requireNonNull(selection, "selection");
    return new SelectingReader<>(reader, selection);
  }
}
