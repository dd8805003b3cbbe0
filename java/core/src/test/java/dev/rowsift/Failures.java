package dev.rowsift;

import static org.junit.jupiter.api.Assertions.assertThrowsExactly;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.function.Executable;

/** Checks that a failure has the right type, and names its cause. */
final class Failures {
  private Failures() {}

  static <T extends Throwable> T assertFails(Class<T> type, String words, Executable call) {
    T thrown = assertThrowsExactly(type, call);
    assertMentions(words, thrown.getMessage());
    return thrown;
  }

  static void assertMentions(String words, String text) {
    assertTrue(text.contains(words), () -> "no \"" + words + "\" in: " + text);
  }
}
