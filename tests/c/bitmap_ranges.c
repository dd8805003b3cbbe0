// rowsift_bitmap_to_ranges stays inside its input and its output, whatever their sizes.

#include "bitmaps.h"

static void fills_any_capacity(const uint8_t *bytes, size_t len, uint32_t format) {
  size_t total, count;
  FAILS(ROWSIFT_BUFFER_TOO_SMALL,
        rowsift_bitmap_to_ranges(bytes, len, format, NULL, 0, &total, &error));
  for (size_t capacity = 1; capacity < total; capacity += 1 + capacity / 8) {
    rowsift_range *out = allocate(capacity, sizeof *out);
    FAILS(ROWSIFT_BUFFER_TOO_SMALL,
          rowsift_bitmap_to_ranges(bytes, len, format, out, capacity, &count, &error));
    CHECK(count == total);
    check_ranges(out, capacity, 0);
    free(out);
  }
  rowsift_range *out = allocate(total, sizeof *out);
  OK(rowsift_bitmap_to_ranges(bytes, len, format, out, total, &count, NULL));
  CHECK(count == total && next_selected(check_ranges(out, count, 0)) == ROWS);
  free(out);
}

static void reads_at_any_alignment(const uint8_t *bytes, size_t len, uint32_t format) {
  rowsift_range *out = allocate(ROWS, sizeof *out);
  for (size_t shift = 1; shift < 8; shift++) {
    uint8_t *moved = allocate(shift + len, 1);
    memcpy(moved + shift, bytes, len);
    size_t count;
    OK(rowsift_bitmap_to_ranges(moved + shift, len, format, out, ROWS, &count, &error));
    CHECK(next_selected(check_ranges(out, count, 0)) == ROWS);
    free(moved);
  }
  free(out);
}

static void refuses_truncations(const uint8_t *bytes, size_t len, uint32_t format) {
  for (size_t cut = 1; cut < len; cut += 1 + cut / 16) {
    uint8_t *part = allocate(cut, 1);
    memcpy(part, bytes, cut);
    size_t count = 1;
    FAILS(ROWSIFT_CORRUPT, rowsift_bitmap_to_ranges(part, cut, format, NULL, 0, &count, &error));
    CHECK(count == 0 && strstr(error.message, "truncated"));
    free(part);
  }
}

// The last container's loads end exactly where the allocation does.
static void reads_short_containers_to_their_ends(void) {
  for (uint64_t run = 1; run <= 4; run += 3) {
    rowsift_range ranges[70];
    for (size_t total = 1; total <= 70; total++) {
      ranges[total - 1] = (rowsift_range){total * 9, total * 9 + run - 1};
      rowsift_selection *selection;
      OK(rowsift_selection_from_ranges(ranges, total, &selection, &error));
      size_t len, count;
      uint8_t *bytes = serialize(selection, ROWSIFT_FORMAT_ROARING32, &len);
      for (size_t capacity = total; capacity <= total + 40; capacity += 40) {
        rowsift_range *out = allocate(capacity, sizeof *out);
        OK(rowsift_bitmap_to_ranges(bytes, len, ROWSIFT_FORMAT_ROARING32, out, capacity, &count,
                                    &error));
        CHECK(count == total && memcmp(out, ranges, total * sizeof *out) == 0);
        free(out);
      }
      free(bytes);
      rowsift_selection_release(selection);
    }
  }
}

static void joins_a_range_across_the_sign_bit(void) {
  const uint64_t positions[] = {UINT64_MAX, (uint64_t)INT64_MAX + 1, INT64_MAX};
  rowsift_selection *selection;
  OK(rowsift_selection_from_positions(positions, 3, &selection, &error));
  size_t len, count;
  uint8_t *bytes = serialize(selection, ROWSIFT_FORMAT_ROARING64, &len);
  rowsift_range out[2];
  OK(rowsift_bitmap_to_ranges(bytes, len, ROWSIFT_FORMAT_ROARING64, out, 2, &count, &error));
  CHECK(count == 2 && out[0].first == positions[2] && out[0].last == positions[1]);
  CHECK(out[1].first == UINT64_MAX && out[1].last == UINT64_MAX);
  free(bytes);
  rowsift_selection_release(selection);
}

int main(void) {
  rowsift_selection *sample = open_sample();
  for (uint32_t format = ROWSIFT_FORMAT_ROARING32; format <= ROWSIFT_FORMAT_ROARING64; format++) {
    size_t len;
    uint8_t *bytes = serialize(sample, format, &len);
    fills_any_capacity(bytes, len, format);
    reads_at_any_alignment(bytes, len, format);
    refuses_truncations(bytes, len, format);
    free(bytes);
  }
  rowsift_selection_release(sample);
  reads_short_containers_to_their_ends();
  joins_a_range_across_the_sign_bit();
  CHECK(rowsift_live_bytes() == 0);
  return EXIT_SUCCESS;
}
