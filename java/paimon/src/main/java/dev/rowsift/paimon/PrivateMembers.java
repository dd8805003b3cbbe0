package dev.rowsift.paimon;

import java.io.IOException;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import org.apache.paimon.globalindex.DataEvolutionBatchScan;
import org.apache.paimon.globalindex.GlobalIndexerFactoryUtils;
import org.apache.paimon.globalindex.btree.BTreeGlobalIndexer;
import org.apache.paimon.globalindex.btree.BTreeIndexReader;
import org.apache.paimon.operation.RawFileSplitRead;
import org.apache.paimon.shade.org.roaringbitmap.longlong.Roaring64NavigableMap;
import org.apache.paimon.sst.BlockIterator;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.table.source.InnerTableRead;
import org.apache.paimon.utils.ExceptionUtils;
import org.apache.paimon.utils.RoaringBitmap32;
import org.apache.paimon.utils.RoaringNavigableMap64;

/** All that the direct route needs of Paimon 2.1 and that is not public. It is found at once. */
final class PrivateMembers {
  static final Field DATA_SCAN = field(DataEvolutionBatchScan.class, "batchScan");
  static final Method EVALUATE_INDEX = method(DataEvolutionBatchScan.class, "evalGlobalIndex");
  static final Method READ_POSITIONS =
      method(RawFileSplitRead.class, "createFileReader", DataSplit.class, RoaringBitmap32.class);
  static final Field INDEXERS = field(GlobalIndexerFactoryUtils.class, "factories");
  static final Field BLOCK_CACHE = field(BTreeGlobalIndexer.class, "cacheManager");
  static final Field BLOCKS = field(BTreeIndexReader.class, "reader");
  static final Field BLOCK_INPUT = field(BlockIterator.class, "input");
  static final Field INDEX_VERSION = field(BTreeIndexReader.class, "fileVersion");
  static final Field INNER_32 = field(RoaringBitmap32.class, "roaringBitmap");
  static final Field INNER_64 = field(RoaringNavigableMap64.class, "roaring64NavigableMap");
  static final Field BUCKETS = field(Roaring64NavigableMap.class, "highToBitmap");

  private PrivateMembers() {}

  /** Throws a {@link LinkageError} if a member is missing, or a read has a setting that we lack. */
  static void link() {
    for (Method method : InnerTableRead.class.getMethods()) {
      if (Arrays.stream(DirectRead.class.getDeclaredMethods())
          .noneMatch(ours -> ours.getName().equals(method.getName()))) {
        throw new NoSuchMethodError("rowsift does not pass on " + method);
      }
    }
  }

  @SuppressWarnings("unchecked")
  static <T> T get(Field field, Object owner) {
    try {
      return (T) field.get(owner);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Throws what the method throws. */
  @SuppressWarnings("unchecked")
  static <T> T call(Method method, Object owner, Object... arguments) throws IOException {
    try {
      return (T) method.invoke(owner, arguments);
    } catch (InvocationTargetException e) {
      ExceptionUtils.tryRethrowIOException(e.getCause());
      throw new IOException(e.getCause());
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Field field(Class<?> type, String name) {
    try {
      return open(type.getDeclaredField(name));
    } catch (NoSuchFieldException e) {
      throw new NoSuchFieldError(type.getName() + "." + name);
    }
  }

  private static Method method(Class<?> type, String name, Class<?>... parameters) {
    try {
      return open(type.getDeclaredMethod(name, parameters));
    } catch (NoSuchMethodException e) {
      throw new NoSuchMethodError(e.getMessage());
    }
  }

  private static <T extends AccessibleObject> T open(T member) {
    member.setAccessible(true);
    return member;
  }
}
