package dev.rowsift.paimon;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.function.Supplier;

/** Stand-ins for Paimon's objects. They are proxies, since each release has other methods. */
final class Forwarding {
  private Forwarding() {}

  /** Returns an object that is {@code target} but for the answer of one method. */
  static <T> T replacing(Class<T> type, T target, String name, Supplier<Object> answer) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              try {
                return method.getName().equals(name)
                    ? answer.get()
                    : method.invoke(target, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            }));
  }
}
