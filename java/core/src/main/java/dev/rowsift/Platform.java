package dev.rowsift;

import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Locale;

/** Names the directory of the jar that holds this machine's library, such as linux-x86_64. */
final class Platform {
  private Platform() {}

  static String current() {
    return name(
        System.getProperty("os.name"), System.getProperty("os.arch"), Paths.get("/proc/self/maps"));
  }

  /** {@code maps} lists the files that the process has mapped, on Linux. */
  static String name(String osName, String osArch, Path maps) {
    String os = os(osName.toLowerCase(Locale.ROOT));
    String name = os + "-" + architecture(osArch.toLowerCase(Locale.ROOT));
    return os.equals("linux") && usesMusl(maps) ? name + "-musl" : name;
  }

  private static String os(String name) {
    if (name.startsWith("mac") || name.startsWith("darwin")) {
      return "macos";
    }
    return name.startsWith("windows") ? "windows" : name.replaceAll("[^a-z0-9]", "");
  }

  private static String architecture(String name) {
    switch (name) {
      case "amd64":
      case "x64":
        return "x86_64";
      case "arm64":
        return "aarch64";
      default:
        return name;
    }
  }

  /** Asks which C library this process runs on; a machine can have both installed. */
  private static boolean usesMusl(Path maps) {
    // Unlike the streams of Files on Java 8, this one also reads for an interrupted thread.
    try (InputStream in = new FileInputStream(maps.toFile())) {
      BufferedReader lines =
          new BufferedReader(new InputStreamReader(in, StandardCharsets.ISO_8859_1));
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        if (line.contains("/ld-musl-") || line.contains("/libc.musl-")) {
          return true;
        }
      }
      return false;
    } catch (IOException | SecurityException unreadable) {
      return false;
    }
  }
}
