// Turns a stored Roaring bitmap into ranges, then walks it against a file's batches.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "rowsift.h"

// Rows 3 to 5, 1000, and 65530 to 65540, as any Roaring library stores them.
static const uint8_t BITMAP[] = {0x3b, 0x30, 0x01, 0x00, 0x03, 0x00, 0x00, 0x09, 0x00, 0x01, 0x00,
                                 0x04, 0x00, 0x03, 0x00, 0x03, 0x00, 0x02, 0x00, 0xe8, 0x03, 0x00,
                                 0x00, 0xfa, 0xff, 0x05, 0x00, 0x01, 0x00, 0x00, 0x00, 0x04, 0x00};

static rowsift_error error;

static void check(rowsift_status status) {
  if (status != ROWSIFT_OK) {
    fprintf(stderr, "rowsift: %s\n", error.message);
    exit(EXIT_FAILURE);
  }
}

static void print_ranges(const uint8_t *bytes, size_t len) {
  rowsift_range ranges[64];
  size_t count;
  check(rowsift_bitmap_to_ranges(bytes, len, ROWSIFT_FORMAT_ROARING32, ranges, 64, &count, &error));
  for (size_t i = 0; i < count; i++) {
    printf("  rows %" PRIu64 " to %" PRIu64 "\n", ranges[i].first, ranges[i].last);
  }
}

static void print_batches(const uint8_t *bytes, size_t len, uint64_t file_rows) {
  enum { BATCH = 1024 };
  rowsift_selection *selection;
  rowsift_selection_reader *reader;
  check(rowsift_selection_from_bitmap(bytes, len, ROWSIFT_FORMAT_ROARING32, &selection, &error));
  check(rowsift_selection_reader_open(selection, &reader, &error));
  rowsift_selection_release(selection);  // The reader keeps what it needs.

  for (uint64_t start = 0; start < file_rows; start += BATCH) {
    uint32_t offsets[BATCH];
    size_t count;
    check(rowsift_selection_reader_window_offsets(reader, start, BATCH, offsets, BATCH, &count,
                                                  &error));
    if (count > 0) {
      printf("  the batch at row %" PRIu64 " keeps offsets", start);
      for (size_t i = 0; i < count; i++) printf(" %" PRIu32, offsets[i]);
      putchar('\n');
    }
  }
  rowsift_selection_reader_release(reader);
}

int main(void) {
  printf("rowsift %s, on the %s kernel\n", rowsift_version(), rowsift_kernel_name());
  print_ranges(BITMAP, sizeof BITMAP);
  print_batches(BITMAP, sizeof BITMAP, 100000);

  size_t count;
  if (rowsift_bitmap_to_ranges(BITMAP, sizeof BITMAP, ROWSIFT_FORMAT_ROARING64, NULL, 0, &count,
                               &error) != ROWSIFT_CORRUPT) {
    return EXIT_FAILURE;
  }
  printf("  with the wrong format named: %s\n", error.message);
  return EXIT_SUCCESS;
}
