package dev.rowsift.host;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.List;
import java.util.concurrent.Callable;

/** A host that runs each {@link Job} in a class loader of its own, and prints what they leave. */
public final class ManyJobs {
  private ManyJobs() {}

  /** The thread-specific keys that the process can still make. */
  private static native int freeKeys();

  /** Takes the jar, the directory of {@link Job}, a library that counts keys, and a count. */
  public static void main(String[] arguments) throws Exception {
    URL[] path = {Paths.get(arguments[0]).toUri().toURL(), Paths.get(arguments[1]).toUri().toURL()};
    System.load(arguments[2]);
    int keys = freeKeys();
    long inherited = 0;
    for (int job = 0; job < Integer.parseInt(arguments[3]); job++) {
      inherited = Math.max(inherited, run(path));
      System.gc();
    }
    System.out.println("keys=" + (keys - freeKeys()));
    System.out.println("inheritedJobs=" + inherited);
    System.out.println("copies=" + copies());
    System.out.println("workers=" + workers());
    lines("/proc/self/status").stream()
        .filter(line -> line.startsWith("VmRSS"))
        .forEach(System.out::println);
  }

  private static long run(URL[] path) throws Exception {
    try (URLClassLoader loader = new URLClassLoader(path, null)) {
      Class<?> job = loader.loadClass("dev.rowsift.host.Job");
      return (Long) ((Callable<?>) job.getConstructor().newInstance()).call();
    }
  }

  private static long copies() throws IOException {
    return lines("/proc/self/maps").stream()
        .filter(line -> line.contains(" r-xp ") && line.contains("-librowsift.so"))
        .count();
  }

  private static int workers() {
    int workers = 0;
    for (File thread : new File("/proc/self/task").listFiles()) {
      try {
        workers += lines(thread + "/comm").contains("rowsift") ? 1 : 0;
      } catch (IOException ended) {
        // It is no longer a thread.
      }
    }
    return workers;
  }

  private static List<String> lines(String file) throws IOException {
    return Files.readAllLines(Paths.get(file), StandardCharsets.ISO_8859_1);
  }
}
