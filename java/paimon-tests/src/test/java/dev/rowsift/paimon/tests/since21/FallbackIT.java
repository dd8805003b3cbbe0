package dev.rowsift.paimon.tests.since21;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.rowsift.paimon.FallbackReason;
import dev.rowsift.paimon.RowsiftPaimon;
import dev.rowsift.paimon.RowsiftReadError;
import dev.rowsift.paimon.tests.DataFile;
import dev.rowsift.paimon.tests.FileRead;
import dev.rowsift.paimon.tests.RemoteFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.GenericMap;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.shredding.MapSelectedKeysMetadataUtils;
import org.apache.paimon.data.variant.GenericVariant;
import org.apache.paimon.data.variant.VariantMetadataUtils;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.RowType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files and queries that are left to Paimon. */
class FallbackIT {
  private static final RowType VARIANTS = RowType.builder().field("v", DataTypes.VARIANT()).build();
  private static final List<InternalRow> DOCUMENT =
      Collections.singletonList(GenericRow.of(GenericVariant.fromJson("{\"age\": 27}")));

  @TempDir Path directory;

  @Test
  void shreddedVariant() throws IOException {
    String schema =
        "{'type':'ROW','fields':[{'name':'v','type':"
            + "{'type':'ROW','fields':[{'name':'age','type':'INT'}]}}]}";
    DataFile file =
        new DataFile(
            file(), VARIANTS, DOCUMENT, "variant.shreddingSchema", schema.replace('\'', '"'));
    assertFallsBack(file.read(), FallbackReason.COLUMN_TYPE, "{0=[{\"age\":27}]}");
  }

  @Test
  void extractionFromVariant() throws IOException {
    RowType age =
        VariantMetadataUtils.VariantRowTypeBuilder.builder()
            .field(DataTypes.INT(), "$.age")
            .build();
    FileRead read =
        new DataFile(file(), VARIANTS, DOCUMENT)
            .read()
            .as(RowType.builder().field("v", age).build());
    assertFallsBack(read, FallbackReason.EXTRACTION, "{0=[[27]]}");
  }

  @Test
  void shreddedMap() throws IOException {
    FileRead read = maps("fields.m.map.storage-layout", "shared-shredding").read();
    assertFallsBack(read, FallbackReason.COLUMN_TYPE, "{0=[[[k], [4]]]}");
  }

  @Test
  void extractionFromMap() throws IOException {
    DataFile file = maps("fields.m.map.storage-layout", "shared-shredding");
    DataField keys =
        MapSelectedKeysMetadataUtils.withSelectedKeys(
            file.type.getFields().get(0),
            DataTypes.ROW(DataTypes.FIELD(1, "0", DataTypes.INT())),
            Collections.singletonList("k"));
    assertFallsBack(file.read().as(RowType.of(keys)), FallbackReason.EXTRACTION, "{0=[[4]]}");
  }

  @Test
  void columnStoredAsAnotherType() throws IOException {
    DataFile file =
        new DataFile(
            file(),
            RowType.of(DataTypes.SMALLINT()),
            Collections.singletonList(GenericRow.of((short) 3)));
    assertFallsBack(
        file.read().as(RowType.of(DataTypes.INT())), FallbackReason.COLUMN_TYPE, "{0=[3]}");
  }

  private DataFile maps(String... options) throws IOException {
    RowType type =
        RowType.builder()
            .field("m", DataTypes.MAP(DataTypes.STRING().notNull(), DataTypes.INT()))
            .build();
    GenericMap map = new GenericMap(Collections.singletonMap(BinaryString.fromString("k"), 4));
    return new DataFile(file(), type, Collections.singletonList(GenericRow.of(map)), options);
  }

  private Path file() {
    return directory.resolve("special.parquet");
  }

  private static void assertFallsBack(FileRead read, FallbackReason reason, String rows)
      throws IOException {
    long natives = RowsiftPaimon.nativeReads();
    long fallbacks = RowsiftPaimon.fallbacks().getOrDefault(reason, 0L);
    RemoteFiles files = new RemoteFiles();
    String message = assertThrows(RowsiftReadError.class, read.through(files)::rows).getMessage();
    assertTrue(message.contains("special.parquet (" + reason + ")"), message);
    for (String mode : new String[] {"off", "on", "verify"}) {
      assertEquals(rows, read.mode(mode).rows().toString(), mode);
    }
    assertEquals(fallbacks + 2, RowsiftPaimon.fallbacks().get(reason));
    assertEquals(natives, RowsiftPaimon.nativeReads());
    assertEquals(0, files.openStreams.get());
  }
}
