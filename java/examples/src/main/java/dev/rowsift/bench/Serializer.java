package dev.rowsift.bench;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.roaringbitmap.RoaringBitmap;

/** The fastest way from a live bitmap to its bytes: into a buffer that is used again. */
final class Serializer {
  private ByteBuffer buffer = ByteBuffer.allocate(0);

  ByteBuffer bytesOf(RoaringBitmap bitmap) {
    int size = bitmap.serializedSizeInBytes();
    if (buffer.capacity() < size) {
      buffer = ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
    }
    buffer.clear();
    bitmap.serialize(buffer);
    buffer.flip();
    return buffer;
  }
}
