package dev.rowsift.paimon;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.paimon.globalindex.GlobalIndexResult;
import org.apache.paimon.shade.org.roaringbitmap.BitmapContainer;
import org.apache.paimon.shade.org.roaringbitmap.Container;
import org.apache.paimon.shade.org.roaringbitmap.ContainerPointer;
import org.apache.paimon.shade.org.roaringbitmap.RoaringBitmap;
import org.apache.paimon.utils.Range;
import org.apache.paimon.utils.RoaringBitmap32;
import org.apache.paimon.utils.RoaringNavigableMap64;

/**
 * What the direct route does with Paimon's bitmaps, a container at a time. Paimon itself goes id by
 * id. Row ids are not negative, and no argument is changed.
 */
final class RowIds {
  /** Up to so many ids, exact ranges cost no more than covering ones, and prune better. */
  private static final int FEW = 1024;

  private static final int WORDS_PER_CONTAINER = 1024;

  private RowIds() {}

  /** Returns ranges that hold every id, and at most one for each 65,536 if there are many. */
  static List<Range> cover(RoaringNavigableMap64 ids) {
    if (ids.getLongCardinality() <= FEW) {
      return ids.toRangeList();
    }
    List<Range> ranges = new ArrayList<>();
    buckets(ids)
        .forEach(
            (high, lows) -> {
              for (ContainerPointer at = lows.getContainerPointer();
                  at.getContainer() != null;
                  at.advance()) {
                long base = (long) high << 32 | (long) at.key() << 16;
                Container container = at.getContainer();
                ranges.add(new Range(base + container.first(), base + container.last()));
              }
            });
    return ranges;
  }

  /** Returns the ids that lie in any of the ranges, in their smallest form. */
  static RoaringNavigableMap64 within(RoaringNavigableMap64 ids, List<Range> ranges) {
    RoaringNavigableMap64 share = GlobalIndexResult.fromRanges(ranges).results();
    share.and(ids);
    share.runOptimize();
    return share;
  }

  /** Returns the positions of those ids that a file of up to 2^31 rows holds. */
  static RoaringBitmap32 positions(RoaringNavigableMap64 ids, Range file) {
    RoaringBitmap32 positions = new RoaringBitmap32();
    buckets(within(ids, Collections.singletonList(file)))
        .forEach(
            (high, lows) ->
                inner(positions)
                    .or(RoaringBitmap.addOffset(lows, ((long) high << 32) - file.from)));
    return positions;
  }

  /** The same for ranges, which may come in any order. */
  static RoaringBitmap32 positions(List<Range> ids, Range file) {
    RoaringBitmap32 positions = new RoaringBitmap32();
    RoaringBitmap bitmap = inner(positions);
    for (Range range : ids) {
      long first = Math.max(range.from, file.from) - file.from;
      long last = Math.min(range.to, file.to) - file.from;
      if (first == last) {
        bitmap.add((int) first);
      } else if (first < last) {
        bitmap.add(first, last + 1);
      }
    }
    return positions;
  }

  /** Returns {@code offset} plus each id. */
  static RoaringNavigableMap64 shift(RoaringNavigableMap64 ids, long offset) {
    RoaringNavigableMap64 shifted = new RoaringNavigableMap64();
    long low = offset & 0xffffffffL;
    long carry = (1L << 32) - low;
    buckets(ids)
        .forEach(
            (high, lows) -> {
              int target = high + (int) (offset >>> 32);
              // A sum past 2^32 could wrap around, so those that carry are moved apart.
              RoaringBitmap staying =
                  carry == 1L << 32 ? lows : RoaringBitmap.remove(lows, carry, 1L << 32);
              RoaringBitmap carried = RoaringBitmap.remove(lows, 0, carry);
              merge(shifted, target, RoaringBitmap.addOffset(staying, low));
              merge(shifted, target + 1, RoaringBitmap.addOffset(carried, -carry));
            });
    return shifted;
  }

  /** Returns the indexes of the set bits, of which there are at most 2^32. */
  static RoaringNavigableMap64 ofWords(long[] words) {
    RoaringBitmap lows = new RoaringBitmap();
    for (int at = 0; at < words.length; at += WORDS_PER_CONTAINER) {
      long[] bits = Arrays.copyOfRange(words, at, at + WORDS_PER_CONTAINER);
      // An unknown count has it count the bits, and become an array if they are few.
      Container container = new BitmapContainer(bits, -1).repairAfterLazy();
      if (!container.isEmpty()) {
        lows.append((char) (at / WORDS_PER_CONTAINER), container);
      }
    }
    RoaringNavigableMap64 ids = new RoaringNavigableMap64();
    merge(ids, 0, lows);
    return ids;
  }

  /** Only for a new bitmap, which has not yet cached any count. */
  private static void merge(RoaringNavigableMap64 ids, int high, RoaringBitmap lows) {
    if (!lows.isEmpty()) {
      buckets(ids).merge(high, lows, (held, more) -> RoaringBitmap.or(held, more));
    }
  }

  private static Map<Integer, RoaringBitmap> buckets(RoaringNavigableMap64 ids) {
    return PrivateMembers.get(
        PrivateMembers.BUCKETS, PrivateMembers.get(PrivateMembers.INNER_64, ids));
  }

  private static RoaringBitmap inner(RoaringBitmap32 bitmap) {
    return PrivateMembers.get(PrivateMembers.INNER_32, bitmap);
  }
}
