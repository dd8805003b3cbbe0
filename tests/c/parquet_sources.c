// Files in memory and behind a read function: who is released when, and where failures go.

#include "parquet.h"

static const uint64_t ROWS[] = {5, 50005, 99995};
static source sample;

static void memory_is_released_once_after_its_last_reader(void) {
  source owner = sample;
  rowsift_parquet_file *file;
  OK(rowsift_parquet_file_open_memory(owner.bytes, owner.size, &owner, release_source, &file,
                                      &error));
  rowsift_parquet_reader *reader = open_rows(file, ROWS, 3, NULL);
  rowsift_parquet_file_release(file);
  CHECK(owner.releases == 0);
  check_rest(reader, ROWS, 3);
  CHECK(owner.releases == 1);

  OK(rowsift_parquet_file_open_memory(owner.bytes, owner.size, NULL, NULL, &file, &error));
  rowsift_parquet_file_release(file);
}

static void the_counters_are_the_calls_that_a_source_gets(void) {
  source host = sample;
  rowsift_parquet_file *file;
  // Given only the footer, the file holds no offset index yet.
  const uint8_t *trailer = host.bytes + host.size - 8;
  const size_t footer_len = trailer[0] | trailer[1] << 8;
  OK(rowsift_parquet_file_open_source(&host, host.size, read_source, release_source,
                                      trailer - footer_len, footer_len, &file, &error));
  rowsift_parquet_reader *reader = open_rows(file, ROWS, 3, NULL);
  uint64_t pages;
  OK(rowsift_parquet_reader_estimate(reader, ROWSIFT_COUNTER_PAGES_READ, &pages, &error));
  host.calls = host.requests = 0;
  struct ArrowArray batch;
  size_t rows;
  OK(rowsift_parquet_reader_next(reader, &batch, &rows, &error));
  CHECK(host.calls > 0 && counter(reader, ROWSIFT_COUNTER_ROUND_TRIPS) == host.calls);
  CHECK(counter(reader, ROWSIFT_COUNTER_REQUESTS) == host.requests);
  CHECK(counter(reader, ROWSIFT_COUNTER_INDEX_BYTES) > 0);
  rowsift_parquet_file_release(file);
  check_rest(reader, ROWS + 1, 2);
  CHECK(host.releases == 1);
  check_row(&batch, 0, ROWS[0]);
  batch.release(&batch);
}

static void a_footer_in_hand_and_a_source_for_each_query(void) {
  source first = sample, second = sample;
  rowsift_parquet_file *shared, *own;
  const size_t tail = sample.size / 2;
  OK(rowsift_parquet_file_open_source(&first, first.size, read_source, release_source,
                                      first.bytes + first.size - tail, tail, &shared, &error));
  OK(rowsift_parquet_file_with_source(shared, &second, read_source, release_source, &own, &error));
  rowsift_parquet_file_release(shared);
  check_rest(open_rows(own, ROWS, 3, NULL), ROWS, 3);
  CHECK(first.calls == 0 && first.releases == 1 && second.calls > 0 && second.releases == 0);
  rowsift_parquet_file_release(own);
  CHECK(second.releases == 1);
}

static void release_runs_once_however_opening_fails(void) {
  source host = sample;
  rowsift_parquet_file *file;
  host.size /= 2;
  FAILS(ROWSIFT_CORRUPT, open_source(&host, &file));
  CHECK(file == NULL && host.releases == 1);
  FAILS(ROWSIFT_CORRUPT,
        rowsift_parquet_file_open_memory(NULL, 0, &host, release_source, &file, &error));
  const rowsift_status refused[] = {
      open_source(&host, NULL),
      rowsift_parquet_file_open_source(&host, 99, NULL, release_source, NULL, 0, &file, NULL),
      rowsift_parquet_file_open_source(&host, 99, read_source, release_source, NULL, 9, &file,
                                       NULL),
      rowsift_parquet_file_open_memory(NULL, 99, &host, release_source, &file, NULL),
      rowsift_parquet_file_open_memory(host.bytes, 99, &host, release_source, NULL, NULL),
      rowsift_parquet_file_with_source(NULL, &host, read_source, release_source, &file, NULL),
  };
  const size_t count = sizeof refused / sizeof *refused;
  for (size_t i = 0; i < count; i++) CHECK(refused[i] == ROWSIFT_INVALID_ARGUMENT);
  CHECK(host.releases == 2 + count);
}

static void any_failure_of_a_source_is_io_whatever_it_says(void) {
  char endless[600] = {0};
  memset(endless, 'x', sizeof endless - 1);
  const char *messages[] = {NULL, "", "\xff\xfe is not UTF-8", endless, "the token has expired"};
  const rowsift_status statuses[] = {ROWSIFT_IO, ROWSIFT_INVALID_ARGUMENT, -1, 99, ROWSIFT_IO};
  for (size_t i = 0; i < sizeof messages / sizeof *messages; i++) {
    source host = sample;
    rowsift_parquet_file *file;
    host.failure = statuses[i];
    host.message = messages[i];
    FAILS(ROWSIFT_IO, open_source(&host, &file));
    CHECK(host.releases == 1 && !strchr(error.message, '\xff'));
  }
  CHECK(strstr(error.message, "the token has expired"));
}

static void a_stream_reports_its_sources_failure(void) {
  source host = sample;
  rowsift_parquet_file *file;
  struct ArrowArrayStream stream;
  struct ArrowArray batch;
  OK(open_source(&host, &file));
  OK(rowsift_parquet_reader_into_stream(open_rows(file, ROWS, 3, NULL), &stream, &error));
  rowsift_parquet_file_release(file);
  host.failure = ROWSIFT_IO;
  host.message = "cancelled";
  for (int again = 0; again < 2; again++) {
    CHECK(stream.get_next(&stream, &batch) != 0);
    CHECK(strstr(stream.get_last_error(&stream), "cancelled"));
    host.failure = ROWSIFT_OK;
  }
  stream.release(&stream);
  CHECK(host.releases == 1);
}

int main(int argc, char **argv) {
  CHECK(argc == 2);
  sample = load(argv[1]);
  memory_is_released_once_after_its_last_reader();
  the_counters_are_the_calls_that_a_source_gets();
  a_footer_in_hand_and_a_source_for_each_query();
  release_runs_once_however_opening_fails();
  any_failure_of_a_source_is_io_whatever_it_says();
  a_stream_reports_its_sources_failure();
  free((void *)sample.bytes);
  CHECK(rowsift_live_bytes() == 0);
}
