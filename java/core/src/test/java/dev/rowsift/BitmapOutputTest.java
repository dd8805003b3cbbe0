package dev.rowsift;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.ByteArrayOutputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BitmapOutputTest {
  private static void writeEverything(DataOutput out) throws IOException {
    Random random = new Random(3);
    for (int round = 0; round < 500; round++) {
      byte[] bytes = new byte[2 + random.nextInt(700)];
      random.nextBytes(bytes);
      out.write(random.nextInt());
      out.write(bytes);
      out.write(bytes, 1, bytes.length - 2);
      out.writeBoolean(random.nextBoolean());
      out.writeByte(random.nextInt());
      out.writeShort(random.nextInt());
      out.writeChar(random.nextInt());
      out.writeInt(random.nextInt());
      out.writeLong(random.nextLong());
      out.writeFloat(random.nextFloat());
      out.writeDouble(random.nextDouble());
      out.writeBytes("a€");
      out.writeChars("a€");
      out.writeUTF("a\0€");
    }
  }

  @Test
  void itWritesWhatADataOutputStreamWrites() throws IOException {
    ByteArrayOutputStream expected = new ByteArrayOutputStream();
    writeEverything(new DataOutputStream(expected));
    BitmapOutput output = new BitmapOutput();
    for (int use = 0; use < 2; use++) {
      writeEverything(output.clear());
      assertArrayEquals(expected.toByteArray(), Arrays.copyOf(output.array(), output.size()));
    }
  }

  @Test
  void aSliceOutsideItsArrayWritesNothing() {
    BitmapOutput output = new BitmapOutput();
    assertThrows(IndexOutOfBoundsException.class, () -> output.write(new byte[4], 2, 3));
    assertEquals(0, output.size());
  }
}
