package dev.rowsift.paimon.tests.since10;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.rowsift.paimon.tests.DataFile;
import dev.rowsift.paimon.tests.FileRead;
import dev.rowsift.paimon.tests.RandomSelections;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.paimon.format.parquet.writer.StreamOutputFile;
import org.apache.paimon.fs.PositionOutputStream;
import org.apache.paimon.fs.local.LocalFileIO;
import org.apache.paimon.shade.org.apache.parquet.example.data.Group;
import org.apache.paimon.shade.org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.paimon.shade.org.apache.parquet.hadoop.ParquetWriter;
import org.apache.paimon.shade.org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.paimon.shade.org.apache.parquet.schema.MessageType;
import org.apache.paimon.shade.org.apache.parquet.schema.MessageTypeParser;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.RowType;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Paimon 0.8.2 made the keys of maps and multisets optional, and wrote nulls there. */
class NullMapKeysIT {
  private static final int ROWS = 5000;
  private static final int ODD_ROW = 1500;
  private static final MessageType STORED =
      MessageTypeParser.parseMessageType(
          "message paimon_schema {"
              + " optional group m (MAP) { repeated group key_value (MAP_KEY_VALUE) {"
              + "  optional binary key (UTF8); optional int32 value; } }"
              + " optional group s (MAP) { repeated group key_value (MAP_KEY_VALUE) {"
              + "  optional int32 key; required int32 value; } } }");
  private static final RowType TYPE =
      RowType.builder()
          .field("m", DataTypes.MAP(DataTypes.STRING(), DataTypes.INT()))
          .field("s", DataTypes.MULTISET(DataTypes.INT()))
          .build();

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {"on", "required", "verify"})
  void nullKeyReadsAsInStock(String mode) throws IOException {
    FileRead read = write().read();
    Map<Long, List<Object>> stock = read.mode("off").rows();
    assertEquals(ROWS, stock.size());
    assertEquals(
        Arrays.asList(Arrays.asList("k", null), Arrays.asList(ODD_ROW, 7)),
        stock.get((long) ODD_ROW).get(0));
    FileRead.assertRows(stock, read.mode(mode).rows());
    read.select(RandomSelections.every(3, ROWS));
    FileRead.assertRows(read.mode("off").rows(), read.mode(mode).rows());
  }

  private DataFile write() throws IOException {
    DataFile file = new DataFile(directory.resolve("old.parquet"), TYPE, Collections.emptyList());
    try (PositionOutputStream out =
            LocalFileIO.create().newOutputStream(file.read().filePath(), true);
        ParquetWriter<Group> writer =
            ExampleParquetWriter.builder(new StreamOutputFile(out)).withType(STORED).build()) {
      for (int i = 0; i < ROWS; i++) {
        Group row = new SimpleGroup(STORED);
        Group map = row.addGroup("m");
        map.addGroup(0).append("key", "k").append("value", i);
        Group multiset = row.addGroup("s");
        if (i > 0 && i % ODD_ROW == 0) {
          map.addGroup(0).append("value", 7);
          multiset.addGroup(0).append("value", 2);
        }
        multiset.addGroup(0).append("key", i).append("value", 1);
        writer.write(row);
      }
    }
    return file;
  }
}
