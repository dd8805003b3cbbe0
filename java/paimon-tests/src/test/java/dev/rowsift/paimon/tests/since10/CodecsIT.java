package dev.rowsift.paimon.tests.since10;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.rowsift.paimon.FallbackReason;
import dev.rowsift.paimon.RowsiftPaimon;
import dev.rowsift.paimon.fixtures.Tables;
import dev.rowsift.paimon.fixtures.Warehouse;
import dev.rowsift.paimon.tests.DataFile;
import dev.rowsift.paimon.tests.FileRead;
import dev.rowsift.paimon.tests.Plain;
import dev.rowsift.paimon.tests.RandomSelections;
import dev.rowsift.paimon.tests.Release;
import dev.rowsift.paimon.tests.TableReads;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.GenericArray;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.shade.org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.source.ReadBuilder;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.RoaringBitmap32;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Every codec and page version, with pages larger than any codec's buffer. */
class CodecsIT {
  private static final int DISTINCT = 15_000;
  private static final RowType TYPE =
      RowType.builder()
          .field("id", DataTypes.BIGINT())
          .field("word", DataTypes.STRING())
          .field("text", DataTypes.STRING())
          .field("noise", DataTypes.BYTES())
          .field("numbers", DataTypes.ARRAY(DataTypes.BIGINT()))
          .build();

  private final Map<FallbackReason, Long> fallbacksBefore = RowsiftPaimon.fallbacks();

  @TempDir Path directory;

  @AfterEach
  void nothingWasHandedOver() {
    assertEquals(fallbacksBefore, RowsiftPaimon.fallbacks());
  }

  static Stream<Arguments> layouts() {
    return DataFile.CODECS.stream()
        .flatMap(codec -> Stream.of("v1", "v2").map(pages -> Arguments.of(codec, pages)));
  }

  @ParameterizedTest
  @MethodSource("layouts")
  void largeDictionariesAndLongValues(String codec, String pages) throws IOException {
    DataFile file =
        new DataFile(
            directory.resolve("large.parquet"),
            TYPE,
            largeRows(),
            "file.compression",
            codec,
            "parquet.writer.version",
            pages);
    for (RoaringBitmap32 selection : Arrays.asList(null, RandomSelections.every(997, 30_000))) {
      Map<Long, List<Object>> ours = file.read().select(selection).rows();
      FileRead.assertRows(file.written(TYPE, selection), ours);
      if (selection == null && stockReads(pages)) {
        FileRead.assertRows(file.read().mode("off").rows(), ours);
      }
    }
  }

  /** Paimon 1.3 misreads some strings of v2 pages, so those are compared only with the newest. */
  private static boolean stockReads(String pages) {
    return pages.equals("v1") || !Release.isBefore("2.1");
  }

  @Test
  void paimonWritesNoOtherCodec() {
    for (CompressionCodecName codec : CompressionCodecName.values()) {
      String name = codec.name().toLowerCase(Locale.ROOT);
      if (!DataFile.CODECS.contains(name)) {
        Path path = directory.resolve(name + ".parquet");
        List<InternalRow> row = Collections.singletonList(new GenericRow(TYPE.getFieldCount()));
        assertThrows(
            Exception.class, () -> new DataFile(path, TYPE, row, "file.compression", name), name);
      }
    }
  }

  /** A dictionary of 600 KB, and some values of 300 KB and more that shrink well or not at all. */
  private static List<InternalRow> largeRows() {
    Random random = new Random(1);
    List<InternalRow> rows = new ArrayList<>();
    for (int i = 0; i < 2 * DISTINCT; i++) {
      boolean large = i % 9970 == 0;
      byte[] text = new byte[large ? 300_000 + 40 * i : i % 3];
      Arrays.fill(text, (byte) 'x');
      byte[] noise = new byte[large ? 300_000 : 2];
      random.nextBytes(noise);
      rows.add(
          GenericRow.of(
              random.nextLong(),
              word(i / 2),
              BinaryString.fromBytes(text),
              i % 11 == 5 ? null : noise,
              new GenericArray(random.longs(i == 997 ? 50_000 : i % 2).toArray())));
    }
    return rows;
  }

  private static BinaryString word(int i) {
    return BinaryString.fromString("one of fifteen thousand strings " + i % DISTINCT);
  }

  @Test
  void lz4TableIsWholeWhenCorruptFilesAreIgnored() throws Exception {
    FileStoreTable table = words(Schema.newBuilder().option("file.compression", "lz4"));
    Tables.append(table, 200_000, i -> GenericRow.of(i, word(i)));
    AtomicInteger next = new AtomicInteger();
    ReadBuilder all = table.newReadBuilder();
    all.newRead()
        .createReader(all.newScan().plan())
        .forEachRemaining(
            row -> {
              assertEquals(word(next.get()), row.getString(1));
              assertEquals(next.getAndIncrement(), row.getInt(0));
            });
    assertEquals(200_000, next.get());
  }

  @Test
  void compactionFromLz4ToZstdKeepsEveryRow() throws Exception {
    FileStoreTable table =
        words(
            Schema.newBuilder()
                .primaryKey("id")
                .option("bucket", "1")
                .option("file.compression.per.level", "0:lz4,1:zstd"));
    Tables.append(table, 100_000, i -> GenericRow.of(i, word(i)));
    Tables.append(table, 10, i -> GenericRow.of(i, word(i + 1)));
    Tables.compact(table);
    assertEquals(1, TableReads.files(table));
    TableReads.assertSameRows(
        TableReads.sorted(
            IntStream.range(0, 100_000)
                .mapToObj(
                    i -> Plain.row(GenericRow.of(i, word(i < 10 ? i + 1 : i)), table.rowType()))),
        TableReads.rows(TableReads.with(table, "rowsift.mode", "off"), all -> all));
  }

  private FileStoreTable words(Schema.Builder schema) throws Exception {
    return new Warehouse(directory)
        .create(
            "t",
            schema
                .column("id", DataTypes.INT())
                .column("word", DataTypes.STRING())
                .option("scan.ignore-corrupt-files", "true")
                .option("rowsift.mode", "on"));
  }
}
