// Every Parquet function refuses a wrong argument, and leaves its handles as they were.

#include "parquet.h"

#define REFUSED(call) FAILS(ROWSIFT_INVALID_ARGUMENT, call)

static const uint64_t ROWS[] = {3, 60000};

static void file_functions(const char *path, const rowsift_parquet_file *file) {
  rowsift_parquet_file *out = (rowsift_parquet_file *)&error;
  struct ArrowSchema schema;
  uint64_t rows = 7;
  size_t count;
  memset(&schema, 0xff, sizeof schema);
  REFUSED(rowsift_parquet_file_open_path(NULL, &out, &error));
  REFUSED(rowsift_parquet_file_open_path(path, NULL, &error));
  REFUSED(rowsift_parquet_file_schema(NULL, &schema, &error));
  REFUSED(rowsift_parquet_file_schema(file, NULL, &error));
  REFUSED(rowsift_parquet_file_rows(NULL, &rows, &error));
  REFUSED(rowsift_parquet_file_rows(file, NULL, &error));
  REFUSED(rowsift_parquet_file_row_groups(NULL, NULL, 0, &count, &error));
  REFUSED(rowsift_parquet_file_row_groups(file, NULL, 4, &count, &error));
  REFUSED(rowsift_parquet_file_row_groups(file, NULL, 0, NULL, &error));
  CHECK(out == NULL && schema.release == NULL && rows == 0);
  FAILS(ROWSIFT_IO, rowsift_parquet_file_open_path("absent-\xff.parquet", &out, &error));
  CHECK(strstr(error.message, "absent-"));
}

static void option_functions(rowsift_parquet_options *options) {
  REFUSED(rowsift_parquet_options_new(NULL, &error));
  REFUSED(rowsift_parquet_options_add_column(NULL, (const char *[]){"id"}, 1, &error));
  REFUSED(rowsift_parquet_options_add_column(options, NULL, 1, &error));
  REFUSED(rowsift_parquet_options_add_column(options, (const char *[]){"tags", NULL}, 2, &error));
  REFUSED(rowsift_parquet_options_add_column(options, (const char *[]){"\xff"}, 1, &error));
  REFUSED(rowsift_parquet_options_set_position_column(options, NULL, &error));
  REFUSED(rowsift_parquet_options_set_position_column(options, "\xff", &error));
  REFUSED(rowsift_parquet_options_set_int96(options, 99, &error));
  REFUSED(rowsift_parquet_options_add_field_id(NULL, 1, &error));
  REFUSED(rowsift_parquet_options_set_no_columns(NULL, &error));
  REFUSED(rowsift_parquet_options_set_batch_size(NULL, 1, &error));
  REFUSED(rowsift_parquet_options_set_read_ahead(NULL, 1, &error));
  REFUSED(rowsift_parquet_options_set_merge_gap(NULL, 1, &error));
  REFUSED(rowsift_parquet_options_set_memory_limit(NULL, 1, &error));
  REFUSED(rowsift_parquet_options_set_threads(NULL, 1, &error));
  REFUSED(rowsift_parquet_options_set_limit(NULL, 1, &error));
  REFUSED(rowsift_parquet_options_set_split(NULL, 0, 1, &error));
  REFUSED(rowsift_parquet_options_set_strings_as_binary(NULL, true, &error));
  REFUSED(rowsift_parquet_options_set_verify_checksums(NULL, true, &error));
  REFUSED(rowsift_parquet_options_set_ignore_offset_index(NULL, true, &error));
}

static void opening_a_reader(const rowsift_parquet_file *file) {
  rowsift_selection *past;
  rowsift_parquet_reader *reader = (rowsift_parquet_reader *)&error;
  OK(rowsift_selection_from_positions((const uint64_t[]){SAMPLE_ROWS}, 1, &past, &error));
  REFUSED(rowsift_parquet_reader_open(NULL, NULL, NULL, NULL, &reader, &error));
  REFUSED(rowsift_parquet_reader_open(file, NULL, NULL, NULL, NULL, &error));
  REFUSED(rowsift_parquet_reader_open(file, past, NULL, NULL, &reader, &error));
  CHECK(reader == NULL && strstr(error.message, "100000"));
  rowsift_selection_release(past);
}

static void reader_functions(rowsift_parquet_reader *reader) {
  struct ArrowSchema schema;
  struct ArrowArray batch;
  struct ArrowArrayStream stream;
  size_t rows;
  uint64_t value;
  memset(&stream, 0xff, sizeof stream);
  REFUSED(rowsift_parquet_reader_schema(NULL, &schema, &error));
  REFUSED(rowsift_parquet_reader_schema(reader, NULL, &error));
  REFUSED(rowsift_parquet_reader_next(NULL, &batch, &rows, &error));
  REFUSED(rowsift_parquet_reader_next(reader, NULL, &rows, &error));
  REFUSED(rowsift_parquet_reader_next(reader, &batch, NULL, &error));
  REFUSED(rowsift_parquet_reader_skip(NULL, 1, &value, &error));
  REFUSED(rowsift_parquet_reader_skip(reader, 1, NULL, &error));
  REFUSED(rowsift_parquet_reader_set_batch_size(NULL, 1, &error));
  REFUSED(rowsift_parquet_reader_set_batch_size(reader, 0, &error));
  REFUSED(rowsift_parquet_reader_counter(NULL, ROWSIFT_COUNTER_ROWS, &value, &error));
  REFUSED(rowsift_parquet_reader_counter(reader, ROWSIFT_COUNTER_ROWS, NULL, &error));
  REFUSED(rowsift_parquet_reader_counter(reader, 99, &value, &error));
  REFUSED(rowsift_parquet_reader_estimate(NULL, ROWSIFT_COUNTER_ROWS, &value, &error));
  REFUSED(rowsift_parquet_reader_estimate(reader, ROWSIFT_COUNTER_ROWS, NULL, &error));
  REFUSED(rowsift_parquet_reader_estimate(reader, 99, &value, &error));
  REFUSED(rowsift_parquet_reader_into_stream(NULL, &stream, &error));
  CHECK(schema.release == NULL && batch.release == NULL && stream.release == NULL);
}

int main(int argc, char **argv) {
  CHECK(argc == 2);
  rowsift_parquet_file *file;
  rowsift_parquet_options *options;
  OK(rowsift_parquet_file_open_path(argv[1], &file, &error));
  OK(rowsift_parquet_options_new(&options, &error));
  file_functions(argv[1], file);
  option_functions(options);
  opening_a_reader(file);
  rowsift_parquet_reader *reader = open_rows(file, ROWS, 2, options);
  reader_functions(reader);
  check_rest(reader, ROWS, 2);

  // The reader is consumed all the same, as the count of live bytes then shows.
  REFUSED(rowsift_parquet_reader_into_stream(open_rows(file, ROWS, 2, NULL), NULL, &error));
  rowsift_parquet_options_release(options);
  rowsift_parquet_file_release(file);
  CHECK(rowsift_live_bytes() == 0);

  rowsift_parquet_reader_release(NULL);
  rowsift_parquet_options_release(NULL);
  rowsift_parquet_file_release(NULL);
}
