// From an Iceberg deletion vector to a Parquet file's live rows, through the host's own reads.
//
// usage: iceberg_deletes SAMPLE.parquet

#include <fstream>
#include <iostream>
#include <string_view>

#include "rowsift.hpp"

// Stands for an engine's file system. One for an object store would send the requests at once.
class StreamSource : public rowsift::Source {
 public:
  explicit StreamSource(const char *path) : stream_(path, std::ios::binary | std::ios::ate) {
    if (!stream_) throw std::runtime_error(std::string("cannot open ") + path);
    stream_.exceptions(std::ios::failbit | std::ios::badbit);
    size_ = stream_.tellg();
  }

  uint64_t size() const override { return size_; }

  void read(const rowsift::ReadRequest *requests, size_t count) override {
    for (size_t i = 0; i < count; i++) {
      stream_.seekg(requests[i].offset);
      stream_.read(reinterpret_cast<char *>(requests[i].buffer), requests[i].len);
    }
  }

 private:
  std::ifstream stream_;
  uint64_t size_;
};

// A `deletion-vector-v1` blob as it lies in a Puffin file. It deletes rows 0, 1, 2 and 5.
static const uint8_t kBlob[] = {
    0x00, 0x00, 0x00, 0x28, 0xd1, 0xd3, 0x39, 0x64, 0x01, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00,
    0x00, 0x00, 0x00, 0x00, 0x3a, 0x30, 0x00, 0x00, 0x01, 0x00, 0x00, 0x00, 0x00, 0x00, 0x03, 0x00,
    0x10, 0x00, 0x00, 0x00, 0x00, 0x00, 0x01, 0x00, 0x02, 0x00, 0x05, 0x00, 0xa6, 0x4a, 0x64, 0x8d,
};

static void print(const rowsift::Owned<ArrowArray> &batch) {
  const auto *offsets = static_cast<const int32_t *>(batch->children[0]->buffers[1]);
  const auto *text = static_cast<const char *>(batch->children[0]->buffers[2]);
  const auto *positions = static_cast<const uint64_t *>(batch->children[1]->buffers[1]);
  for (int64_t row = 0; row < batch->length; row++) {
    const std::string_view name(text + offsets[row], offsets[row + 1] - offsets[row]);
    std::cout << "  position " << positions[row] << ": " << name << '\n';
  }
}

static void print_first_live_rows(const char *path) {
  using namespace rowsift;
  auto deleted = Selection::from_bitmap(kBlob, sizeof kBlob, Format::kDeletionVector);
  auto file = ParquetFile::open_source(std::make_shared<StreamSource>(path));

  ParquetOptions options;
  options.field_id(2).position_column("_pos").limit(4);
  ParquetReader reader(file, /*include=*/nullptr, /*exclude=*/&deleted, options);
  while (Owned<ArrowArray> batch = reader.next()) print(batch);

  std::cout << "These are the first live rows after " << deleted.cardinality()
            << " deletions, read in " << reader.counter(Counter::kBytesRead) << " bytes.\n";
}

int main(int argc, char **argv) try {
  if (argc != 2) throw std::invalid_argument("usage: iceberg_deletes SAMPLE.parquet");
  print_first_live_rows(argv[1]);
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 1;
}
