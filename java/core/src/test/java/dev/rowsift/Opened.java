package dev.rowsift;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;

/** A handle of each kind, and every public call on them, so that no new method goes untested. */
final class Opened implements AutoCloseable {
  private final ByteSource source;
  private final Selection selection = Selection.fromRanges(0, 150);
  private final SelectionReader positions = selection.reader();
  private final Cache cache = new Cache(1 << 20);
  private final ParquetFile file;
  private final ParquetReader rows;

  Opened(ByteSource source) throws IOException {
    this.source = source;
    file = ParquetFile.open(source);
    rows = file.reader(selection, null, new ParquetOptions().batchSize(10));
  }

  /** Every method of a handle but {@code close}. */
  static List<Method> calls() {
    List<Method> calls = new ArrayList<>();
    for (Class<?> type :
        Arrays.asList(
            Selection.class,
            SelectionReader.class,
            ParquetFile.class,
            ParquetReader.class,
            Cache.class)) {
      for (Method method : type.getDeclaredMethods()) {
        int modifiers = method.getModifiers();
        if (Modifier.isPublic(modifiers)
            && !Modifier.isStatic(modifiers)
            && !method.getName().equals("close")) {
          calls.add(method);
        }
      }
    }
    return calls;
  }

  /** Calls it with good arguments, and closes what it returns. */
  void call(Method method) throws Throwable {
    Object[] arguments = Arrays.stream(method.getParameterTypes()).map(this::instance).toArray();
    try {
      Object result = method.invoke(instance(method.getDeclaringClass()), arguments);
      if (result instanceof AutoCloseable) {
        ((AutoCloseable) result).close();
      }
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  private Object instance(Class<?> type) {
    if (type.isPrimitive()) {
      return 1;
    }
    Object[] instances = {
      selection,
      positions,
      file,
      rows,
      source,
      new ParquetOptions().cache(cache),
      new long[8],
      new int[8],
      new byte[8],
      "key",
      Filter.test("id", Op.LT, Literal.of(120)),
      Precision.EXACT,
      cache,
      BitmapFormat.ROARING32,
      Counter.ROWS,
      (LongFunction<?>) address -> null,
      (LongConsumer) position -> {}
    };
    return Arrays.stream(instances).filter(type::isInstance).findFirst().get();
  }

  @Override
  public void close() {
    selection.close();
    file.close();
    rows.close();
    positions.close();
    cache.close();
  }
}
