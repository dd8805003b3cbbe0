// Selections and their readers give the sample's rows, on any thread, in buffers of any size.

#include <pthread.h>

#include "bitmaps.h"

static void gives_positions(rowsift_selection_reader *reader, size_t capacity) {
  uint64_t *positions = allocate(capacity, sizeof *positions);
  uint64_t row = next_selected(0);
  size_t count;
  OK(rowsift_selection_reader_seek(reader, 0, &error));
  do {
    OK(rowsift_selection_reader_next(reader, positions, capacity, &count, &error));
    for (size_t i = 0; i < count; i++, row = next_selected(row + 1)) CHECK(positions[i] == row);
  } while (count == capacity);
  OK(rowsift_selection_reader_next(reader, positions, capacity, &count, &error));
  CHECK(row == ROWS && count == 0);
  free(positions);
}

static void gives_ranges(rowsift_selection_reader *reader, size_t capacity) {
  rowsift_range *ranges = allocate(capacity, sizeof *ranges);
  uint64_t row = 0;
  size_t count;
  OK(rowsift_selection_reader_seek(reader, 0, &error));
  do {
    OK(rowsift_selection_reader_next_ranges(reader, ranges, capacity, &count, &error));
    row = check_ranges(ranges, count, row);
  } while (count == capacity);
  CHECK(next_selected(row) == ROWS);
  free(ranges);
}

static void gives_windows(rowsift_selection_reader *reader, uint32_t len) {
  const size_t size = (len + 7) / 8;
  uint8_t *mask = allocate(size, 1);
  // Two windows of every three, as when a file reader skips pages.
  for (uint64_t start = 0, page = 0; start < ROWS; start += len << (page++ % 2)) {
    size_t set, count, seen = 0;
    OK(rowsift_selection_reader_window_mask(reader, start, len, mask, size, &set, &error));
    uint32_t *offsets = allocate(set, sizeof *offsets);
    OK(rowsift_selection_reader_window_offsets(reader, start, len, offsets, set, &count, &error));
    for (uint32_t i = 0; i < size * 8; i++) {
      const bool selected = i < len && is_selected(start + i);
      CHECK((mask[i / 8] >> (i % 8) & 1) == selected);
      if (selected) CHECK(seen < count && offsets[seen++] == i);
    }
    CHECK(seen == count && seen == set);
    free(offsets);
  }
  free(mask);
}

static void skips(rowsift_selection_reader *reader, uint64_t rows) {
  OK(rowsift_selection_reader_seek(reader, 0, &error));
  for (uint64_t row = next_selected(0); row < ROWS; row = next_selected(row + 1)) {
    uint64_t skipped, passed = 0, position;
    size_t count;
    for (; passed < rows && row < ROWS; passed++) row = next_selected(row + 1);
    OK(rowsift_selection_reader_skip(reader, rows, &skipped, &error));
    OK(rowsift_selection_reader_next(reader, &position, 1, &count, &error));
    CHECK(skipped == passed && (row < ROWS ? count == 1 && position == row : count == 0));
  }
}

typedef struct {
  pthread_t thread;
  rowsift_selection_reader *reader;
  uint32_t size;
} job;

static void *run(void *argument) {
  const job *job = argument;
  gives_positions(job->reader, job->size);
  gives_ranges(job->reader, job->size);
  gives_windows(job->reader, job->size);
  skips(job->reader, job->size);
  rowsift_selection_reader_release(job->reader);
  return NULL;
}

static void check_ends(rowsift_selection *selection, uint64_t count, uint64_t first,
                       uint64_t last) {
  uint64_t value;
  bool found;
  OK(rowsift_selection_cardinality(selection, &value, &error));
  CHECK(value == count);
  OK(rowsift_selection_first(selection, &value, &found, &error));
  CHECK(found == (count > 0) && value == first);
  OK(rowsift_selection_last(selection, &value, &found, &error));
  CHECK(found == (count > 0) && value == last);
  OK(rowsift_selection_contains(selection, last, &found, &error));
  CHECK(found == (count > 0));
  rowsift_selection_release(selection);
}

static void combines_and_slices(void) {
  rowsift_selection *left, *right, *out;
  OK(rowsift_selection_from_ranges(&(rowsift_range){10, 19}, 1, &left, &error));
  OK(rowsift_selection_from_positions((uint64_t[]){30, 10, 12, 10}, 4, &right, &error));
  OK(rowsift_selection_and(left, right, &out, &error));
  check_ends(out, 2, 10, 12);
  OK(rowsift_selection_or(left, right, &out, &error));
  check_ends(out, 11, 10, 30);
  OK(rowsift_selection_and_not(left, right, &out, &error));
  check_ends(out, 8, 11, 19);
  OK(rowsift_selection_slice(right, 11, UINT64_MAX, &out, &error));
  check_ends(out, 2, 1, 19);
  OK(rowsift_selection_slice(right, 13, 17, &out, &error));
  check_ends(out, 0, 0, 0);
  rowsift_selection_release(left);
  rowsift_selection_release(right);
}

int main(void) {
  job jobs[] = {{.size = 7}, {.size = 64}, {.size = 1021}, {.size = 100000}};
  const size_t count = sizeof jobs / sizeof *jobs;
  rowsift_selection *sample = open_sample();
  for (size_t i = 0; i < count; i++) {
    OK(rowsift_selection_reader_open(sample, &jobs[i].reader, &error));
  }
  rowsift_selection_release(sample);
  CHECK(rowsift_live_bytes() > 8192);
  for (size_t i = 0; i < count; i++) CHECK(!pthread_create(&jobs[i].thread, NULL, run, &jobs[i]));
  for (size_t i = 0; i < count; i++) CHECK(!pthread_join(jobs[i].thread, NULL));
  combines_and_slices();
  CHECK(rowsift_live_bytes() == 0);
  return EXIT_SUCCESS;
}
