// Filters, and the selections that they yield.

#include "parquet.h"

static rowsift_literal number(int64_t integer, int32_t scale) {
  return (rowsift_literal){.kind = ROWSIFT_LITERAL_NUMBER, .integer = integer, .scale = scale};
}

static rowsift_filter *test(const char *column, uint32_t op, rowsift_literal literal) {
  rowsift_filter *filter;
  OK(rowsift_filter_test(&column, 1, op, &literal, op != ROWSIFT_OP_IS_NULL, &filter, &error));
  return filter;
}

// Releases the filter.
static uint64_t matches(const rowsift_parquet_file *file, rowsift_filter *filter,
                        uint32_t precision) {
  rowsift_selection *selection;
  uint64_t count;
  OK(rowsift_parquet_file_select(file, filter, NULL, NULL, NULL, precision, &selection, &error));
  OK(rowsift_selection_cardinality(selection, &count, &error));
  rowsift_selection_release(selection);
  rowsift_filter_release(filter);
  return count;
}

static void a_null_passes_neither_a_test_nor_its_negation(const rowsift_parquet_file *file) {
  rowsift_filter *below = test("score", ROWSIFT_OP_LT, number(105, 1)), *not_below;
  OK(rowsift_filter_not(below, &not_below, &error));
  // Rows 0 to 20 would score below 10.5, and every tenth row has no score.
  CHECK(matches(file, below, ROWSIFT_SELECT_EXACT) == 18);
  CHECK(matches(file, not_below, ROWSIFT_SELECT_EXACT) == SAMPLE_ROWS / 10 * 9 - 18);
  CHECK(matches(file, test("score", ROWSIFT_OP_IS_NULL, number(0, 0)), ROWSIFT_SELECT_EXACT) ==
        SAMPLE_ROWS / 10);
}

static void pages_hold_the_match_and_little_else(const rowsift_parquet_file *file) {
  const uint64_t rows =
      matches(file, test("id", ROWSIFT_OP_EQ, number(31337, 0)), ROWSIFT_SELECT_PAGES);
  CHECK(rows > 1 && rows <= SAMPLE_ROWS / SAMPLE_GROUPS);
}

static void ten_thousand_ors_outlive_their_operands(const rowsift_parquet_file *file) {
  rowsift_filter *any = test("id", ROWSIFT_OP_EQ, number(0, 0));
  for (int64_t n = 1; n < 10000; n++) {
    rowsift_filter *left = any, *right = test("id", ROWSIFT_OP_EQ, number(7 * n, 0));
    OK(rowsift_filter_or(left, right, &any, &error));
    rowsift_filter_release(left);
    rowsift_filter_release(right);
  }
  CHECK(matches(file, any, ROWSIFT_SELECT_EXACT) == 10000);
}

static void wrong_arguments_are_refused(const rowsift_parquet_file *file) {
  const char *columns[] = {"nowhere", "name", "tags"};
  rowsift_selection *selection;
  rowsift_filter *filter;
  for (int i = 0; i < 3; i++) {
    filter = test(columns[i], ROWSIFT_OP_EQ, number(1, 0));
    FAILS(ROWSIFT_INVALID_ARGUMENT,
          rowsift_parquet_file_select(file, filter, NULL, NULL, NULL, 0, &selection, &error));
    CHECK(strstr(error.message, columns[i]));
    rowsift_filter_release(filter);
  }
  const rowsift_literal one = number(1, 0), unknown = {.kind = 6};
  const rowsift_literal absent = {.kind = ROWSIFT_LITERAL_BYTES, .len = 1};
  const uint32_t eq = ROWSIFT_OP_EQ;
  FAILS(ROWSIFT_INVALID_ARGUMENT, rowsift_filter_test(columns, 1, 0, &one, 1, &filter, &error));
  FAILS(ROWSIFT_INVALID_ARGUMENT, rowsift_filter_test(columns, 0, eq, &one, 1, &filter, &error));
  FAILS(ROWSIFT_INVALID_ARGUMENT, rowsift_filter_test(columns, 1, eq, &one, 0, &filter, &error));
  FAILS(ROWSIFT_INVALID_ARGUMENT, rowsift_filter_test(columns, 1, eq, NULL, 1, &filter, &error));
  FAILS(ROWSIFT_INVALID_ARGUMENT,
        rowsift_filter_test(columns, 1, eq, &unknown, 1, &filter, &error));
  FAILS(ROWSIFT_INVALID_ARGUMENT, rowsift_filter_test(columns, 1, eq, &absent, 1, &filter, &error));
  FAILS(ROWSIFT_INVALID_ARGUMENT, rowsift_filter_not(NULL, &filter, &error));
  filter = test("id", eq, one);
  FAILS(ROWSIFT_INVALID_ARGUMENT,
        rowsift_parquet_file_select(file, filter, NULL, NULL, NULL, 2, &selection, &error));
  rowsift_filter_release(filter);
  rowsift_filter_release(NULL);
}

int main(int argc, char **argv) {
  CHECK(argc == 2);
  rowsift_parquet_file *file;
  OK(rowsift_parquet_file_open_path(argv[1], &file, &error));
  a_null_passes_neither_a_test_nor_its_negation(file);
  pages_hold_the_match_and_little_else(file);
  ten_thousand_ors_outlive_their_operands(file);
  wrong_arguments_are_refused(file);
  rowsift_parquet_file_release(file);
  CHECK(rowsift_live_bytes() == 0);
}
