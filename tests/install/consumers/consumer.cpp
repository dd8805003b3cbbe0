// Prints a stored bitmap's ranges, then the rows that it names.

#include <fstream>
#include <iostream>
#include <iterator>
#include <rowsift.hpp>
#include <string_view>
#include <vector>

int main(int argc, char **argv) {
  if (argc != 3) {
    std::cerr << "usage: consumer BITMAP PARQUET\n";
    return 2;
  }
  std::ifstream stored(argv[1], std::ios::binary);
  const std::vector<uint8_t> bitmap(std::istreambuf_iterator<char>(stored), {});
  const auto format = rowsift::Format::kRoaring32;
  for (const auto range : rowsift::bitmap_to_ranges(bitmap.data(), bitmap.size(), format)) {
    std::cout << range.first << ".." << range.last << '\n';
  }

  const auto rows = rowsift::Selection::from_bitmap(bitmap.data(), bitmap.size(), format);
  rowsift::ParquetReader reader(rowsift::ParquetFile::open_path(argv[2]), &rows, nullptr);
  while (const auto batch = reader.next()) {
    const auto *ids = static_cast<const int64_t *>(batch->children[0]->buffers[1]);
    const auto *offsets = static_cast<const int32_t *>(batch->children[1]->buffers[1]);
    const auto *names = static_cast<const char *>(batch->children[1]->buffers[2]);
    for (int64_t i = 0; i < batch->length; i++) {
      const std::string_view name(names + offsets[i], offsets[i + 1] - offsets[i]);
      std::cout << ids[i] << ' ' << name << '\n';
    }
  }
}
