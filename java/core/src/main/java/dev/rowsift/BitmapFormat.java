package dev.rowsift;

/** How a bitmap is stored. The caller always names the format; rowsift never guesses. */
public enum BitmapFormat {
  /** Standard 32-bit Roaring, as {@code RoaringBitmap.serialize} writes it. */
  ROARING32(1),
  /** Portable 64-bit Roaring, as {@code Roaring64NavigableMap.serializePortable} writes it. */
  ROARING64(2),
  /** What {@code Roaring64NavigableMap.serialize} writes by default. */
  ROARING64_JAVA_LEGACY(3),
  /** One whole deletion vector of Paimon, Iceberg or Delta: length, magic, bitmap and CRC. */
  DELETION_VECTOR(4),
  /** The Z85 text of an inline Delta deletion vector, as ASCII bytes. */
  DELTA_INLINE(5);

  final int code;

  BitmapFormat(int code) {
    this.code = code;
  }
}
