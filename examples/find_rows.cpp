// Finds rows by a WHERE clause, then looks up ranked hits twice through a cache.
//
// usage: find_rows SAMPLE.parquet

#include <iostream>

#include "rowsift.hpp"

using namespace rowsift;

static void print_ids(ParquetReader reader) {
  while (Owned<ArrowArray> batch = reader.next()) {
    const auto *ids = static_cast<const int64_t *>(batch->children[0]->buffers[1]);
    for (int64_t row = 0; row < batch->length; row++) std::cout << ' ' << ids[row];
  }
  std::cout << '\n';
}

static void filter(const ParquetFile &file) {
  const auto deleted = Selection::from_positions({31331, 31332});
  std::cout << "  name starts with 'row-3133' and score > 15000, less two deleted rows:";

  const Filter where = Filter::test({"name"}, Op::kStartsWith, {Literal::bytes("row-3133")}) &
                       Filter::test({"score"}, Op::kGt, {Literal::number(15000)});
  const Selection matches = file.select(where, /*include=*/nullptr, /*exclude=*/&deleted);
  print_ids(ParquetReader(file, &matches, nullptr, ParquetOptions()));
}

static void look_up(const ParquetFile &file) {
  Cache cache(64 << 20);
  ParquetOptions options;
  options.cache(cache);
  for (const char *time : {"first", "second"}) {
    std::cout << "  the " << time << " lookup:";
    print_ids(ParquetReader::take(file, {90210, 7, 31337, 7}, options));
  }
  std::cout << "The cache has had " << cache.misses() << " misses and " << cache.hits()
            << " hits.\n";
}

int main(int argc, char **argv) try {
  if (argc != 2) throw std::invalid_argument("usage: find_rows SAMPLE.parquet");
  const auto file = ParquetFile::open_path(argv[1]);
  filter(file);
  look_up(file);
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 1;
}
