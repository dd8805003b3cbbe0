package dev.rowsift;

import static dev.rowsift.Failures.assertFails;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ByteSourceTest {
  private byte[] bytes;
  private ArraySource source;
  private ParquetFile file;
  private ParquetReader reader;

  @BeforeEach
  void open() throws IOException {
    bytes = Files.readAllBytes(Inputs.rows());
    source = new ArraySource(bytes);
    file = ParquetFile.open(source);
    reader = file.reader(null, null, new ParquetOptions());
  }

  @AfterEach
  void close() {
    reader.close();
    file.close();
  }

  /** The first 100 rows, through a source that does only what {@code read} does. */
  private List<String> readThrough(ArraySource.Hook read) throws IOException {
    ByteSource custom =
        new ByteSource() {
          @Override
          public long size() {
            return bytes.length;
          }

          @Override
          public void read(List<ReadRequest> requests) throws IOException {
            read.beforeRead(requests);
          }
        };
    try (ParquetFile other = file.withSource(custom)) {
      return Values.drain(other.reader(null, null, new ParquetOptions().limit(100).mergeGap(0)));
    }
  }

  @Test
  void readsRunOnTheCallersThreadEvenWhenOthersDecode() throws IOException {
    Set<Thread> threads = ConcurrentHashMap.newKeySet();
    source.hook = requests -> threads.add(Thread.currentThread());
    ParquetOptions options = new ParquetOptions().threads(4).readAhead(50_000);
    assertEquals(Inputs.ROWS, Values.drain(file.reader(null, null, options)).size());
    assertEquals(Collections.singleton(Thread.currentThread()), threads);
  }

  /** The calls that it takes to read a whole file, which is then closed. */
  private static long roundTrips(ParquetFile opened) throws IOException {
    try (ParquetFile whole = opened;
        ParquetReader rows = whole.reader(null, null, new ParquetOptions())) {
      for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
        batch.close();
      }
      return rows.counter(Counter.ROUND_TRIPS);
    }
  }

  @Test
  void aLocalSourceIsReadAsAPathIs() throws IOException {
    long ofPath = roundTrips(ParquetFile.open(Inputs.rows()));
    assertTrue(roundTrips(ParquetFile.open(source)) < ofPath);
    source.local = true;
    assertEquals(ofPath, roundTrips(ParquetFile.open(source)));
    assertEquals(ofPath, roundTrips(file.withSource(source)));
    try (FileChannel channel = FileChannel.open(Inputs.rows())) {
      assertEquals(ofPath, roundTrips(ParquetFile.open(ByteSource.of(channel))));
    }
  }

  @Test
  void theSourcesExceptionIsTheCauseAndRepeatsOnThatReaderAlone() throws IOException {
    IOException denied = new IOException("zugriff \0 verweigert 😀");
    source.failWith(denied);
    assertSame(denied, assertFails(IOException.class, "verweigert 😀", reader::next).getCause());
    assertSame(denied, assertThrows(IOException.class, () -> ParquetFile.open(source)).getCause());

    source.hook = requests -> {};
    assertSame(denied, assertThrows(IOException.class, reader::next).getCause());
    assertSame(denied, assertThrows(IOException.class, () -> reader.skip(1)).getCause());
    assertEquals(1, Values.drain(file.reader(null, null, new ParquetOptions().limit(1))).size());
  }

  @Test
  void anErrorIsNotPassedOffAsABadFile() {
    Error exhausted = new StackOverflowError();
    source.hook =
        requests -> {
          throw exhausted;
        };
    assertSame(exhausted, assertThrows(Error.class, reader::next));
    assertSame(exhausted, assertThrows(Error.class, () -> ParquetFile.open(source)));

    source.hook = requests -> {};
    assertSame(exhausted, assertThrows(Error.class, reader::next));
    assertSame(exhausted, assertThrows(Error.class, () -> reader.skip(1)));
    assertSame(exhausted, assertThrows(Error.class, () -> reader.estimate(Counter.ROWS)));
    assertSame(exhausted, assertThrows(Error.class, () -> reader.exportStream(at -> at)));
  }

  @Test
  void anErrorWhileAFailureIsPutIntoWordsStaysThatError() {
    Error exhausted = new StackOverflowError();
    source.failWith(
        new IOException() {
          private static final long serialVersionUID = 1L;

          @Override
          public String toString() {
            throw exhausted;
          }
        });
    assertSame(exhausted, assertThrows(Error.class, reader::next));
  }

  @Test
  void anInterruptedReaderLeavesASharedChannelOpen() throws IOException {
    try (FileChannel channel = FileChannel.open(Inputs.rows());
        ParquetFile shared = ParquetFile.open(ByteSource.of(channel));
        ParquetReader cancelled = shared.reader(null, null, new ParquetOptions())) {
      Thread.currentThread().interrupt();
      Throwable cause = assertThrows(IOException.class, cancelled::next).getCause();
      assertTrue(Thread.interrupted());
      assertInstanceOf(InterruptedIOException.class, cause);
      assertEquals(
          Inputs.ROWS, Values.drain(shared.reader(null, null, new ParquetOptions())).size());
    }
  }

  @Test
  void anExceptionThatCannotDescribeItselfIsStillTheCause() {
    IOException mute =
        new IOException() {
          private static final long serialVersionUID = 1L;

          @Override
          public String toString() {
            throw new UnsupportedOperationException();
          }
        };
    source.failWith(mute);
    assertSame(mute, assertThrows(IOException.class, reader::next).getCause());
  }

  @Test
  void requestsAreFilledInPiecesOfAnyKindAndOnAnyThread() throws IOException {
    List<String> rows =
        readThrough(
            requests -> {
              for (ReadRequest request : requests) {
                int offset = (int) request.offset();
                request.put(ByteBuffer.wrap(bytes, offset, 3).asReadOnlyBuffer());
                request.put(bytes, offset + 3, 0);
              }
              requests.parallelStream()
                  .forEach(each -> each.put(bytes, (int) each.offset() + 3, 2));
              for (ReadRequest request : requests) {
                int offset = (int) request.offset() + 5;
                request.readFrom(new ByteArrayInputStream(bytes, offset, bytes.length - offset));
              }
            });
    assertEquals(Values.expectedRows(LongStream.range(0, 100)), rows);
  }

  private void assertCause(Class<? extends Throwable> type, ArraySource.Hook read) {
    assertInstanceOf(type, assertThrows(IOException.class, () -> readThrough(read)).getCause());
  }

  @Test
  void aSourceThatGivesTooFewOrTooManyBytesFails() {
    assertCause(EOFException.class, requests -> {});
    assertCause(
        EOFException.class,
        requests -> requests.get(0).readFrom(new ByteArrayInputStream(bytes, 0, 1)));
    assertCause(
        IllegalArgumentException.class,
        requests -> requests.get(0).put(bytes, 0, requests.get(0).length() + 1));
    assertCause(IndexOutOfBoundsException.class, requests -> requests.get(0).put(bytes, -1, 1));
  }

  @Test
  void aRequestThatIsKeptCannotBeWrittenLater() {
    List<ReadRequest> kept = new ArrayList<>();
    assertCause(EOFException.class, kept::addAll);
    assertFails(IllegalStateException.class, "has returned", () -> kept.get(0).put(bytes, 0, 1));
  }

  @Test
  void aSourceCannotEnterTheReaderThatCalledIt() {
    source.hook = requests -> reader.next();
    Throwable cause = assertThrows(IOException.class, reader::next).getCause();
    Failures.assertMentions("in use", cause.getMessage());
  }

  @Test
  void closingUnderACallLetsItFinish() throws IOException {
    source.hook =
        requests -> {
          reader.close();
          file.close();
        };
    Batch batch = reader.next();
    assertNotNull(batch);
    assertEquals(Values.expectedRows(LongStream.range(0, batch.rows())), Values.rows(batch, 4));
    assertFails(IllegalStateException.class, "closed", reader::next);
  }

  @Test
  void aFileThatShrinksUnderItsChannelIsAnError(@TempDir Path directory) throws IOException {
    Path path = Files.write(directory.resolve("rows"), bytes);
    try (FileChannel channel =
            FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE);
        ParquetFile shrinking = ParquetFile.open(ByteSource.of(channel));
        ParquetReader rows = shrinking.reader(null, null, new ParquetOptions())) {
      channel.truncate(100);
      assertInstanceOf(EOFException.class, assertThrows(IOException.class, rows::next).getCause());
    }
  }
}
