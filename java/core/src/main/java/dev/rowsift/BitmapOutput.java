package dev.rowsift;

import java.io.ByteArrayOutputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * A growing, reusable {@link DataOutput} for a bitmap to serialize itself into.
 *
 * <p>It takes no lock and makes no final copy, unlike a {@code DataOutputStream} over a {@code
 * ByteArrayOutputStream}. It holds no native memory, and is for one thread at a time.
 */
public final class BitmapOutput implements DataOutput {
  private static final int MAX_SIZE = Integer.MAX_VALUE - 8;

  private byte[] bytes = new byte[256];
  private ByteBuffer view = ByteBuffer.wrap(bytes);
  private int size;

  /** Creates an empty output. */
  public BitmapOutput() {}

  /** Forgets what was written, keeps the memory, and returns this output. */
  public BitmapOutput clear() {
    size = 0;
    return this;
  }

  /** Returns the number of bytes written. */
  public int size() {
    return size;
  }

  byte[] array() {
    return bytes;
  }

  @Override
  public void write(int value) {
    int at = claim(1);
    bytes[at] = (byte) value;
  }

  @Override
  public void write(byte[] values) {
    write(values, 0, values.length);
  }

  @Override
  public void write(byte[] values, int offset, int length) {
    Arguments.checkSlice(values.length, offset, length);
    int at = claim(length);
    System.arraycopy(values, offset, bytes, at, length);
  }

  @Override
  public void writeBoolean(boolean value) {
    write(value ? 1 : 0);
  }

  @Override
  public void writeByte(int value) {
    write(value);
  }

  @Override
  public void writeShort(int value) {
    int at = claim(Short.BYTES);
    view.putShort(at, (short) value);
  }

  @Override
  public void writeChar(int value) {
    writeShort(value);
  }

  @Override
  public void writeInt(int value) {
    int at = claim(Integer.BYTES);
    view.putInt(at, value);
  }

  @Override
  public void writeLong(long value) {
    int at = claim(Long.BYTES);
    view.putLong(at, value);
  }

  @Override
  public void writeFloat(float value) {
    writeInt(Float.floatToIntBits(value));
  }

  @Override
  public void writeDouble(double value) {
    writeLong(Double.doubleToLongBits(value));
  }

  @Override
  public void writeBytes(String text) {
    text.chars().forEachOrdered(this::write);
  }

  @Override
  public void writeChars(String text) {
    text.chars().forEachOrdered(this::writeChar);
  }

  @Override
  public void writeUTF(String text) throws IOException {
    ByteArrayOutputStream encoded = new ByteArrayOutputStream();
    new DataOutputStream(encoded).writeUTF(text);
    write(encoded.toByteArray());
  }

  /** Returns where {@code length} more bytes go. It may replace {@link #bytes} and the view. */
  private int claim(int length) {
    int at = size;
    if (length > bytes.length - at) {
      grow((long) at + length);
    }
    size = at + length;
    return at;
  }

  private void grow(long needed) {
    if (needed > MAX_SIZE) {
      throw new LimitExceededException("a bitmap of " + needed + " bytes does not fit an array");
    }
    byte[] larger = Arrays.copyOf(bytes, (int) Math.min(MAX_SIZE, Math.max(needed, 2L * size)));
    view = ByteBuffer.wrap(larger);
    bytes = larger;
  }
}
