package dev.rowsift;

import static dev.rowsift.Failures.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParquetFileTest {
  private static final long[] HITS = {0, 7, 31_337, 99_999};

  private static void assertReadsHits(ParquetFile opened) throws IOException {
    try (ParquetFile file = opened;
        Selection hits = Selection.fromPositions(HITS)) {
      assertEquals(Inputs.ROWS, file.rows());
      ParquetReader reader = file.reader(hits, null, new ParquetOptions());
      assertEquals(Values.expectedRows(LongStream.of(HITS)), Values.drain(reader));
    }
  }

  @Test
  void everyKindOfSourceGivesTheSameRows() throws IOException {
    assertReadsHits(ParquetFile.open(Inputs.rows()));
    assertReadsHits(ParquetFile.open(Files.readAllBytes(Inputs.rows())));
    assertReadsHits(ParquetFile.open(new ArraySource(Inputs.rows())));
    try (FileChannel channel = FileChannel.open(Inputs.rows())) {
      assertReadsHits(ParquetFile.open(ByteSource.of(channel)));
      assertTrue(channel.isOpen());
    }
  }

  @Test
  void aPathOfAnotherFileSystemIsReadThroughItsChannel(@TempDir Path directory) throws IOException {
    Path zip = directory.resolve("rows.zip");
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(zip))) {
      out.putNextEntry(new ZipEntry("rows"));
      Files.copy(Inputs.rows(), out);
    }
    try (FileSystem archive = FileSystems.newFileSystem(zip, (ClassLoader) null)) {
      Path path = archive.getPath("rows");
      assertFails(IllegalArgumentException.class, "ByteSource", () -> ParquetFile.open(path));
      // The channels of this file system cannot seek, but a FileChannel of it can.
      try (SeekableByteChannel channel = FileChannel.open(path)) {
        assertReadsHits(ParquetFile.open(ByteSource.of(channel)));
      }
    }
  }

  @Test
  void aFooterInHandSparesEveryRead() throws IOException {
    byte[] bytes = Files.readAllBytes(Inputs.rows());
    ArraySource source = new ArraySource(bytes);
    source.failWith(new IOException("the footer was read again"));
    byte[] tail = Arrays.copyOfRange(bytes, bytes.length - 20_000, bytes.length);
    ParquetFile file = ParquetFile.open(source, tail);
    source.hook = requests -> {};
    assertReadsHits(file);
  }

  @Test
  void anotherSourceReadsTheSameFile() throws IOException {
    ArraySource first = new ArraySource(Inputs.rows());
    try (ParquetFile file = ParquetFile.open(first)) {
      first.failWith(new IOException("the first query's credentials have expired"));
      assertReadsHits(file.withSource(new ArraySource(Inputs.rows())));
      ArraySource shorter = new ArraySource(new byte[10]);
      assertThrows(IllegalArgumentException.class, () -> file.withSource(shorter));
    }
  }

  @Test
  void theFooterIsDescribed() throws IOException {
    try (ParquetFile file = ParquetFile.open(Inputs.rows())) {
      List<Field> schema = file.schema();
      assertEquals(
          "[id: INT64 NOT NULL, name: STRING, score: FLOAT64, tags: LIST[element: INT32]]",
          schema.toString());
      assertArrayEquals(
          new int[] {1, 2, 3, 4}, schema.stream().mapToInt(f -> f.id().getAsInt()).toArray());
      assertFalse(schema.get(3).children().get(0).id().isPresent());
      assertArrayEquals("€".getBytes(UTF_8), file.metadata("größe").get());
      assertFalse(file.metadata("absent").isPresent());

      long firstRow = 0;
      long offset = "PAR1".length();
      for (RowGroup group : file.rowGroups()) {
        assertEquals(firstRow, group.firstRow());
        assertEquals(offset, group.offset());
        assertEquals(25_000, group.rows());
        firstRow += group.rows();
        offset += group.bytes();
      }
      assertEquals(Inputs.ROWS, firstRow);
    }
  }

  @Test
  void whatIsNoParquetFileIsNamed(@TempDir Path directory) {
    assertFails(
        NoSuchFileException.class, "absent", () -> ParquetFile.open(directory.resolve("absent")));
    assertFails(IOException.class, "not a regular file", () -> ParquetFile.open(directory));
    assertFails(CorruptDataException.class, "", () -> ParquetFile.open(new byte[0]));
    assertFails(CorruptDataException.class, "Parquet", () -> ParquetFile.open(new byte[100]));
  }

  @Test
  void damageGivesOnlyTheExceptionsThatAreDocumented() throws IOException {
    byte[] intact = Files.readAllBytes(Inputs.file("two-groups.parquet"));
    Random random = new Random(6);
    int refused = 0;
    for (int round = 0; round < 3000; round++) {
      byte[] bytes = intact.clone();
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
      try (ParquetFile file = ParquetFile.open(bytes)) {
        file.schema();
        Values.drain(file.reader(null, null, new ParquetOptions()));
      } catch (CorruptDataException | UnsupportedFeatureException | LimitExceededException e) {
        refused++;
      }
    }
    assertTrue(refused > 500, refused + " were refused");
  }

  @Test
  void anEncryptedFileIsUnsupported() {
    Path path = Inputs.corpus().resolve("parquet/uniform_encryption.parquet.encrypted");
    assertFails(UnsupportedFeatureException.class, "encrypt", () -> ParquetFile.open(path));
  }
}
