// What the Parquet tests share: checks, the sample's rows, and a source over bytes in memory.
// examples/write_sample.rs describes the sample.

#ifndef ROWSIFT_TESTS_PARQUET_H
#define ROWSIFT_TESTS_PARQUET_H

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"
#include "rowsift.h"

enum { SAMPLE_ROWS = 100000, SAMPLE_GROUPS = 4 };

static inline bool is_valid(const struct ArrowArray *array, int64_t row) {
  const uint8_t *validity = array->buffers[0];
  return !validity || (validity[row / 8] >> (row % 8) & 1);
}

// Checks that a row of a batch holds, in its first four columns, row `n` of the sample.
static inline void check_row(const struct ArrowArray *batch, int64_t row, uint64_t n) {
  struct ArrowArray *const *columns = batch->children;
  CHECK(((const uint64_t *)columns[0]->buffers[1])[row] == n);

  char name[32];
  const int32_t *ends = columns[1]->buffers[1];
  const int length = snprintf(name, sizeof name, "row-%" PRIu64, n);
  CHECK(ends[row + 1] - ends[row] == length);
  CHECK(memcmp((const char *)columns[1]->buffers[2] + ends[row], name, length) == 0);

  CHECK(is_valid(columns[2], row) == (n % 10 != 0));
  CHECK(((const double *)columns[2]->buffers[1])[row] == (n % 10 ? n / 2.0 : 0));

  ends = columns[3]->buffers[1];
  const int32_t *tags = columns[3]->children[0]->buffers[1];
  CHECK(ends[row + 1] - ends[row] == (int32_t)(n % 4));
  for (int32_t tag = ends[row]; tag < ends[row + 1]; tag++) CHECK(tags[tag] == tag - ends[row]);
}

// Checks that a reader has exactly these rows left, and releases it.
static inline void check_rest(rowsift_parquet_reader *reader, const uint64_t *rows, size_t count) {
  struct ArrowArray batch;
  size_t seen = 0, length;
  for (;;) {
    OK(rowsift_parquet_reader_next(reader, &batch, &length, &error));
    if (length == 0) break;
    CHECK(batch.length == (int64_t)length && seen + length <= count);
    for (size_t row = 0; row < length; row++) check_row(&batch, row, rows[seen++]);
    batch.release(&batch);
  }
  CHECK(seen == count && batch.release == NULL);
  rowsift_parquet_reader_release(reader);
}

static inline rowsift_parquet_reader *open_rows(const rowsift_parquet_file *file,
                                                const uint64_t *rows, size_t count,
                                                const rowsift_parquet_options *options) {
  rowsift_selection *include;
  rowsift_parquet_reader *reader;
  OK(rowsift_selection_from_positions(rows, count, &include, &error));
  OK(rowsift_parquet_reader_open(file, include, NULL, options, &reader, &error));
  rowsift_selection_release(include);
  return reader;
}

static inline uint64_t counter(const rowsift_parquet_reader *reader, uint32_t which) {
  uint64_t value;
  OK(rowsift_parquet_reader_counter(reader, which, &value, &error));
  return value;
}

typedef struct {
  const uint8_t *bytes;
  size_t size;
  // What to answer with instead of the bytes, unless it is ROWSIFT_OK.
  rowsift_status failure;
  // Copied into the error without its NUL if it fills the message. May be NULL.
  const char *message;
  uint64_t calls, requests, releases;
} source;

static inline source load(const char *path) {
  FILE *file = fopen(path, "rb");
  CHECK(file && fseek(file, 0, SEEK_END) == 0);
  const size_t size = ftell(file);
  uint8_t *bytes = malloc(size);
  rewind(file);
  CHECK(bytes && fread(bytes, 1, size, file) == size && fclose(file) == 0);
  return (source){.bytes = bytes, .size = size};
}

static inline rowsift_status read_source(void *context, const rowsift_read_request *requests,
                                         size_t count, rowsift_error *failure) {
  source *host = context;
  CHECK(host->releases == 0 && count > 0 && failure != NULL);
  host->calls++;
  host->requests += count;
  if (host->message) {
    const size_t length = strlen(host->message) + 1, room = sizeof failure->message;
    memcpy(failure->message, host->message, length < room ? length : room);
  }
  if (host->failure != ROWSIFT_OK) return host->failure;
  for (size_t i = 0; i < count; i++) {
    CHECK(requests[i].offset + requests[i].len <= host->size);
    memcpy(requests[i].buffer, host->bytes + requests[i].offset, requests[i].len);
  }
  return ROWSIFT_OK;
}

static inline void release_source(void *context) { ((source *)context)->releases++; }

static inline rowsift_status open_source(source *host, rowsift_parquet_file **file) {
  return rowsift_parquet_file_open_source(host, host->size, read_source, release_source, NULL, 0,
                                          file, &error);
}

#endif  // ROWSIFT_TESTS_PARQUET_H
