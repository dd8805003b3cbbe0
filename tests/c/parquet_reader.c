// Rows, options, counters and the Arrow structs, through the C ABI.

#include "parquet.h"

static const uint64_t SCATTERED[] = {0, 1, 999, 1000, 24999, 25000, 77777, 99999};
enum { COUNT = sizeof SCATTERED / sizeof *SCATTERED };

static rowsift_parquet_file *file;

static rowsift_parquet_options *new_options(void) {
  rowsift_parquet_options *options;
  OK(rowsift_parquet_options_new(&options, &error));
  return options;
}

// Opens a reader of the scattered rows, and releases the options.
static rowsift_parquet_reader *open_with(rowsift_parquet_options *options) {
  rowsift_parquet_reader *reader = open_rows(file, SCATTERED, COUNT, options);
  rowsift_parquet_options_release(options);
  return reader;
}

static void a_file_describes_itself(void) {
  uint64_t rows;
  OK(rowsift_parquet_file_rows(file, &rows, &error));
  CHECK(rows == SAMPLE_ROWS);

  rowsift_row_group groups[SAMPLE_GROUPS];
  size_t count;
  FAILS(ROWSIFT_BUFFER_TOO_SMALL, rowsift_parquet_file_row_groups(file, NULL, 0, &count, &error));
  CHECK(count == SAMPLE_GROUPS);
  OK(rowsift_parquet_file_row_groups(file, groups, count, &count, &error));
  CHECK(groups[3].first_row == 75000 && groups[3].rows == 25000);
  CHECK(groups[0].offset == 4 && groups[1].offset == 4 + groups[0].bytes);

  struct ArrowSchema schema;
  OK(rowsift_parquet_file_schema(file, &schema, &error));
  CHECK(strcmp(schema.format, "+s") == 0 && schema.n_children == 4);
  const char *names[] = {"id", "name", "score", "tags"}, *formats[] = {"l", "u", "g", "+l"};
  for (int i = 0; i < 4; i++) {
    CHECK(strcmp(schema.children[i]->name, names[i]) == 0);
    CHECK(strcmp(schema.children[i]->format, formats[i]) == 0);
    CHECK(schema.children[i]->flags == (i == 2 ? ARROW_FLAG_NULLABLE : 0));
  }
  schema.release(&schema);
  CHECK(schema.release == NULL);
}

static void exclusion_applies_to_every_row_or_to_the_included(void) {
  const rowsift_range most = {2, SAMPLE_ROWS - 2};
  rowsift_selection *include, *exclude;
  rowsift_parquet_reader *reader;
  OK(rowsift_selection_from_ranges(&most, 1, &exclude, &error));
  OK(rowsift_selection_from_positions(SCATTERED + 1, 3, &include, &error));
  OK(rowsift_parquet_reader_open(file, NULL, exclude, NULL, &reader, &error));
  check_rest(reader, (const uint64_t[]){0, 1, 99999}, 3);
  OK(rowsift_parquet_reader_open(file, include, exclude, NULL, &reader, &error));
  check_rest(reader, (const uint64_t[]){1}, 1);
  rowsift_selection_release(include);
  rowsift_selection_release(exclude);
}

static void dense_rows_are_right_on_any_number_of_threads(void) {
  static uint64_t rows[SAMPLE_ROWS];
  size_t count = 0;
  for (uint64_t n = 20000; n < 30000; n++) {
    if (n % 7 != 3) rows[count++] = n;
  }
  for (size_t threads = 1; threads <= 3; threads++) {
    rowsift_parquet_options *options = new_options();
    OK(rowsift_parquet_options_set_threads(options, threads, &error));
    OK(rowsift_parquet_options_set_batch_size(options, 777, &error));
    OK(rowsift_parquet_options_set_verify_checksums(options, true, &error));
    OK(rowsift_parquet_options_set_int96(options, ROWSIFT_INT96_RAW, &error));
    check_rest(open_rows(file, rows, count, options), rows, count);
    rowsift_parquet_options_release(options);
  }
}

static void a_projection_keeps_the_callers_order(void) {
  rowsift_parquet_options *options = new_options();
  OK(rowsift_parquet_options_add_column(options, (const char *[]){"id"}, 1, &error));
  OK(rowsift_parquet_options_set_no_columns(options, &error));
  OK(rowsift_parquet_options_add_column(options, (const char *[]){"tags", "element"}, 2, &error));
  OK(rowsift_parquet_options_add_field_id(options, 2, &error));
  OK(rowsift_parquet_options_set_strings_as_binary(options, true, &error));
  OK(rowsift_parquet_options_set_position_column(options, "_pos", &error));
  rowsift_parquet_reader *reader = open_with(options);
  struct ArrowSchema schema;
  struct ArrowArray batch;
  size_t rows;
  OK(rowsift_parquet_reader_schema(reader, &schema, &error));
  OK(rowsift_parquet_reader_next(reader, &batch, &rows, &error));
  rowsift_parquet_reader_release(reader);
  CHECK(schema.n_children == 3 && strcmp(schema.children[0]->name, "tags") == 0);
  CHECK(strcmp(schema.children[1]->format, "z") == 0);
  CHECK(strcmp(schema.children[2]->name, "_pos") == 0);
  CHECK(rows == 5 && memcmp(batch.children[2]->buffers[1], SCATTERED, 5 * sizeof(uint64_t)) == 0);
  schema.release(&schema);

  // A consumer may move a child out, and keep it after its parent is released.
  struct ArrowArray positions = *batch.children[2];
  batch.children[2]->release = NULL;
  batch.release(&batch);
  CHECK(((const uint64_t *)positions.buffers[1])[4] == 24999);
  positions.release(&positions);
}

static void a_split_a_limit_and_a_skip_narrow_the_rows(void) {
  rowsift_row_group groups[SAMPLE_GROUPS];
  size_t count;
  OK(rowsift_parquet_file_row_groups(file, groups, SAMPLE_GROUPS, &count, &error));
  rowsift_parquet_options *options = new_options();
  OK(rowsift_parquet_options_set_split(options, groups[1].offset, UINT64_MAX, &error));
  OK(rowsift_parquet_options_set_limit(options, 2, &error));
  rowsift_parquet_reader *reader = open_with(options);
  uint64_t skipped;
  OK(rowsift_parquet_reader_skip(reader, 1, &skipped, &error));
  CHECK(skipped == 1);
  check_rest(reader, (const uint64_t[]){77777}, 1);
}

static void an_estimate_is_what_is_then_counted(void) {
  rowsift_parquet_options *options = new_options();
  for (int32_t id = 1; id <= 3; id++) OK(rowsift_parquet_options_add_field_id(options, id, &error));
  OK(rowsift_parquet_options_set_read_ahead(options, 0, &error));
  OK(rowsift_parquet_options_set_merge_gap(options, 0, &error));
  rowsift_parquet_reader *reader = open_with(options);
  uint64_t bytes, pages;
  OK(rowsift_parquet_reader_estimate(reader, ROWSIFT_COUNTER_BYTES_READ, &bytes, &error));
  OK(rowsift_parquet_reader_estimate(reader, ROWSIFT_COUNTER_PAGES_READ, &pages, &error));
  OK(rowsift_parquet_reader_set_batch_size(reader, 1, &error));
  for (size_t i = 0, rows; i < COUNT; i++) {
    struct ArrowArray batch;
    OK(rowsift_parquet_reader_next(reader, &batch, &rows, &error));
    CHECK(rows == 1);
    batch.release(&batch);
  }
  // Six pages in each of three columns, out of 25 in each of three row groups.
  CHECK(pages == 6 * 3 && counter(reader, ROWSIFT_COUNTER_PAGES_READ) == pages);
  CHECK(counter(reader, ROWSIFT_COUNTER_PAGES_SKIPPED) == 3 * 25 * 3 - pages);
  CHECK(counter(reader, ROWSIFT_COUNTER_BYTES_READ) == bytes);
  CHECK(counter(reader, ROWSIFT_COUNTER_ROWS) == COUNT);
  CHECK(counter(reader, ROWSIFT_COUNTER_PEAK_MEMORY) > 8000);
  check_rest(reader, NULL, 0);
}

static void a_stream_goes_on_from_the_current_row_and_its_end_repeats(void) {
  rowsift_parquet_reader *reader = open_with(NULL);
  struct ArrowArrayStream stream;
  struct ArrowSchema schema;
  struct ArrowArray batch;
  uint64_t seen;
  OK(rowsift_parquet_reader_skip(reader, 2, &seen, &error));
  OK(rowsift_parquet_reader_into_stream(reader, &stream, &error));
  CHECK(stream.get_schema(&stream, &schema) == 0 && schema.n_children == 4);
  while (stream.get_next(&stream, &batch) == 0 && batch.release) {
    for (int64_t row = 0; row < batch.length; row++) check_row(&batch, row, SCATTERED[seen++]);
    batch.release(&batch);
  }
  CHECK(seen == COUNT && stream.get_next(&stream, &batch) == 0 && batch.release == NULL);
  stream.release(&stream);
  CHECK(stream.release == NULL);
  schema.release(&schema);
}

static void a_failure_repeats_and_leaves_empty_outputs(void) {
  rowsift_parquet_options *options = new_options();
  OK(rowsift_parquet_options_set_memory_limit(options, 1000, &error));
  rowsift_parquet_reader *reader = open_with(options);
  for (int again = 0; again < 2; again++) {
    struct ArrowArray batch;
    size_t rows = 7;
    memset(&batch, 0xff, sizeof batch);
    FAILS(ROWSIFT_LIMIT_EXCEEDED, rowsift_parquet_reader_next(reader, &batch, &rows, &error));
    CHECK(rows == 0 && batch.release == NULL && strstr(error.message, "memory limit"));
  }
  rowsift_parquet_reader_release(reader);
}

int main(int argc, char **argv) {
  CHECK(argc == 2);
  OK(rowsift_parquet_file_open_path(argv[1], &file, &error));
  a_file_describes_itself();
  check_rest(open_with(NULL), SCATTERED, COUNT);
  exclusion_applies_to_every_row_or_to_the_included();
  dense_rows_are_right_on_any_number_of_threads();
  a_projection_keeps_the_callers_order();
  a_split_a_limit_and_a_skip_narrow_the_rows();
  an_estimate_is_what_is_then_counted();
  a_stream_goes_on_from_the_current_row_and_its_end_repeats();
  a_failure_repeats_and_leaves_empty_outputs();
  rowsift_parquet_file_release(file);
  CHECK(rowsift_live_bytes() == 0);
}
