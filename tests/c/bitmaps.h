// What the bitmap tests share: a sample with every kind of container, and buffers of exact sizes,
// so that AddressSanitizer and valgrind see any access past them.

#ifndef ROWSIFT_TESTS_BITMAPS_H
#define ROWSIFT_TESTS_BITMAPS_H

#include "check.h"

enum { ROWS = 5 * 65536 };

// An array, a bitset, runs, a full container and an array, with ranges across their ends.
static inline bool is_selected(uint64_t row) {
  switch (row / 65536) {
    case 0:
      return row % 97 == 0 || row > 65530;
    case 1:
      return row % 10 != 9;
    case 2:
      return row % 300 < 256;
    case 3:
      return true;
    case 4:
      return row % 4096 == 0 || row % 1001 == 0;
    default:
      return false;
  }
}

// The first selected row at or after `row`, or ROWS.
static inline uint64_t next_selected(uint64_t row) {
  while (row < ROWS && !is_selected(row)) row++;
  return row < ROWS ? row : ROWS;
}

// Checks that `ranges` are the sample's next from `row` on, and returns the row after them.
static inline uint64_t check_ranges(const rowsift_range *ranges, size_t count, uint64_t row) {
  for (size_t i = 0; i < count; i++) {
    row = next_selected(row);
    CHECK(row < ROWS && ranges[i].first == row);
    while (is_selected(row)) row++;
    CHECK(ranges[i].last == row - 1);
  }
  return row;
}

static inline void *allocate(size_t count, size_t size) {
  void *memory = malloc(count * size);
  CHECK(memory || count == 0);
  return memory;
}

static inline rowsift_selection *open_sample(void) {
  uint64_t *rows = allocate(ROWS, sizeof *rows);
  size_t count = 0;
  for (uint64_t row = 0; row < ROWS; row++) {
    if (is_selected(row)) rows[count++] = row;
  }
  rowsift_selection *selection;
  OK(rowsift_selection_from_positions(rows, count, &selection, &error));
  free(rows);
  return selection;
}

// The caller frees the bytes.
static inline uint8_t *serialize(const rowsift_selection *selection, uint32_t format, size_t *len) {
  FAILS(ROWSIFT_BUFFER_TOO_SMALL,
        rowsift_selection_serialize(selection, format, NULL, 0, len, &error));
  uint8_t *bytes = allocate(*len, 1);
  OK(rowsift_selection_serialize(selection, format, bytes, *len, len, &error));
  return bytes;
}

#endif  // ROWSIFT_TESTS_BITMAPS_H
