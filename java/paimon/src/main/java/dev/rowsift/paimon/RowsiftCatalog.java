package dev.rowsift.paimon;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.paimon.PagedList;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.CatalogLoader;
import org.apache.paimon.catalog.DelegateCatalog;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.table.DataTable;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.FormatTable;
import org.apache.paimon.table.Table;
import org.apache.paimon.table.system.SystemTableLoader;

/** Another catalog, whose tables come back wrapped. Everything else is that catalog's. */
// Any catalog may throw InterruptedException from close.
@SuppressWarnings("try")
final class RowsiftCatalog extends DelegateCatalog {
  /** Our options for the tables that do not set them. */
  private final Map<String, String> defaults;

  private RowsiftCatalog(Catalog real, Map<String, String> defaults) {
    super(real);
    this.defaults = defaults;
  }

  /** Returns the supertype, so that a caller is verified without loading this class. */
  static Catalog over(Catalog real, Map<String, String> defaults) {
    return new RowsiftCatalog(real, defaults);
  }

  @Override
  public CatalogLoader catalogLoader() {
    return new Loader(wrapped.catalogLoader(), defaults);
  }

  @Override
  public Table getTable(Identifier identifier) throws TableNotExistException {
    Table table = wrapped.getTable(identifier);
    if (!identifier.isSystemTable() || !(table instanceof DataTable)) {
      return wrap(table);
    }
    // This system table reads data files, so it is made anew over the wrapped table.
    Identifier origin =
        new Identifier(
            identifier.getDatabaseName(),
            identifier.getTableName(),
            identifier.getBranchName(),
            null);
    return SystemTableLoader.load(
        identifier.getSystemTableName(), (FileStoreTable) getTable(origin));
  }

  @Override
  public Table getTableById(String id) throws TableIdNotExistException {
    return wrap(wrapped.getTableById(id));
  }

  @Override
  public List<Table> listTableDetails(String database) throws DatabaseNotExistException {
    return wrap(wrapped.listTableDetails(database));
  }

  @Override
  public PagedList<Table> listTableDetailsPaged(
      String database, Integer most, String token, String namePattern, String type)
      throws DatabaseNotExistException {
    PagedList<Table> page = wrapped.listTableDetailsPaged(database, most, token, namePattern, type);
    return new PagedList<>(wrap(page.getElements()), page.getNextPageToken());
  }

  private List<Table> wrap(List<Table> tables) {
    return tables.stream().map(this::wrap).collect(Collectors.toList());
  }

  private Table wrap(Table table) {
    Map<String, String> unset = new HashMap<>(defaults);
    unset.keySet().removeAll(table.options().keySet());
    if (unset.isEmpty()) {
      return RowsiftTable.wrap(table);
    }
    if (table instanceof FileStoreTable) {
      return RowsiftTable.wrap(((FileStoreTable) table).copyWithoutTimeTravel(unset));
    }
    return RowsiftTable.wrap(table instanceof FormatTable ? table.copy(unset) : table);
  }

  private static final class Loader implements CatalogLoader {
    private static final long serialVersionUID = 1L;

    private final CatalogLoader real;
    private final HashMap<String, String> defaults;

    Loader(CatalogLoader real, Map<String, String> defaults) {
      this.real = real;
      this.defaults = new HashMap<>(defaults);
    }

    @Override
    public Catalog load() {
      return over(real.load(), defaults);
    }
  }
}
