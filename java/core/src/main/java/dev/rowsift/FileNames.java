package dev.rowsift;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/** Gives the library the name that the JDK itself would give the system. */
final class FileNames {
  private FileNames() {}

  /**
   * Returns an absolute path of the default file system: UTF-8 on Windows, and elsewhere the bytes
   * that it holds. Its text loses those that the locale cannot decode, but its URI escapes each.
   */
  static byte[] bytesOf(Path path) {
    String text = path.toString();
    if (File.separatorChar != '/' || isAscii(text)) {
      return text.getBytes(StandardCharsets.UTF_8);
    }
    String escaped = path.toUri().getRawPath();
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    int at = 0;
    while (at < escaped.length()) {
      if (escaped.charAt(at) == '%') {
        bytes.write(Integer.parseInt(escaped.substring(at + 1, at + 3), 16));
        at += 3;
      } else {
        bytes.write(escaped.charAt(at++));
      }
    }
    return bytes.toByteArray();
  }

  private static boolean isAscii(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) > 0x7f) {
        return false;
      }
    }
    return true;
  }
}
