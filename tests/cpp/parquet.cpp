// Parquet files, sources and readers, through rowsift.hpp. examples/write_sample.rs describes the
// file that is read.

#include <cstring>
#include <fstream>
#include <functional>
#include <iterator>

#include "expect.hpp"

using namespace rowsift;
using Bytes = std::vector<uint8_t>;
using Ids = std::vector<int64_t>;

static Bytes sample;

struct Host : Source {
  std::function<void()> before_read = [] {};
  bool is_near = false;

  uint64_t size() const override { return sample.size(); }
  bool is_local() const override { return is_near; }

  void read(const ReadRequest *requests, size_t count) override {
    before_read();
    for (const ReadRequest *request = requests; request < requests + count; request++) {
      std::memcpy(request->buffer, &sample[request->offset], request->len);
    }
  }
};

static ParquetReader open(const ParquetFile &file, const ParquetOptions &options = {}) {
  const auto include = Selection::from_positions({1, 2, 3, 30000, 99999});
  const auto exclude = Selection::from_positions({2});
  return ParquetReader(file, &include, &exclude, options);
}

static Ids first_column(ParquetReader reader) {
  Ids ids;
  while (const auto batch = reader.next()) {
    const auto *values = static_cast<const int64_t *>(batch->children[0]->buffers[1]);
    ids.insert(ids.end(), values, values + batch->length);
  }
  return ids;
}

static const Ids kSelected = {1, 3, 30000, 99999};

static void every_option_reaches_the_reader(const ParquetFile &file) {
  EXPECT(file.rows() == 100000 && file.schema()->n_children == 4);
  EXPECT(first_column(open(file)) == kSelected);
  const RowGroup second = file.row_groups().at(1);
  EXPECT(first_column(open(file, ParquetOptions().split(second.offset, second.bytes))) ==
         Ids{30000});
  EXPECT(first_column(open(file, ParquetOptions().limit(2).threads(2))) == Ids{1, 3});
  EXPECT(first_column(open(file, ParquetOptions().no_columns().position_column("p"))) == kSelected);
  EXPECT(open(file, ParquetOptions().batch_size(1)).next()->length == 1);
  EXPECT(throws(ROWSIFT_LIMIT_EXCEEDED, "memory limit",
                [&] { open(file, ParquetOptions().memory_limit(100)).next(); }));

  ParquetOptions options;
  options.column({"tags", "element"}).field_id(2).strings_as_binary(true);
  options.int96(Int96::kMicros).verify_checksums(true);
  const auto schema = open(file, options).schema();
  EXPECT(schema->n_children == 2 && schema->children[1]->format == std::string("z"));

  const auto apart = Selection::from_positions({1, 5000});
  ParquetReader exact(file, &apart, nullptr, ParquetOptions().read_ahead(0).merge_gap(1 << 20));
  ParquetReader merged(file, &apart, nullptr, ParquetOptions().merge_gap(1 << 20));
  EXPECT(exact.estimate(Counter::kBytesRead) < merged.estimate(Counter::kBytesRead));
  ParquetReader walked(file, &apart, nullptr,
                       ParquetOptions().read_ahead(0).ignore_offset_index(true));
  EXPECT(exact.estimate(Counter::kPagesRead) < walked.estimate(Counter::kPagesRead));
}

static void wrong_arguments_throw(const ParquetFile &file) {
  const auto refused = [](const char *cause, auto body) {
    return throws(ROWSIFT_INVALID_ARGUMENT, cause, body);
  };
  EXPECT(refused("price", [&] { open(file, ParquetOptions().column({"price"})); }));
  EXPECT(refused("NUL", [] { ParquetOptions().column({std::string("id\0x", 4)}); }));
  EXPECT(refused("null", [] { ParquetFile::open_source(nullptr); }));
  auto deleted = Selection::from_positions({2});
  const Selection taken = std::move(deleted);
  EXPECT(refused("moved", [&] { ParquetReader(file, nullptr, &deleted); }));
}

static void batches_and_streams_move(const ParquetFile &file) {
  auto reader = open(file);
  reader.set_batch_size(1);
  Owned<ArrowArray> batch = reader.next();
  batch = reader.next();
  const Owned<ArrowArray> kept = std::move(batch);
  EXPECT(kept && !batch && reader.skip(1) == 1 && reader.counter(Counter::kRows) == 2);

  auto stream = std::move(reader).into_stream();
  EXPECT(reader.get() == nullptr && stream->get_next(stream.get(), batch.get()) == 0);
  EXPECT(*static_cast<const int64_t *>(batch->children[0]->buffers[1]) == 99999);
}

static void memory_is_kept_by_its_owner() {
  auto bytes = std::make_shared<Bytes>(sample);
  const std::weak_ptr<Bytes> watch = bytes;
  auto reader = open(ParquetFile::open_memory(bytes->data(), bytes->size(), bytes));
  bytes.reset();
  EXPECT(first_column(std::move(reader)) == kSelected);
  EXPECT(watch.expired());
}

static void a_sources_exceptions_become_errors() {
  const auto host = std::make_shared<Host>();
  host->before_read = [] { throw std::runtime_error("the token has expired"); };
  EXPECT(throws(ROWSIFT_IO, "the token has expired", [&] { ParquetFile::open_source(host); }));
  EXPECT(host.use_count() == 1);

  const auto file = ParquetFile::open_source(host, sample.data(), sample.size());
  host->before_read = [] { throw 42; };
  EXPECT(throws(ROWSIFT_IO, "exception", [&] { open(file).next(); }));
  EXPECT(first_column(open(file.with_source(std::make_shared<Host>()))) == kSelected);
}

static void a_local_source_is_read_as_a_path_is(const ParquetFile &by_path) {
  const auto cost = [](const ParquetFile &file) {
    const auto apart = Selection::from_positions({1, 5000});
    ParquetReader reader(file, &apart, nullptr, {});
    EXPECT(reader.next()->length == 2);
    return std::pair(reader.counter(Counter::kBytesRead), reader.counter(Counter::kRoundTrips));
  };
  const auto host = std::make_shared<Host>();
  EXPECT(cost(ParquetFile::open_source(host)) != cost(by_path));
  host->is_near = true;
  EXPECT(cost(ParquetFile::open_source(host)) == cost(by_path));
}

static void the_footer_names_its_writer_and_sizes(const ParquetFile &file) {
  EXPECT(file.created_by()->rfind("parquet-rs version ", 0) == 0);
  const auto entries = file.key_values();
  EXPECT(entries.size() == 1 && entries[0].first == "ARROW:schema" && entries[0].second);
  // A row has an id of 8 bytes and a name of more, and zstd takes most of that away.
  const auto sizes = file.uncompressed_sizes();
  EXPECT(sizes.size() == 4 && sizes[3] > 25000 * 16 && sizes[3] > file.row_groups()[3].bytes);
}

static void takes_and_filters(const ParquetFile &file) {
  const Cache cache(1 << 24);
  ParquetOptions options;
  options.cache(cache).restore_types(true).string_views(true).dictionaries(false);
  const auto named = file.with_identity("sample");
  EXPECT(first_column(ParquetReader::take(named, {9, 2, 9}, options)) == Ids{9, 2, 9});
  EXPECT(first_column(ParquetReader::take(named, {3}, options)) == Ids{3});
  EXPECT(cache.hits() == cache.misses() && cache.bytes() > 0);

  const auto few = Filter::test({"id"}, Op::kIn, {Literal::number(40, 1), Literal::real(10)}) |
                   Filter::test({"id"}, Op::kEq, {Literal::wide_number({0, 1})}) |
                   Filter::test({"name"}, Op::kEq, {Literal::bytes("row-77")});
  const auto scored = file.select(few & !Filter::test({"score"}, Op::kIsNull));
  EXPECT(first_column(ParquetReader(file, &scored, nullptr, options)) == Ids{4, 77, 256});
  EXPECT(file.select(few, nullptr, nullptr, options, Precision::kPages).cardinality() > 4);
  EXPECT(throws(ROWSIFT_INVALID_ARGUMENT, "score",
                [&] { file.select(Filter::test({"score"}, Op::kEq, {Literal::boolean(true)})); }));
}

int main(int argc, char **argv) {
  EXPECT(argc == 2);
  std::ifstream stream(argv[1], std::ios::binary);
  sample.assign(std::istreambuf_iterator<char>(stream), {});
  every_option_reaches_the_reader(ParquetFile::open_path(argv[1]));
  wrong_arguments_throw(ParquetFile::open_path(argv[1]));
  batches_and_streams_move(ParquetFile::open_path(argv[1]));
  a_local_source_is_read_as_a_path_is(ParquetFile::open_path(argv[1]));
  the_footer_names_its_writer_and_sizes(ParquetFile::open_path(argv[1]));
  takes_and_filters(ParquetFile::open_path(argv[1]));
  memory_is_kept_by_its_owner();
  a_sources_exceptions_become_errors();
  EXPECT(live_bytes() == 0);
}
