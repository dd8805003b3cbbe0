// Takes and the cache.

#include "parquet.h"

static const uint64_t kRanked[] = {99999, 7, 31337, 7, 0};
enum { RANKED = sizeof kRanked / sizeof *kRanked };

static void take_ranked(const rowsift_parquet_file *file, const rowsift_parquet_options *options) {
  rowsift_parquet_reader *reader;
  OK(rowsift_parquet_reader_open_take(file, kRanked, RANKED, options, &reader, &error));
  check_rest(reader, kRanked, RANKED);
}

static uint64_t count(const rowsift_cache *cache, uint32_t which) {
  uint64_t value;
  OK(rowsift_cache_counter(cache, which, &value, &error));
  return value;
}

static void takes_keep_their_order_and_refuse_what_is_absent(const rowsift_parquet_file *file) {
  rowsift_parquet_reader *reader;
  take_ranked(file, NULL);
  OK(rowsift_parquet_reader_open_take(file, NULL, 0, NULL, &reader, &error));
  check_rest(reader, NULL, 0);

  const uint64_t past[] = {1, SAMPLE_ROWS};
  FAILS(ROWSIFT_INVALID_ARGUMENT,
        rowsift_parquet_reader_open_take(file, past, 2, NULL, &reader, &error));
  CHECK(strstr(error.message, "100000"));
  FAILS(ROWSIFT_INVALID_ARGUMENT,
        rowsift_parquet_reader_open_take(file, NULL, 1, NULL, &reader, &error));
  FAILS(ROWSIFT_INVALID_ARGUMENT,
        rowsift_parquet_reader_open_take(NULL, past, 1, NULL, &reader, &error));
}

static void a_reopened_file_finds_its_pages_by_its_identity(const char *path) {
  rowsift_cache *cache;
  rowsift_parquet_options *options;
  OK(rowsift_cache_new(16 << 20, &cache, &error));
  OK(rowsift_parquet_options_new(&options, &error));
  OK(rowsift_parquet_options_set_cache(options, cache, &error));
  const char *identities[] = {"v1", "v1", "v2"};
  for (int turn = 0; turn < 3; turn++) {
    rowsift_parquet_file *opened, *file;
    OK(rowsift_parquet_file_open_path(path, &opened, &error));
    OK(rowsift_parquet_file_with_identity(opened, (const uint8_t *)identities[turn], 2, &file,
                                          &error));
    rowsift_parquet_file_release(opened);
    const uint64_t misses = count(cache, ROWSIFT_CACHE_MISSES);
    take_ranked(file, options);
    CHECK((count(cache, ROWSIFT_CACHE_MISSES) == misses) == (turn == 1));
    if (turn == 2) {
      CHECK(count(cache, ROWSIFT_CACHE_HITS) > 0 && count(cache, ROWSIFT_CACHE_BYTES) > 0);
      uint64_t value;
      FAILS(ROWSIFT_INVALID_ARGUMENT, rowsift_cache_counter(cache, 3, &value, &error));
      // The options keep it alive.
      rowsift_cache_release(cache);
      take_ranked(file, options);
    }
    rowsift_parquet_file_release(file);
  }
  rowsift_parquet_options_release(options);
  rowsift_cache_release(NULL);
}

int main(int argc, char **argv) {
  CHECK(argc == 2);
  rowsift_parquet_file *file;
  OK(rowsift_parquet_file_open_path(argv[1], &file, &error));
  takes_keep_their_order_and_refuse_what_is_absent(file);
  rowsift_parquet_file_release(file);
  a_reopened_file_finds_its_pages_by_its_identity(argv[1]);
  CHECK(rowsift_live_bytes() == 0);
}
