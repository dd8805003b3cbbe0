package dev.rowsift.paimon;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.paimon.factories.FormatFactoryUtil;
import org.apache.paimon.format.FileFormat;
import org.apache.paimon.format.FileFormatFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes Paimon take our Parquet format, wherever our jar stands.
 *
 * <p>Paimon takes the first factory in a list that it caches by a soft reference. We put a list
 * there that starts with ours, and hold it. Nothing holds us in turn but that soft reference, so a
 * job's class loader can still be collected.
 */
final class FormatChoice {
  private static final Logger LOG = LoggerFactory.getLogger(RowsiftPaimon.class);
  private static final AtomicBoolean WARNED = new AtomicBoolean();

  private static volatile List<FileFormatFactory> held;

  private FormatChoice() {}

  /** Returns why Paimon keeps its own format, or null if it has ours. */
  static Throwable takeOver() {
    ClassLoader paimon = FileFormat.class.getClassLoader();
    try {
      Object chosen = FormatFactoryUtil.discoverFactory(paimon, RowsiftFormatFactory.IDENTIFIER);
      if (!(chosen instanceof RowsiftFormatFactory)) {
        putFirst(paimon);
      }
      return null;
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      return e;
    }
  }

  /** Takes over for a read, or says that it cannot. */
  static void insist(Mode mode, String table) {
    Throwable obstacle = mode == Mode.OFF ? null : takeOver();
    if (obstacle == null) {
      return;
    }
    String why =
        "rowsift cannot make Paimon take its Parquet format for "
            + table
            + "; put its jar before Paimon's, in the same class loader: "
            + obstacle;
    if (mode == Mode.REQUIRED) {
      throw new RowsiftReadError("rowsift.mode is required, but " + why, obstacle);
    }
    if (!WARNED.getAndSet(true)) {
      LOG.warn(why, obstacle);
    }
  }

  @SuppressWarnings("unchecked")
  private static synchronized void putFirst(ClassLoader paimon)
      throws ReflectiveOperationException {
    Field cache = FormatFactoryUtil.class.getDeclaredField("FACTORIES");
    Method known = FormatFactoryUtil.class.getDeclaredMethod("getFactories", ClassLoader.class);
    AccessibleObject.setAccessible(new AccessibleObject[] {cache, known}, true);
    List<FileFormatFactory> factories =
        new ArrayList<>((List<FileFormatFactory>) known.invoke(null, paimon));
    // An earlier job's copy of our jar would be kept loaded.
    factories.removeIf(f -> f.getClass().getName().equals(RowsiftFormatFactory.class.getName()));
    factories.add(0, new RowsiftFormatFactory());
    held = factories;
    cache
        .getType()
        .getMethod("put", Object.class, Object.class)
        .invoke(cache.get(null), paimon, held);
  }
}
