package dev.rowsift.examples;

import dev.rowsift.BitmapFormat;
import dev.rowsift.RangeList;
import dev.rowsift.Selection;
import dev.rowsift.SelectionReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.roaringbitmap.RoaringBitmap;

/** Turns an index's hits into ranges, and walks those of one file. */
public final class Ranges {
  private Ranges() {}

  public static void main(String[] arguments) throws IOException {
    RoaringBitmap hits = RoaringBitmap.bitmapOf(3, 4, 5, 9, 1_000_002, 1_000_007, 1_000_008);
    hits.add(500L, 70_000L);

    ByteBuffer bytes = ByteBuffer.allocate(hits.serializedSizeInBytes());
    hits.serialize(bytes);
    bytes.flip();
    RangeList ranges = new RangeList().load(bytes, BitmapFormat.ROARING32);
    for (int i = 0; i < ranges.size(); i++) {
      System.out.println("rows " + ranges.first(i) + " to " + ranges.last(i));
    }

    // The file holds the 50,000 rows from row 1,000,000 of its table.
    try (Selection table = Selection.fromBitmap(bytes, BitmapFormat.ROARING32);
        Selection file = table.slice(1_000_000, 50_000);
        SelectionReader reader = file.reader()) {
      reader.skip(1);
      while (reader.hasNext()) {
        System.out.println("position " + reader.nextLong() + " of the file");
      }
    }
  }
}
