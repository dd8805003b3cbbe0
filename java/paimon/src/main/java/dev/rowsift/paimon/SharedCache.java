package dev.rowsift.paimon;

import dev.rowsift.Cache;
import dev.rowsift.ParquetFile;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import org.apache.paimon.format.FormatReaderFactory.Context;

/** The one cache of this class loader's readers, as large as any of their tables has asked for. */
final class SharedCache {
  /** Paimon puts one in the name of each file that it writes, and never writes that file again. */
  private static final Pattern UUID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  private static volatile Cache cache;

  private SharedCache() {}

  /** Needs the native library, which {@link #count} never loads. */
  static synchronized Cache ofAtLeast(long bytes) {
    if (cache == null || cache.capacity() < bytes) {
      // The smaller one is left to the collector, since a reader may be opening with it.
      cache = new Cache(bytes);
    }
    return cache;
  }

  /** Returns the file under a name that no other bytes have. The two are closed separately. */
  static ParquetFile identify(ParquetFile file, Context context) throws FileBytes.StreamFailure {
    String name = context.filePath().toString();
    if (!UUID.matcher(context.filePath().getName()).find()) {
      try {
        name += "\0" + context.fileIO().getFileStatus(context.filePath()).getModificationTime();
      } catch (IOException | RuntimeException e) {
        throw new FileBytes.StreamFailure(e);
      }
    }
    return file.withIdentity(name.getBytes(StandardCharsets.UTF_8));
  }

  static long count(ToLongFunction<Cache> counter) {
    return cache == null ? 0 : counter.applyAsLong(cache);
  }
}
