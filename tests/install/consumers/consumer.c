// Prints a stored bitmap's ranges, then the rows that it names. Uses only what release 0.1 has.

#include <inttypes.h>
#include <rowsift.h>
#include <stdio.h>
#include <stdlib.h>

static rowsift_error error;

static void check(rowsift_status status) {
  if (status != ROWSIFT_OK) {
    fprintf(stderr, "status %d: %s\n", status, error.message);
    exit(1);
  }
}

static void print_ranges(const uint8_t *bitmap, size_t len) {
  rowsift_range ranges[8];
  size_t count;
  check(rowsift_bitmap_to_ranges(bitmap, len, ROWSIFT_FORMAT_ROARING32, ranges, 8, &count, &error));
  for (size_t i = 0; i < count; i++) {
    printf("%" PRIu64 "..%" PRIu64 "\n", ranges[i].first, ranges[i].last);
  }
}

static void print_batch(const struct ArrowArray *batch) {
  const int64_t *ids = batch->children[0]->buffers[1];
  const int32_t *offsets = batch->children[1]->buffers[1];
  const char *names = batch->children[1]->buffers[2];
  for (int64_t i = 0; i < batch->length; i++) {
    printf("%" PRId64 " %.*s\n", ids[i], offsets[i + 1] - offsets[i], names + offsets[i]);
  }
}

static void print_rows(const uint8_t *bitmap, size_t len, const char *path) {
  rowsift_selection *selection;
  rowsift_parquet_file *file;
  rowsift_parquet_reader *reader;
  check(rowsift_selection_from_bitmap(bitmap, len, ROWSIFT_FORMAT_ROARING32, &selection, &error));
  check(rowsift_parquet_file_open_path(path, &file, &error));
  check(rowsift_parquet_reader_open(file, selection, NULL, NULL, &reader, &error));
  for (;;) {
    struct ArrowArray batch;
    size_t rows;
    check(rowsift_parquet_reader_next(reader, &batch, &rows, &error));
    if (rows == 0) break;
    print_batch(&batch);
    batch.release(&batch);
  }
  rowsift_parquet_reader_release(reader);
  rowsift_parquet_file_release(file);
  rowsift_selection_release(selection);
}

int main(int argc, char **argv) {
  FILE *stored = argc == 3 ? fopen(argv[1], "rb") : NULL;
  if (stored == NULL) {
    fputs("usage: consumer BITMAP PARQUET\n", stderr);
    return 2;
  }
  uint8_t bitmap[256];
  size_t len = fread(bitmap, 1, sizeof bitmap, stored);
  fclose(stored);
  print_ranges(bitmap, len);
  print_rows(bitmap, len, argv[2]);
  return 0;
}
