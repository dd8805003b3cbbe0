// Reads a few rows of a Parquet file, and says how much of the file it did not have to touch.
//
// usage: read_rows SAMPLE.parquet

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "rowsift.h"

static rowsift_error error;

static void check(rowsift_status status) {
  if (status != ROWSIFT_OK) {
    fprintf(stderr, "rowsift: %s\n", error.message);
    exit(EXIT_FAILURE);
  }
}

static uint64_t counter(const rowsift_parquet_reader *reader, uint32_t which) {
  uint64_t value;
  check(rowsift_parquet_reader_counter(reader, which, &value, &error));
  return value;
}

// A batch is a struct array, here of the sample's names and then their positions.
static void print(const struct ArrowArray *batch) {
  const int32_t *offsets = batch->children[0]->buffers[1];
  const char *text = batch->children[0]->buffers[2];
  const uint64_t *positions = batch->children[1]->buffers[1];
  for (int64_t row = 0; row < batch->length; row++) {
    int length = offsets[row + 1] - offsets[row];
    printf("  position %" PRIu64 ": %.*s\n", positions[row], length, text + offsets[row]);
  }
}

int main(int argc, char **argv) {
  if (argc != 2) {
    fputs("usage: read_rows SAMPLE.parquet\n", stderr);
    return EXIT_FAILURE;
  }
  const uint64_t hits[] = {7, 8, 31337, 99999};
  const char *column[] = {"name"};
  rowsift_selection *include;
  rowsift_parquet_file *file;
  rowsift_parquet_options *options;
  rowsift_parquet_reader *reader;
  check(rowsift_selection_from_positions(hits, 4, &include, &error));
  check(rowsift_parquet_file_open_path(argv[1], &file, &error));
  check(rowsift_parquet_options_new(&options, &error));
  check(rowsift_parquet_options_add_column(options, column, 1, &error));
  check(rowsift_parquet_options_set_position_column(options, "position", &error));
  check(rowsift_parquet_reader_open(file, include, NULL, options, &reader, &error));

  for (;;) {
    struct ArrowArray batch;
    size_t rows;
    check(rowsift_parquet_reader_next(reader, &batch, &rows, &error));
    if (rows == 0) break;
    print(&batch);
    batch.release(&batch);
  }

  uint64_t file_rows;
  check(rowsift_parquet_file_rows(file, &file_rows, &error));
  printf("Read %" PRIu64 " of %" PRIu64 " rows from %" PRIu64 " pages (%" PRIu64 " bytes).\n",
         counter(reader, ROWSIFT_COUNTER_ROWS), file_rows,
         counter(reader, ROWSIFT_COUNTER_PAGES_READ), counter(reader, ROWSIFT_COUNTER_BYTES_READ));
  printf("Skipped %" PRIu64 " pages beside them, and every other column and row group.\n",
         counter(reader, ROWSIFT_COUNTER_PAGES_SKIPPED));

  rowsift_parquet_reader_release(reader);
  rowsift_parquet_options_release(options);
  rowsift_parquet_file_release(file);
  rowsift_selection_release(include);
  return EXIT_SUCCESS;
}
