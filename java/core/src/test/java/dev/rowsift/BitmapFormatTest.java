package dev.rowsift;

import static dev.rowsift.BitmapFormat.DELETION_VECTOR;
import static dev.rowsift.BitmapFormat.DELTA_INLINE;
import static dev.rowsift.BitmapFormat.ROARING32;
import static dev.rowsift.BitmapFormat.ROARING64;
import static dev.rowsift.BitmapFormat.ROARING64_JAVA_LEGACY;
import static dev.rowsift.Failures.assertFails;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.longlong.Roaring64Bitmap;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

class BitmapFormatTest {
  private static final String ONE = "3a300000 01000000 0000 0000 10000000 0100";

  private static void assertHolds(byte[] bytes, BitmapFormat format, long... positions)
      throws IOException {
    assertEquals(Bitmaps.ranges(positions), new RangeList().load(bytes, format));
    try (Selection selection = Selection.fromBitmap(bytes, format)) {
      assertArrayEquals(positions, Bitmaps.positions(selection));
    }
  }

  private static void assertCorrupt(byte[] bytes, BitmapFormat format, String words) {
    assertFails(CorruptDataException.class, words, () -> new RangeList().load(bytes, format));
    assertFails(CorruptDataException.class, words, () -> Selection.fromBitmap(bytes, format));
  }

  @Test
  void legacyBytesNamedAsPortableSuggestTheLegacyFormat() throws IOException {
    byte[] bytes = Bitmaps.hex("00 00000001 00000000" + ONE);
    assertCorrupt(bytes, ROARING64, "ROARING64_JAVA_LEGACY");
    assertHolds(bytes, ROARING64_JAVA_LEGACY, 1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theLegacyFormatIsReadInEitherOrderOfKeys(boolean signed) throws IOException {
    Random random = new Random(2);
    for (int round = 0; round < 20; round++) {
      long[] positions = Bitmaps.random(random);
      Roaring64NavigableMap bitmap = new Roaring64NavigableMap(signed);
      bitmap.add(positions);
      BitmapOutput output = new BitmapOutput();
      bitmap.serialize(output);
      assertHolds(Arrays.copyOf(output.array(), output.size()), ROARING64_JAVA_LEGACY, positions);
    }
  }

  @Test
  void theTreeLayoutOfRoaring64BitmapIsRefused() throws IOException {
    BitmapOutput output = new BitmapOutput();
    Roaring64Bitmap.bitmapOf(1, 1L << 40).serialize(output);
    for (BitmapFormat format : BitmapFormat.values()) {
      assertCorrupt(Arrays.copyOf(output.array(), output.size()), format, "");
    }
  }

  @Test
  void aRepeatedBucketIsCorrupt() {
    assertCorrupt(
        Bitmaps.hex("0200000000000000 00000000" + ONE + "00000000" + ONE), ROARING64, "bucket");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "3b300000 01 0000 0000 0000",
        "3b300000 01 0000 0100 0100 ffff 0100",
        "3a300000 01000000 0000 0100 10000000 0200 0100",
        "3b300000 01 0000 0500 0100 0000 0100"
      })
  void aDamagedContainerIsCorruptWhenOpened(String hex) {
    assertCorrupt(Bitmaps.hex(hex), ROARING32, "container");
  }

  @Test
  void aDeletionVectorIsCheckedToItsLastByte() throws IOException {
    byte[] bitmap = Bitmaps.roaring32(RoaringBitmap.bitmapOf(2, 3, 9));
    ByteBuffer record = ByteBuffer.allocate(bitmap.length + 12);
    record.putInt(bitmap.length + 4).putInt(0x5E43F2D0).put(bitmap);
    CRC32 crc = new CRC32();
    crc.update(record.array(), 4, bitmap.length + 4);
    byte[] bytes = record.putInt((int) crc.getValue()).array();
    assertHolds(bytes, DELETION_VECTOR, 2, 3, 9);
    for (int length = 0; length < bytes.length; length++) {
      assertCorrupt(Arrays.copyOf(bytes, length), DELETION_VECTOR, "");
    }
    bytes[bytes.length - 1]++;
    assertCorrupt(bytes, DELETION_VECTOR, "CRC");
  }

  @Test
  void anInlineDeltaVectorIsReadFromItsText() throws IOException {
    String text = "wi5b=000010000siXQKl0rr91000f55c8Xg0@@D72lkbi5=-{L";
    assertHolds(text.getBytes(StandardCharsets.US_ASCII), DELTA_INLINE, 3, 4, 7, 11, 18, 29);
  }

  @Test
  void theCorpusGivesTheAnswersOfCRoaring() throws IOException {
    Path corpus = Inputs.corpus();
    List<String> rows = Files.readAllLines(corpus.resolve("bitmaps.tsv"));
    assertFalse(rows.size() < 2);
    String name = "";
    byte[] file = {};
    for (String row : rows.subList(1, rows.size())) {
      String[] cells = row.split("\t");
      if (!cells[0].equals(name)) {
        name = cells[0];
        file = Files.readAllBytes(corpus.resolve(name));
      }
      ByteBuffer bytes =
          ByteBuffer.wrap(file, Integer.parseInt(cells[2]), Integer.parseInt(cells[3]));
      BitmapFormat format =
          BitmapFormat.valueOf(cells[1].toUpperCase(Locale.ROOT).replace('-', '_'));
      assertEquals(Long.parseLong(cells[5]), new RangeList().load(bytes, format).size(), row);
      try (Selection selection = Selection.fromBitmap(bytes, format)) {
        long[] positions = Bitmaps.positions(selection);
        assertEquals(Long.parseLong(cells[4]), positions.length, row);
        assertEquals(Long.parseUnsignedLong(cells[8]), Arrays.stream(positions).sum(), row);
      }
    }
  }
}
