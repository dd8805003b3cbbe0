package dev.rowsift.paimon;

import org.apache.paimon.CoreOptions;
import org.apache.paimon.table.AppendOnlyFileStoreTable;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.PrimaryKeyFileStoreTable;
import org.apache.paimon.table.source.DataTableScan;
import org.apache.paimon.table.source.InnerTableRead;
import org.slf4j.LoggerFactory;

/**
 * Decides whether a table's scans and reads are ours or Paimon's.
 *
 * <p>Ours repeat some of Paimon's rules and reach its private members, so they serve only the
 * release that they were written for. No class of theirs is loaded on another.
 */
final class DirectRoute {
  private static final String RELEASE = "2\\.1([.-].*)?";
  private static final boolean FITS = fits();

  private DirectRoute() {}

  static DataTableScan scan(FileStoreTable table) {
    DataTableScan stock = table.newScan();
    return serves(table) ? DirectScan.replacing(stock, table) : stock;
  }

  static InnerTableRead read(FileStoreTable table) {
    return serves(table) ? DirectRead.of(table) : table.newRead();
  }

  private static boolean serves(FileStoreTable table) {
    // Any other class has wrapped the table for a purpose, such as checking privileges.
    Class<?> kind = table.getClass();
    if (!FITS || kind != AppendOnlyFileStoreTable.class && kind != PrimaryKeyFileStoreTable.class) {
      return false;
    }
    CoreOptions core = table.coreOptions();
    return Settings.mode(core.toConfiguration()) != Mode.OFF
        && Settings.directRoute(core.toConfiguration())
        && !core.queryAuthEnabled()
        && core.blobViewField().isEmpty();
  }

  private static boolean fits() {
    if (PaimonVersion.MISFIT != null
        || PaimonVersion.NUMBER == null
        || !PaimonVersion.NUMBER.matches(RELEASE)) {
      return false;
    }
    try {
      PrivateMembers.link();
      return true;
    } catch (LinkageError e) {
      LoggerFactory.getLogger(RowsiftPaimon.class)
          .warn("rowsift leaves planning to this Paimon, whose classes it does not know", e);
      return false;
    }
  }
}
