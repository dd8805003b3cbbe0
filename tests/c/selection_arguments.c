// A wrong argument gets its status and a message that names it, and leaves a reader as it was.

#include "check.h"

#define REFUSED(name, call) \
  (FAILS(ROWSIFT_INVALID_ARGUMENT, call), CHECK(strstr(error.message, name)))

// {3, 4, 7, 11, 18, 29}, as Delta writes it inline.
static const uint8_t TEXT[] = "wi5b=000010000siXQKl0rr91000f55c8Xg0@@D72lkbi5=-{L";
enum { LEN = sizeof TEXT - 1, INLINE = ROWSIFT_FORMAT_DELTA_INLINE };

static void converting(void) {
  rowsift_range out[5];
  size_t count = 1;
  REFUSED("bytes", rowsift_bitmap_to_ranges(NULL, LEN, INLINE, out, 5, &count, &error));
  CHECK(count == 0);
  REFUSED("bytes", rowsift_bitmap_to_ranges(TEXT, SIZE_MAX, INLINE, out, 5, &count, &error));
  REFUSED("format", rowsift_bitmap_to_ranges(TEXT, LEN, 0, out, 5, &count, &error));
  REFUSED("format", rowsift_bitmap_to_ranges(TEXT, LEN, 6, out, 5, &count, &error));
  REFUSED("out", rowsift_bitmap_to_ranges(TEXT, LEN, INLINE, NULL, 5, &count, &error));
  REFUSED("out", rowsift_bitmap_to_ranges(TEXT, LEN, INLINE, out, SIZE_MAX, &count, &error));
  REFUSED("count", rowsift_bitmap_to_ranges(TEXT, LEN, INLINE, out, 5, NULL, &error));
  FAILS(ROWSIFT_CORRUPT, rowsift_bitmap_to_ranges(NULL, 0, INLINE, out, 5, &count, &error));
  CHECK(rowsift_bitmap_to_ranges(TEXT, LEN, 1, out, 5, &count, NULL) == ROWSIFT_CORRUPT);
  OK(rowsift_bitmap_to_ranges(TEXT, LEN, INLINE, out, 5, &count, &error));
  CHECK(count == 5 && out[0].first == 3 && out[0].last == 4 && out[4].last == 29);
}

static void making(rowsift_selection *some) {
  rowsift_selection *out = some;
  REFUSED("bytes", rowsift_selection_from_bitmap(NULL, LEN, INLINE, &out, &error));
  CHECK(out == NULL);
  REFUSED("format", rowsift_selection_from_bitmap(TEXT, LEN, UINT32_MAX, &out, &error));
  REFUSED("out", rowsift_selection_from_bitmap(TEXT, LEN, INLINE, NULL, &error));
  FAILS(ROWSIFT_CORRUPT, rowsift_selection_from_bitmap(TEXT, LEN - 5, INLINE, &out, &error));
  REFUSED("ranges", rowsift_selection_from_ranges(NULL, 1, &out, &error));
  REFUSED("before", rowsift_selection_from_ranges(&(rowsift_range){2, 1}, 1, &out, &error));
  FAILS(ROWSIFT_LIMIT_EXCEEDED,
        rowsift_selection_from_ranges(&(rowsift_range){0, UINT64_MAX}, 1, &out, &error));
  REFUSED("positions", rowsift_selection_from_positions(NULL, 1, &out, &error));
  REFUSED("positions", rowsift_selection_from_positions(&(uint64_t){1}, SIZE_MAX, &out, &error));
  REFUSED("left", rowsift_selection_and(NULL, some, &out, &error));
  REFUSED("right", rowsift_selection_or(some, NULL, &out, &error));
  REFUSED("out", rowsift_selection_and_not(some, some, NULL, &error));
  REFUSED("selection", rowsift_selection_slice(NULL, 0, 1, &out, &error));
  OK(rowsift_selection_from_positions(NULL, 0, &out, &error));
  rowsift_selection_release(out);
  rowsift_selection_release(NULL);
}

static void asking(const rowsift_selection *some) {
  uint64_t value;
  bool found;
  size_t len;
  REFUSED("selection", rowsift_selection_cardinality(NULL, &value, &error));
  REFUSED("cardinality", rowsift_selection_cardinality(some, NULL, &error));
  REFUSED("position", rowsift_selection_first(some, NULL, &found, &error));
  REFUSED("found", rowsift_selection_last(some, &value, NULL, &error));
  REFUSED("selection", rowsift_selection_contains(NULL, 3, &found, &error));
  REFUSED("DELTA_INLINE", rowsift_selection_serialize(some, INLINE, NULL, 0, &len, &error));
  REFUSED("out", rowsift_selection_serialize(some, 1, NULL, 99, &len, &error));
  REFUSED("len", rowsift_selection_serialize(some, 1, NULL, 0, NULL, &error));
}

static void reading(const rowsift_selection *some) {
  rowsift_selection_reader *reader;
  REFUSED("selection", rowsift_selection_reader_open(NULL, &reader, &error));
  CHECK(reader == NULL);
  REFUSED("out", rowsift_selection_reader_open(some, NULL, &error));
  OK(rowsift_selection_reader_open(some, &reader, &error));

  uint64_t row;
  rowsift_range range;
  uint32_t offset;
  uint8_t mask;
  size_t count;
  OK(rowsift_selection_reader_next(reader, &row, 1, &count, &error));
  REFUSED("reader", rowsift_selection_reader_next(NULL, &row, 1, &count, &error));
  REFUSED("positions", rowsift_selection_reader_next(reader, NULL, 1, &count, &error));
  REFUSED("capacity", rowsift_selection_reader_next(reader, &row, 0, &count, &error));
  REFUSED("count", rowsift_selection_reader_next(reader, &row, 1, NULL, &error));
  REFUSED("capacity", rowsift_selection_reader_next_ranges(reader, &range, 0, &count, &error));
  REFUSED("count", rowsift_selection_reader_next_ranges(reader, &range, 1, NULL, &error));
  REFUSED("skipped", rowsift_selection_reader_skip(reader, 1, NULL, &error));
  REFUSED("reader", rowsift_selection_reader_seek(NULL, 1, &error));
  REFUSED("offsets",
          rowsift_selection_reader_window_offsets(reader, 0, 9, NULL, 9, &count, &error));
  REFUSED("2 bytes", rowsift_selection_reader_window_mask(reader, 0, 9, &mask, 1, &count, &error));
  FAILS(ROWSIFT_BUFFER_TOO_SMALL,
        rowsift_selection_reader_window_offsets(reader, 0, 9, &offset, 1, &count, &error));
  CHECK(count == 3);
  OK(rowsift_selection_reader_next(reader, &row, 1, &count, &error));
  CHECK(count == 1 && row == 4);
  rowsift_selection_reader_release(reader);
  rowsift_selection_reader_release(NULL);
}

int main(void) {
  rowsift_selection *some;
  OK(rowsift_selection_from_bitmap(TEXT, LEN, INLINE, &some, &error));
  converting();
  making(some);
  asking(some);
  reading(some);
  rowsift_selection_release(some);
  CHECK(rowsift_live_bytes() == 0);
  return EXIT_SUCCESS;
}
