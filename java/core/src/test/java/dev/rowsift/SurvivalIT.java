package dev.rowsift;

import static dev.rowsift.Failures.assertMentions;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Whatever could take a JVM down, each in a JVM of its own. */
class SurvivalIT {
  @Test
  void aPanicBehindAnyNativeIsAnException() throws Exception {
    String library = "-Drowsift.library.path=" + System.getProperty("rowsift.test.panicking");
    assertMentions("survived", new Jvm().with(library).scenario(PanicScenario.class));
  }

  @Test
  void runningOutOfHeapOrStackIsAnErrorAndLosesNoRows() throws Exception {
    assertMentions(
        "survived",
        new Jvm().with("-Xmx32m", "-XX:+UseSerialGC").scenario(ExhaustionScenario.class));
  }

  @Test
  void theDeepestSchemaGivesRowsOrAnOverflowOnAnyStack() throws Exception {
    assertMentions("survived", new Jvm().scenario(DeepSchemaScenario.class));
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void earlyClosesAndFailingSourcesLeakNothing() throws Exception {
    Jvm steady = new Jvm().with("-Xms64m", "-Xmx64m", "-XX:+AlwaysPreTouch");
    steady.with("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");
    assertMentions("nothing leaked", steady.scenario(LeakScenario.class));
  }

  /** -Xcheck:jni only prints, so the JVM of the unit tests keeps a log. */
  @Test
  void theUnitTestsDrewNoJniWarning() throws Exception {
    byte[] bytes = Files.readAllBytes(Paths.get(System.getProperty("rowsift.test.log")));
    String log = new String(bytes, StandardCharsets.UTF_8);
    assertMentions("-Xcheck:jni", log);
    Jvm.assertNoJniWarning(log);
  }
}
