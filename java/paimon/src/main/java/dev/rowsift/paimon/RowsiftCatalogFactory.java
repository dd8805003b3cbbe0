package dev.rowsift.paimon;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.catalog.CatalogFactory;
import org.apache.paimon.factories.FactoryUtil;
import org.apache.paimon.fs.FileIO;
import org.apache.paimon.fs.Path;
import org.apache.paimon.options.CatalogOptions;
import org.apache.paimon.options.Options;

/**
 * The catalog of {@code metastore=rowsift}: the one that {@code rowsift.metastore} names, with
 * tables that read through rowsift.
 *
 * <p>Paimon constructs every factory together, so constructing this one does nothing that could
 * fail.
 */
public final class RowsiftCatalogFactory implements CatalogFactory {
  private static final String IDENTIFIER = "rowsift";
  private static final String PREFIX = "rowsift.";
  private static final String REAL_METASTORE = "rowsift.metastore";

  /** For {@link java.util.ServiceLoader}. */
  public RowsiftCatalogFactory() {}

  @Override
  public String identifier() {
    return IDENTIFIER;
  }

  @Override
  public Catalog create(CatalogContext context) {
    // The real catalog hands its options to every table, so it must see none of ours.
    Map<String, String> theirs = new HashMap<>();
    Map<String, String> ours = new HashMap<>();
    context.options().toMap().forEach((k, v) -> (k.startsWith(PREFIX) ? ours : theirs).put(k, v));
    String named = ours.remove(REAL_METASTORE);
    String metastore = named == null ? "filesystem" : named.trim().toLowerCase(Locale.ROOT);
    if (metastore.equals(IDENTIFIER)) {
      throw new IllegalArgumentException(
          REAL_METASTORE + " must name the real metastore, such as filesystem, hive or rest");
    }
    theirs.put(CatalogOptions.METASTORE.key(), metastore);
    Catalog real =
        CatalogFactory.createUnwrappedCatalog(
            withOptions(context, Options.fromMap(theirs)), loaderOf(metastore));
    return RowsiftCatalog.over(real, ours);
  }

  /**
   * Paimon calls this if the other form throws that something is unsupported. So it throws again.
   */
  @Override
  public Catalog create(FileIO fileIO, Path warehouse, CatalogContext context) {
    return create(context);
  }

  private static CatalogContext withOptions(CatalogContext context, Options options) {
    try {
      return CatalogContext.create(
          options, context.hadoopConf(), context.preferIO(), context.fallbackIO());
    } catch (IllegalStateException noHadoop) {
      return CatalogContext.create(options, context.preferIO(), context.fallbackIO());
    }
  }

  /** Paimon does not pass on the loader that it was given, and a job's jar may hold the catalog. */
  private static ClassLoader loaderOf(String metastore) {
    ClassLoader own = RowsiftCatalogFactory.class.getClassLoader();
    ClassLoader job = Thread.currentThread().getContextClassLoader();
    boolean known = FactoryUtil.discoverIdentifiers(own, CatalogFactory.class).contains(metastore);
    return known || job == null ? own : job;
  }
}
