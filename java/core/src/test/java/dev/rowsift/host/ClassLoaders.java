package dev.rowsift.host;

import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Paths;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/** A host that gives each job a class loader, and drops one job's while the next one loads. */
public final class ClassLoaders {
  private ClassLoaders() {}

  /** Takes the jar and the directory of {@link Probe}. */
  public static void main(String[] arguments) throws Exception {
    URL[] path = {Paths.get(arguments[0]).toUri().toURL(), Paths.get(arguments[1]).toUri().toURL()};
    try (URLClassLoader longLived = new URLClassLoader(path, null)) {
      WeakReference<ClassLoader> ended = job(path);
      probe(longLived);
      for (int round = 0; round < 5; round++) {
        FutureTask<WeakReference<ClassLoader>> next = new FutureTask<>(() -> job(path));
        new Thread(next).start();
        awaitCollection(ended);
        ended = next.get();
        probe(longLived);
      }
    }
    System.out.println("every job ran and was unloaded");
  }

  private static WeakReference<ClassLoader> job(URL[] path) throws Exception {
    try (URLClassLoader loader = new URLClassLoader(path, null)) {
      probe(loader);
      return new WeakReference<>(loader);
    }
  }

  private static void probe(ClassLoader loader) throws Exception {
    Class<?> probe = loader.loadClass("dev.rowsift.host.Probe");
    Object result = ((Callable<?>) probe.getConstructor().newInstance()).call();
    if (!Probe.WORKS.equals(result)) {
      throw new AssertionError(result);
    }
  }

  private static void awaitCollection(WeakReference<ClassLoader> loader) throws Exception {
    for (int tries = 0; loader.get() != null; tries++) {
      if (tries == 200) {
        throw new AssertionError("something keeps a closed class loader alive");
      }
      System.gc();
      Thread.sleep(10);
    }
  }
}
