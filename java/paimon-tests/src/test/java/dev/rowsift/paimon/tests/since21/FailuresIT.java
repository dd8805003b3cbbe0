package dev.rowsift.paimon.tests.since21;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.rowsift.paimon.FallbackReason;
import dev.rowsift.paimon.RowsiftPaimon;
import dev.rowsift.paimon.RowsiftReadError;
import dev.rowsift.paimon.fixtures.SampleRows;
import dev.rowsift.paimon.fixtures.Tables;
import dev.rowsift.paimon.fixtures.Warehouse;
import dev.rowsift.paimon.tests.DataFile;
import dev.rowsift.paimon.tests.FileRead;
import dev.rowsift.paimon.tests.RemoteFiles;
import dev.rowsift.paimon.tests.TableReads;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.RowType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Damage, limits, differences and bad options. */
class FailuresIT {
  private static final int ROWS = 5000;

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {"empty", "cut short", "footer length", "footer", "pages"})
  void damagedFileFailsAsInStockUnlessTheModeIsStrict(String damage) throws IOException {
    DataFile file = DataFile.wide(directory, ROWS);
    Files.write(file.path, damage(Files.readAllBytes(file.path), damage));
    RemoteFiles files = new RemoteFiles();
    for (String mode : new String[] {"required", "verify"}) {
      FileRead read = file.read().mode(mode).through(files);
      String message = assertThrows(RowsiftReadError.class, read::rows, mode).getMessage();
      assertTrue(message.contains("wide.parquet"), message);
      assertEquals(0, files.openStreams.get());
    }
    Exception stock = assertThrows(Exception.class, file.read().mode("off")::rows);
    Exception ours = assertThrows(Exception.class, file.read().mode("on")::rows);
    assertEquals(stock.getClass(), ours.getClass());
    assertEquals(stock.getStackTrace()[0], ours.getStackTrace()[0]);
  }

  private static byte[] damage(byte[] bytes, String damage) {
    switch (damage) {
      case "empty":
        return new byte[0];
      case "cut short":
        return Arrays.copyOf(bytes, bytes.length - 100);
      case "footer length":
        Arrays.fill(bytes, bytes.length - 8, bytes.length - 4, (byte) 0x7f);
        return bytes;
      case "footer":
        Arrays.fill(bytes, bytes.length - 1500, bytes.length - 8, (byte) 0xff);
        return bytes;
      default:
        Arrays.fill(bytes, 4, bytes.length / 2, (byte) 0xff);
        return bytes;
    }
  }

  @Test
  void pageChecksumsAreVerifiedOnRequest() throws IOException {
    InternalRow row = GenericRow.of(BinaryString.fromString("sound"), 0);
    DataFile file = small(row, "file.compression", "none");
    String text = new String(Files.readAllBytes(file.path), StandardCharsets.ISO_8859_1);
    Files.write(file.path, text.replace("sound", "found").getBytes(StandardCharsets.ISO_8859_1));
    assertEquals("found", file.read().rows().get(0L).get(0));
    FileRead checked = file.read().option("parquet.page.verify-checksum.enabled", true);
    assertThrows(RowsiftReadError.class, checked::rows);
    assertThrows(Exception.class, checked.mode("on")::rows);
  }

  @Test
  void onlyWhatStockSkipsIsSkipped() throws Exception {
    FileStoreTable table =
        new Warehouse(directory)
            .create(
                "t",
                SampleRows.wideSchema()
                    .option("rowsift.mode", "on")
                    .option("scan.ignore-corrupt-files", "true")
                    .option("scan.ignore-lost-files", "true"));
    Tables.append(table, ROWS, i -> SampleRows.wide(i, 0));
    Path first = Tables.dataFiles(table).get(0);
    Tables.append(table, 10, i -> SampleRows.wide(i, 1));

    long limits = RowsiftPaimon.fallbacks().getOrDefault(FallbackReason.LIMIT, 0L);
    TableReads.assertSameRows(
        TableReads.bothWays(table, all -> all),
        TableReads.rows(TableReads.with(table, "rowsift.memory-limit", "1 kb"), all -> all));
    assertEquals(limits + 2, RowsiftPaimon.fallbacks().get(FallbackReason.LIMIT));

    Files.write(first, damage(Files.readAllBytes(first), "footer"));
    assertEquals(10, TableReads.bothWays(table, all -> all).size());

    Files.delete(first);
    for (String mode : new String[] {"on", "required", "verify"}) {
      FileStoreTable inMode = TableReads.with(table, "rowsift.mode", mode);
      assertEquals(10, TableReads.bothWays(inMode, all -> all).size());
      FileStoreTable strict = TableReads.with(inMode, "scan.ignore-lost-files", "false");
      assertThrows(FileNotFoundException.class, () -> TableReads.rows(strict, all -> all));
    }
  }

  @Test
  void verifyFailsOnTheFirstDifference() throws IOException {
    byte[] other =
        Files.readAllBytes(small(GenericRow.of(null, 2), "file.compression", "none").path);
    DataFile file = small(GenericRow.of(null, 1), "file.compression", "none");
    assertEquals(other.length, Files.size(file.path));
    @SuppressWarnings("serial")
    RemoteFiles twoFaced =
        new RemoteFiles() {
          @Override
          protected byte[] contents(org.apache.paimon.fs.Path path) throws IOException {
            return openStreams.get() == 0 ? super.contents(path) : other;
          }
        };
    FileRead read = file.read().mode("verify");
    FileRead.assertRows(file.written(file.type, null), read.rows());
    String message =
        assertThrows(RowsiftReadError.class, read.through(twoFaced)::rows).getMessage();
    assertTrue(message.endsWith("small.parquet: column f1 at position 0"), message);
    assertEquals(0, twoFaced.openStreams.get());
  }

  @ParameterizedTest
  @CsvSource({
    "rowsift.mode, maybe",
    "rowsift.threads, 0",
    "rowsift.threads, many",
    "rowsift.memory-limit, 0",
    "rowsift.memory-limit, 3 pints"
  })
  void badOptionIsNamed(String key, String value) throws IOException {
    FileRead read = small(GenericRow.of(null, 1)).read().option(key, value);
    String message = assertThrows(IllegalArgumentException.class, read::rows).getMessage();
    assertTrue(message.startsWith(key + " must be") && message.contains(value), message);
  }

  private DataFile small(InternalRow row, String... options) throws IOException {
    return new DataFile(
        directory.resolve("small.parquet"),
        RowType.of(DataTypes.STRING(), DataTypes.INT()),
        Collections.singletonList(row),
        options);
  }
}
