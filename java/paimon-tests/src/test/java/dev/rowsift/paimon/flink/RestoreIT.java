package dev.rowsift.paimon.flink;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.rowsift.paimon.Routes;
import dev.rowsift.paimon.RowsiftPaimon;
import dev.rowsift.paimon.fixtures.Indexes;
import dev.rowsift.paimon.fixtures.Jvm;
import dev.rowsift.paimon.fixtures.SampleRows;
import dev.rowsift.paimon.fixtures.SampleTables;
import dev.rowsift.paimon.fixtures.Warehouse;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.state.CheckpointListener;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.table.data.RowData;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.flink.source.FlinkSourceBuilder;
import org.apache.paimon.globalindex.IndexedSplit;
import org.apache.paimon.predicate.PredicateBuilder;
import org.apache.paimon.table.FileStoreTable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A job dies in the middle of an indexed split, and goes on from its checkpoint with the other
 * reader.
 */
class RestoreIT {
  private static final int ROWS = 18_000;

  /** Paimon emits the column groups of one range as one batch, and no checkpoint splits a batch. */
  private static final int RANGES = 6;

  @TempDir Path directory;

  /** The job. Arguments: the directory, "true" to wrap the table, and a checkpoint or "". */
  public static void main(String[] arguments) throws Exception {
    FileStoreTable table = new Warehouse(Paths.get(arguments[0])).table("narrow");
    boolean wrapped = Boolean.parseBoolean(arguments[1]);
    Configuration configuration = FlinkIT.onLoopback();
    configuration.setString("parallelism.default", "1");
    configuration.setString("restart-strategy.type", "none");
    configuration.setString("execution.checkpointing.interval", "100 ms");
    configuration.setString("execution.checkpointing.dir", "file:" + arguments[0] + "/checkpoints");
    if (!arguments[2].isEmpty()) {
      configuration.setString("execution.state-recovery.path", "file:" + arguments[2]);
    }
    StreamExecutionEnvironment flink =
        StreamExecutionEnvironment.createLocalEnvironment(configuration);
    new FlinkSourceBuilder(wrapped ? RowsiftPaimon.wrap(table) : table)
        .env(flink)
        .sourceBounded(true)
        .predicate(new PredicateBuilder(table.rowType()).equal(1, 1))
        .build()
        .map(new Tally(arguments[2].isEmpty()))
        .sinkTo(new DiscardingSink<>());
    flink.execute();
    System.out.println("total " + Tally.total);
    System.out.println(wrapped ? "direct splits " + Routes.directSplits() : "stock");
    // Flink leaves threads behind.
    System.exit(0);
  }

  private static long mix(long hash, int key, String payload) {
    return 31 * hash + key + payload.hashCode();
  }

  /** Hashes the rows in their order. The first job halts at a checkpoint that has some of them. */
  private static final class Tally
      implements MapFunction<RowData, Integer>, CheckpointedFunction, CheckpointListener {
    private static final long serialVersionUID = 1L;
    static volatile String total;

    private final boolean dies;
    private long[] countAndHash = new long[2];
    private long haltAt = -1;
    private transient ListState<long[]> state;

    Tally(boolean dies) {
      this.dies = dies;
    }

    @Override
    public Integer map(RowData row) throws InterruptedException {
      countAndHash[1] = mix(countAndHash[1], row.getInt(0), row.getString(2).toString());
      total = ++countAndHash[0] + " " + countAndHash[1];
      if (dies && countAndHash[0] > 1500) {
        Thread.sleep(1);
      }
      return row.getInt(0);
    }

    @Override
    public void initializeState(FunctionInitializationContext context) throws Exception {
      state =
          context
              .getOperatorStateStore()
              .getListState(new ListStateDescriptor<>("tally", long[].class));
      state.get().forEach(restored -> countAndHash = restored);
      System.out.println("from row " + countAndHash[0]);
    }

    @Override
    public void snapshotState(FunctionSnapshotContext context) throws Exception {
      state.update(Collections.singletonList(countAndHash.clone()));
      if (dies && haltAt < 0 && countAndHash[0] > 1500) {
        haltAt = context.getCheckpointId();
      }
    }

    @Override
    public void notifyCheckpointComplete(long checkpoint) {
      if (haltAt >= 0 && checkpoint >= haltAt) {
        Runtime.getRuntime().halt(0);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void noRowIsLostOrRepeated(boolean startsWithTheJar) throws Exception {
    FileStoreTable table =
        SampleTables.narrowWithDeletionVectors(new Warehouse(directory), ROWS, RANGES);
    Indexes.deleteFromRange(
        table, BinaryRow.EMPTY_ROW, 0, IntStream.range(0, ROWS / RANGES).filter(i -> i % 7 == 0));
    int[] keys =
        IntStream.range(0, ROWS)
            .filter(i -> (i >= ROWS / RANGES || i % 7 != 0) && SampleRows.flag(i) == 1)
            .toArray();
    long hash = 0;
    for (int key : keys) {
      hash = mix(hash, key, "payload-" + key);
    }

    run(startsWithTheJar, "");
    Path checkpoint;
    try (Stream<Path> files = Files.walk(directory.resolve("checkpoints"))) {
      checkpoint = files.filter(file -> file.endsWith("_metadata")).findAny().get();
    }
    String stored = "";
    for (File file : checkpoint.getParent().toFile().listFiles()) {
      stored += new String(Files.readAllBytes(file.toPath()), StandardCharsets.ISO_8859_1);
    }
    assertTrue(stored.contains(IndexedSplit.class.getName()) && !stored.contains("BitmapSplit"));
    List<String> lines = run(!startsWithTheJar, checkpoint.getParent().toString());
    String from = lines.stream().filter(line -> line.startsWith("from row ")).findAny().get();
    int restored = Integer.parseInt(from.split(" ")[2]);
    assertTrue(restored > 0 && restored < keys.length, from);
    assertTrue(lines.contains("total " + keys.length + " " + hash), "" + lines);
    assertTrue(lines.contains(startsWithTheJar ? "stock" : "direct splits 1"), "" + lines);
  }

  private List<String> run(boolean withJar, String checkpoint) throws Exception {
    Path jar = Jvm.home(RowsiftPaimon.class);
    Jvm jvm = FlinkIT.jvm().without(jar);
    return (withJar ? jvm.last(jar) : jvm)
        .run(0, RestoreIT.class, "" + directory, "" + withJar, checkpoint);
  }
}
