package dev.rowsift;

import static dev.rowsift.Failures.assertMentions;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.rowsift.host.ClassLoaders;
import dev.rowsift.host.ManyJobs;
import dev.rowsift.host.Probe;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.net.URISyntaxException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.JarFile;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The packaged jar, in JVMs that are set up as hosts set theirs up. */
class LoadingIT {
  private static final String JAR = location(Rowsift.class);
  private static final String HOST = location(Probe.class);

  @TempDir Path directory;

  private static String location(Class<?> type) {
    try {
      return Paths.get(type.getProtectionDomain().getCodeSource().getLocation().toURI()).toString();
    } catch (URISyntaxException e) {
      throw new AssertionError(e);
    }
  }

  private static String probe(Jvm jvm, String... options) throws Exception {
    return jvm.with(options)
        .with("-cp", JAR + File.pathSeparator + HOST, Probe.class.getName())
        .run();
  }

  private static String probe(String... options) throws Exception {
    return probe(new Jvm(), options);
  }

  private String installLibrary() throws IOException {
    String name = System.mapLibraryName("rowsift");
    try (InputStream library =
        Rowsift.class.getResourceAsStream("native/" + Platform.current() + "/" + name)) {
      Files.copy(library, directory.resolve(name));
    }
    return "-Drowsift.library.path=" + directory.resolve(name);
  }

  @Test
  void theJarAndItsLibraryAreOfOneVersion() throws IOException {
    try (JarFile jar = new JarFile(JAR)) {
      String version = jar.getManifest().getMainAttributes().getValue("Implementation-Version");
      assertEquals(version, Rowsift.version());
    }
    assertTrue(Rowsift.kernelName().matches("avx512|avx2|avx2-nopext|neon|scalar"));
  }

  @Test
  void noExtractedCopyIsLeftBehind() throws Exception {
    Path made = directory.resolve("made/on/demand");
    for (int start = 0; start < 3; start++) {
      assertMentions(Probe.WORKS, probe("-Drowsift.tmpdir=" + made));
      assertArrayEquals(new String[0], made.toFile().list());
    }
  }

  @Test
  void anInstalledLibraryNeedsNoDirectoryToExtractInto() throws Exception {
    String unusable = "-Djava.io.tmpdir=" + Files.createFile(directory.resolve("a-file"));
    assertMentions("-Drowsift.tmpdir", probe(unusable));
    assertMentions(Probe.WORKS, probe(unusable, installLibrary()));
  }

  @Test
  void aNoexecDirectoryNamesThePropertyToSet() throws Exception {
    // The mount exists only in the namespace of the JVM that is started.
    String mount = "mount -t tmpfs -o noexec none \"$0\" && exec \"$@\"";
    String[] launcher = {"unshare", "-rm", "sh", "-c", mount, directory.toString()};
    assumeTrue(canRun(launcher), "this system gives a test no mount namespace");
    String noexec = "-Djava.io.tmpdir=" + directory;
    String output = probe(new Jvm(launcher), noexec);
    assertMentions("unavailable", output);
    assertMentions("noexec, set -Drowsift.tmpdir", output);
    String other = "-Drowsift.tmpdir=" + System.getProperty("java.io.tmpdir");
    assertMentions(Probe.WORKS, probe(new Jvm(launcher), noexec, other));
  }

  private static boolean canRun(String... command) throws InterruptedException {
    try {
      return new ProcessBuilder(command).start().waitFor() == 0;
    } catch (IOException missing) {
      return false;
    }
  }

  @Test
  void theProbeSaysWhyNothingWasLoaded() throws Exception {
    assertMentions("-sparc/", probe("-Dos.arch=sparc"));
    Path absent = directory.resolve("absent.so");
    assertMentions(
        "unavailable: rowsift cannot load " + absent, probe("-Drowsift.library.path=" + absent));
  }

  @Test
  void classLoadersComeAndGo() throws Exception {
    for (String source : Arrays.asList("-Drowsift.tmpdir=" + directory, installLibrary())) {
      Jvm jvm = new Jvm().with(source, "-cp", HOST, ClassLoaders.class.getName(), JAR, HOST);
      assertMentions("every job ran", jvm.run());
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void classLoadersInTurnLeaveNoKeysCopiesThreadsOrHandles() throws Exception {
    String counter = System.getProperty("rowsift.test.panicking");
    String jobs = System.getProperty("rowsift.test.jobs", "60");
    Jvm jvm = new Jvm().with("-cp", HOST, ManyJobs.class.getName(), JAR, HOST, counter, jobs);
    Properties left = new Properties();
    left.load(new StringReader(jvm.run()));
    assertEquals("0", left.getProperty("keys"), left.toString());
    // The JVM unloads a library some time after it has collected the class loader.
    assertBetween(1, 10, left, "copies");
    assertBetween(0, 10, left, "workers");
    assertBetween(0, 10, left, "inheritedJobs");
  }

  private static void assertBetween(long least, long most, Properties figures, String name) {
    long figure = Long.parseLong(figures.getProperty(name));
    assertTrue(least <= figure && figure <= most, name + " in " + figures);
  }

  @ParameterizedTest
  @ValueSource(strings = {"interrupt", "directory", "stack", "small-stack", "heap"})
  void aHardFirstUseDoesNotTurnTheLibraryOff(String hardship) throws Exception {
    Jvm jvm = new Jvm().with("-Xmx16m", "-XX:+UseSerialGC");
    jvm.with("-Drowsift.tmpdir=" + directory.resolve("copies"));
    assertMentions("loaded", jvm.scenario(FirstUseScenario.class, hardship));
  }

  @Test
  void everyStaticInitializerRunsWhileTheLibraryLoads() throws Exception {
    Set<String> initialized = new TreeSet<>();
    FirstUse.classes()
        .forEach(type -> initialized.add(type.getName().replace('.', '/') + ".class"));
    Set<String> withInitializer = new TreeSet<>();
    try (FileSystem jar = FileSystems.newFileSystem(Paths.get(JAR), (ClassLoader) null);
        DirectoryStream<Path> classes =
            Files.newDirectoryStream(jar.getPath("/dev/rowsift"), "*.class")) {
      for (Path file : classes) {
        if (new String(Files.readAllBytes(file), UTF_8).contains("<clinit>")) {
          withInitializer.add("dev/rowsift/" + file.getFileName());
        }
      }
    }
    assertEquals(withInitializer, initialized);
  }

  @ParameterizedTest
  @ValueSource(strings = {"C", "C.UTF-8"})
  @EnabledOnOs(OS.LINUX)
  void aFileOpensByTheBytesOfItsNameInAnyLocale(String locale) throws Exception {
    Jvm jvm = new Jvm("env", "LC_ALL=" + locale);
    assertMentions("opened", jvm.scenario(FileNameScenario.class, directory.toString()));
  }

  @Test
  void aJarThatShadingHasRelocatedWorksBesideTheOriginal() throws Exception {
    String relocated = System.getProperty("rowsift.test.relocated");
    byte[] probe = Files.readAllBytes(Paths.get("src/test/java/dev/rowsift/host/Probe.java"));
    String text = new String(probe, UTF_8).replace("dev.rowsift", "vendor.shaded");
    Path source = Files.write(directory.resolve("Probe.java"), text.getBytes(UTF_8));
    String[] javac = {"-cp", relocated, "-d", directory.toString(), source.toString()};
    assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, javac));
    String path = String.join(File.pathSeparator, JAR, relocated, directory.toString());
    assertMentions(Probe.WORKS, new Jvm().with("-cp", path, "vendor.shaded.host.Probe").run());
  }

  @Test
  void itLoadsWithoutStackTraces() throws Exception {
    assertMentions(Probe.WORKS, probe("-XX:-StackTraceInThrowable"));
  }

  @Test
  void deniedNativeAccessIsGrantedToTheModuleByName() throws Exception {
    assumeTrue(Jvm.version() >= 24, "older JDKs cannot deny native access");
    String[] denied = {
      "--illegal-native-access=deny", "--module-path=" + JAR, "--add-modules=dev.rowsift"
    };
    String[] host = {"-cp", HOST, Probe.class.getName()};
    assertMentions("--enable-native-access=", new Jvm().with(denied).with(host).run());
    Jvm enabled = new Jvm().with(denied).with("--enable-native-access=dev.rowsift").with(host);
    assertEquals(Probe.WORKS, enabled.run().trim());
  }
}
