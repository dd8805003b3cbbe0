// Selections and their readers, through rowsift.hpp.

#include <type_traits>

#include "expect.hpp"

using namespace rowsift;
using Positions = std::vector<uint64_t>;

static_assert(!std::is_copy_constructible_v<Selection>);
static_assert(std::is_nothrow_move_constructible_v<Selection>);
static_assert(std::is_nothrow_move_assignable_v<SelectionReader>);

static Positions positions(const Selection &selection) {
  Positions all(selection.cardinality() + 1);
  all.resize(SelectionReader(selection).next(all.data(), all.size()));
  return all;
}

static void set_algebra() {
  const auto low = Selection::from_ranges({{4, 5}, {1, 2}});
  const auto odd = Selection::from_positions({7, 1, 5, 1});
  EXPECT(positions(low & odd) == Positions{1, 5});
  EXPECT(positions(low | odd) == Positions{1, 2, 4, 5, 7});
  EXPECT(positions(low - odd) == Positions{2, 4});
  EXPECT(positions(odd.slice(4, 10)) == Positions{1, 3});
  EXPECT(odd.first() == 1u && odd.last() == 7u && odd.contains(5) && !odd.contains(6));
  EXPECT(!(odd - odd).first() && !Selection::from_positions({}).last());
}

static void stored_bytes() {
  const auto bytes = Selection::from_positions({1, 2, UINT64_MAX}).serialize(Format::kRoaring64);
  const auto ranges = bitmap_to_ranges(bytes.data(), bytes.size(), Format::kRoaring64);
  EXPECT(ranges.size() == 2 && ranges[0].last == 2 && ranges[1].first == UINT64_MAX);
  EXPECT(Selection::from_bitmap(bytes.data(), bytes.size(), Format::kRoaring64).contains(2));
  EXPECT(
      throws(ROWSIFT_CORRUPT, "", [&] { bitmap_to_ranges(bytes.data(), 9, Format::kRoaring64); }));

  const auto none = Selection::from_ranges({}).serialize(Format::kRoaring32);
  EXPECT(bitmap_to_ranges(none.data(), none.size(), Format::kRoaring32).empty());
}

static void a_reader_outlives_its_selection() {
  SelectionReader reader(Selection::from_ranges({{10, 19}, {40, 41}}));
  Range ranges[3];
  EXPECT(reader.skip(4) == 4 && reader.next_ranges(ranges, 3) == 2 && ranges[0].first == 14);
  uint64_t position;
  reader.seek(20);
  EXPECT(reader.next(&position, 1) == 1 && position == 40);
  uint32_t offsets[8];
  EXPECT(reader.window_offsets(36, 8, offsets, 8) == 2 && offsets[1] == 5);
  uint8_t mask;
  EXPECT(reader.window_mask(17, 8, &mask, 1) == 3 && mask == 0b111);
}

static void handles_move() {
  auto first = Selection::from_positions({1});
  Selection second = std::move(first);
  EXPECT(throws(ROWSIFT_INVALID_ARGUMENT, "", [&] { first.cardinality(); }));
  first = Selection(second.release());
  EXPECT(first.contains(1) && second.get() == nullptr && live_bytes() > 0);
}

int main() {
  EXPECT(version() == std::string(rowsift_version()));
  EXPECT(kernel_name() == std::string(rowsift_kernel_name()));
  set_algebra();
  stored_bytes();
  a_reader_outlives_its_selection();
  handles_move();
  EXPECT(live_bytes() == 0);
}
