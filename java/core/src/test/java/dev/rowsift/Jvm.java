package dev.rowsift;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs a program in a new JVM of the kind that runs the tests. */
final class Jvm {
  /** What -Xcheck:jni prints. */
  private static final Pattern JNI_WARNING =
      Pattern.compile("(in native method|JNI local refs|Calling other JNI functions).*");

  /** Drawn by Arrow Java when it loads, and by Java 8's launcher and management beans. */
  private static final Pattern NOT_OURS =
      Pattern.compile("bad class descriptor|from CallStaticObjectMethod");

  private final List<String> command = new ArrayList<>();

  /** {@code launcher} is a command that runs the JVM's own. */
  Jvm(String... launcher) {
    with(launcher);
    with(Paths.get(System.getProperty("java.home"), "bin", "java").toString(), "-Xcheck:jni");
    with("-Drowsift.test.files=" + System.getProperty("rowsift.test.files"));
  }

  static int version() {
    return Integer.parseInt(System.getProperty("java.specification.version").replace("1.", ""));
  }

  static void assertNoJniWarning(String output) {
    for (Matcher warnings = JNI_WARNING.matcher(output); warnings.find(); ) {
      assertTrue(NOT_OURS.matcher(warnings.group()).find(), warnings.group());
    }
  }

  Jvm with(String... arguments) {
    command.addAll(Arrays.asList(arguments));
    return this;
  }

  /** Runs a class of the tests, with all that they have on their class path. */
  String scenario(Class<?> main, String... arguments) throws IOException, InterruptedException {
    if (version() > 8) {
      with("--add-opens=java.base/java.nio=ALL-UNNAMED");
    }
    return with("-cp", System.getProperty("java.class.path"), main.getName()).with(arguments).run();
  }

  /** Returns all that it printed, after it has ended well. */
  String run() throws IOException, InterruptedException {
    Path log = Files.createTempFile("jvm", ".log");
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().remove("RUST_BACKTRACE");
    Process process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      boolean ended = process.waitFor(10, TimeUnit.MINUTES);
      String output = new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
      assertTrue(ended, output);
      assertEquals(0, process.exitValue(), output);
      assertNoJniWarning(output);
      return output;
    } finally {
      process.destroyForcibly();
      Files.delete(log);
    }
  }
}
