package dev.rowsift.paimon;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.util.Map;
import org.apache.paimon.options.Options;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.DelegatedFileStoreTable;
import org.apache.paimon.table.FallbackReadFileStoreTable;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.FormatTable;
import org.apache.paimon.table.Table;
import org.apache.paimon.table.source.DataTableScan;
import org.apache.paimon.table.source.InnerTableRead;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A table that makes Paimon read through rowsift in every JVM that it reaches, and that plans and
 * reads by the {@link DirectRoute} where it can. Every copy of it is wrapped too.
 */
final class RowsiftTable extends DelegatedFileStoreTable {
  private static final long serialVersionUID = 1L;
  private static final Logger LOG = LoggerFactory.getLogger(RowsiftPaimon.class);
  private static final PrivateField WRAPPED_FIRST = new PrivateField("wrappedFirst");

  private RowsiftTable(FileStoreTable table) {
    super(table);
  }

  /** Returns a {@link FileStoreTable} for one. */
  static Table wrap(Table table) {
    FormatChoice.takeOver();
    if (table instanceof RowsiftTable) {
      return table;
    } else if (table instanceof FallbackReadFileStoreTable) {
      return wrapMainBranch((FallbackReadFileStoreTable) table);
    } else if (table instanceof FileStoreTable) {
      return new RowsiftTable((FileStoreTable) table);
    }
    return table instanceof FormatTable ? leave(table, "it is a format table") : table;
  }

  /** Engines test for this class, so the wrapper goes inside it. */
  private static Table wrapMainBranch(FallbackReadFileStoreTable table) {
    try {
      return new FallbackReadFileStoreTable(
          (FileStoreTable) wrap(table.wrapped()), table.other(), (Boolean) WRAPPED_FIRST.of(table));
    } catch (ReflectiveOperationException | LinkageError e) {
      return leave(table, "it has a fallback branch");
    }
  }

  private static Table leave(Table table, String why) {
    LOG.warn(
        "rowsift cannot wrap {}, since {}. This JVM reads it through rowsift; another does so only"
            + " if it has used a wrapped table, or has rowsift's jar before Paimon's.",
        table.fullName(),
        why);
    return table;
  }

  private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
    in.defaultReadObject();
    FormatChoice.takeOver();
  }

  @Override
  public DataTableScan newScan() {
    return DirectRoute.scan(wrapped);
  }

  @Override
  public InnerTableRead newRead() {
    FormatChoice.insist(Settings.mode(Options.fromMap(options())), fullName());
    return DirectRoute.read(wrapped);
  }

  @Override
  public FileStoreTable copy(Map<String, String> dynamicOptions) {
    return (FileStoreTable) wrap(wrapped.copy(dynamicOptions));
  }

  @Override
  public FileStoreTable copy(TableSchema schema) {
    return (FileStoreTable) wrap(wrapped.copy(schema));
  }

  @Override
  public FileStoreTable copyWithoutTimeTravel(Map<String, String> dynamicOptions) {
    return (FileStoreTable) wrap(wrapped.copyWithoutTimeTravel(dynamicOptions));
  }

  @Override
  public FileStoreTable copyWithLatestSchema() {
    return (FileStoreTable) wrap(wrapped.copyWithLatestSchema());
  }

  @Override
  public FileStoreTable switchToBranch(String branch) {
    return (FileStoreTable) wrap(wrapped.switchToBranch(branch));
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof RowsiftTable && wrapped.equals(((RowsiftTable) other).wrapped);
  }

  @Override
  public int hashCode() {
    return wrapped.hashCode();
  }
}
