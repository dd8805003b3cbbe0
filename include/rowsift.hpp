// rowsift for C++17: owning handles over rowsift.h, whose rules hold here too.
// SPDX-License-Identifier: Apache-2.0
//
// A failure throws rowsift::Error. Objects move and do not copy, and may be destroyed in any order.
// One that was moved from throws when it is used. `get()` lends the C handle.

#ifndef ROWSIFT_HPP
#define ROWSIFT_HPP

#include <cstdio>
#include <exception>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "rowsift.h"

namespace rowsift {

using Range = rowsift_range;
using ReadRequest = rowsift_read_request;
using RowGroup = rowsift_row_group;

enum class Format : uint32_t {
  kRoaring32 = ROWSIFT_FORMAT_ROARING32,
  kRoaring64 = ROWSIFT_FORMAT_ROARING64,
  kRoaring64JavaLegacy = ROWSIFT_FORMAT_ROARING64_JAVA_LEGACY,
  kDeletionVector = ROWSIFT_FORMAT_DELETION_VECTOR,
  kDeltaInline = ROWSIFT_FORMAT_DELTA_INLINE,
};

enum class Int96 : uint32_t {
  kNanos = ROWSIFT_INT96_NANOS,
  kMicros = ROWSIFT_INT96_MICROS,
  kMillis = ROWSIFT_INT96_MILLIS,
  kRaw = ROWSIFT_INT96_RAW,
};

enum class Counter : uint32_t {
  kBytesRead = ROWSIFT_COUNTER_BYTES_READ,
  kRequests = ROWSIFT_COUNTER_REQUESTS,
  kRoundTrips = ROWSIFT_COUNTER_ROUND_TRIPS,
  kIndexBytes = ROWSIFT_COUNTER_INDEX_BYTES,
  kPagesRead = ROWSIFT_COUNTER_PAGES_READ,
  kPagesSkipped = ROWSIFT_COUNTER_PAGES_SKIPPED,
  kRows = ROWSIFT_COUNTER_ROWS,
  kPeakMemory = ROWSIFT_COUNTER_PEAK_MEMORY,
};

enum class Op : uint32_t {
  kEq = ROWSIFT_OP_EQ,
  kNe = ROWSIFT_OP_NE,
  kLt = ROWSIFT_OP_LT,
  kLe = ROWSIFT_OP_LE,
  kGt = ROWSIFT_OP_GT,
  kGe = ROWSIFT_OP_GE,
  kIn = ROWSIFT_OP_IN,
  kIsNull = ROWSIFT_OP_IS_NULL,
  kStartsWith = ROWSIFT_OP_STARTS_WITH,
};

enum class Precision : uint32_t {
  kExact = ROWSIFT_SELECT_EXACT,
  kPages = ROWSIFT_SELECT_PAGES,
};

class Error : public std::runtime_error {
 public:
  Error(rowsift_status status, const char *message)
      : std::runtime_error(message), status_(status) {}

  rowsift_status status() const noexcept { return status_; }

 private:
  rowsift_status status_;
};

// Owns an ArrowSchema, ArrowArray or ArrowArrayStream. Pass `get()` to an importer, such as
// arrow::ImportRecordBatch, which takes it over.
template <class Struct>
class Owned {
 public:
  Owned() noexcept = default;
  Owned(Owned &&other) noexcept : value_(std::exchange(other.value_, Struct{})) {}
  Owned &operator=(Owned other) noexcept {
    std::swap(value_, other.value_);
    return *this;
  }
  ~Owned() {
    if (value_.release) value_.release(&value_);
  }

  // False at the end of the data, and once it has been taken over.
  explicit operator bool() const noexcept { return value_.release != nullptr; }
  Struct *get() noexcept { return &value_; }
  const Struct *operator->() const noexcept { return &value_; }

 private:
  Struct value_{};
};

namespace detail {

// Calls a function whose last parameter is the error.
template <class Function, class... Arguments>
void call(Function function, Arguments... arguments) {
  rowsift_error error;
  const rowsift_status status = function(arguments..., &error);
  if (status != ROWSIFT_OK) throw Error(status, error.message);
}

// Calls a function whose last parameters are a result and the error.
template <class Result, class Function, class... Arguments>
Result fetch(Function function, Arguments... arguments) {
  Result result{};
  call(function, arguments..., &result);
  return result;
}

template <class Struct, class Function, class Object>
Owned<Struct> fetch_owned(Function function, Object object) {
  Owned<Struct> result;
  call(function, object, result.get());
  return result;
}

// Calls a function whose last parameters are a buffer, its capacity, the count needed and the
// error: once for the count, and again to fill that much.
template <class Element, class Function, class... Arguments>
std::vector<Element> fetch_all(Function function, Arguments... arguments) {
  rowsift_error error;
  size_t count = 0;
  const rowsift_status status = function(arguments..., nullptr, 0, &count, &error);
  if (status != ROWSIFT_OK && status != ROWSIFT_BUFFER_TOO_SMALL)
    throw Error(status, error.message);
  std::vector<Element> all(count);
  call(function, arguments..., all.data(), all.size(), &count);
  return all;
}

inline std::optional<std::string> copy(rowsift_bytes bytes) {
  if (!bytes.data) return std::nullopt;
  return std::string(reinterpret_cast<const char *>(bytes.data), bytes.len);
}

// C would read a name only up to its first NUL, and so find another column or file.
inline const char *c_string(const std::string &text) {
  if (text.find('\0') == std::string::npos) return text.c_str();
  throw Error(ROWSIFT_INVALID_ARGUMENT, "a name holds a NUL character");
}

inline std::vector<const char *> c_strings(const std::vector<std::string> &path) {
  std::vector<const char *> names;
  names.reserve(path.size());
  for (const std::string &name : path) names.push_back(c_string(name));
  return names;
}

template <class Object, void (*Release)(Object *)>
class Handle {
 public:
  // Takes over a handle from the C API.
  explicit Handle(Object *object) noexcept : object_(object) {}

  Object *get() const noexcept { return object_.get(); }
  // Gives the handle up to the C API.
  Object *release() noexcept { return object_.release(); }

 private:
  struct Deleter {
    void operator()(Object *object) const noexcept { Release(object); }
  };
  std::unique_ptr<Object, Deleter> object_;
};

// To C a null handle can mean "none", which an object that was moved from must not become.
template <class Wrapper>
auto optional_handle(const Wrapper *wrapper) {
  if (wrapper && !wrapper->get())
    throw Error(ROWSIFT_INVALID_ARGUMENT, "an argument was moved from");
  return wrapper ? wrapper->get() : nullptr;
}

}  // namespace detail

inline const char *version() noexcept { return rowsift_version(); }
inline const char *kernel_name() noexcept { return rowsift_kernel_name(); }
inline size_t live_bytes() noexcept { return rowsift_live_bytes(); }

inline std::vector<Range> bitmap_to_ranges(const uint8_t *bytes, size_t len, Format format) {
  return detail::fetch_all<Range>(rowsift_bitmap_to_ranges, bytes, len, uint32_t(format));
}

class Selection : public detail::Handle<rowsift_selection, rowsift_selection_release> {
 public:
  using Handle::Handle;

  static Selection from_bitmap(const uint8_t *bytes, size_t len, Format format) {
    return make(rowsift_selection_from_bitmap, bytes, len, uint32_t(format));
  }
  static Selection from_ranges(const std::vector<Range> &ranges) {
    return make(rowsift_selection_from_ranges, ranges.data(), ranges.size());
  }
  static Selection from_positions(const std::vector<uint64_t> &positions) {
    return make(rowsift_selection_from_positions, positions.data(), positions.size());
  }

  uint64_t cardinality() const {
    return detail::fetch<uint64_t>(rowsift_selection_cardinality, get());
  }
  std::optional<uint64_t> first() const { return find(rowsift_selection_first); }
  std::optional<uint64_t> last() const { return find(rowsift_selection_last); }
  bool contains(uint64_t position) const {
    return detail::fetch<bool>(rowsift_selection_contains, get(), position);
  }

  Selection operator&(const Selection &other) const {
    return make(rowsift_selection_and, get(), other.get());
  }
  Selection operator|(const Selection &other) const {
    return make(rowsift_selection_or, get(), other.get());
  }
  Selection operator-(const Selection &other) const {
    return make(rowsift_selection_and_not, get(), other.get());
  }
  Selection slice(uint64_t start, uint64_t len) const {
    return make(rowsift_selection_slice, get(), start, len);
  }
  std::vector<uint8_t> serialize(Format format) const {
    return detail::fetch_all<uint8_t>(rowsift_selection_serialize, get(), uint32_t(format));
  }

 private:
  template <class Function, class... Arguments>
  static Selection make(Function function, Arguments... arguments) {
    return Selection(detail::fetch<rowsift_selection *>(function, arguments...));
  }

  template <class Function>
  std::optional<uint64_t> find(Function function) const {
    uint64_t position = 0;
    if (detail::fetch<bool>(function, get(), &position)) return position;
    return std::nullopt;
  }
};

// Each call that fills a buffer returns the count that its C function does.
class SelectionReader
    : public detail::Handle<rowsift_selection_reader, rowsift_selection_reader_release> {
 public:
  using Handle::Handle;

  explicit SelectionReader(const Selection &selection)
      : Handle(detail::fetch<rowsift_selection_reader *>(rowsift_selection_reader_open,
                                                         selection.get())) {}

  size_t next(uint64_t *positions, size_t capacity) {
    return detail::fetch<size_t>(rowsift_selection_reader_next, get(), positions, capacity);
  }
  size_t next_ranges(Range *ranges, size_t capacity) {
    return detail::fetch<size_t>(rowsift_selection_reader_next_ranges, get(), ranges, capacity);
  }
  uint64_t skip(uint64_t rows) {
    return detail::fetch<uint64_t>(rowsift_selection_reader_skip, get(), rows);
  }
  void seek(uint64_t position) { detail::call(rowsift_selection_reader_seek, get(), position); }
  size_t window_offsets(uint64_t start, uint32_t len, uint32_t *offsets, size_t capacity) {
    return detail::fetch<size_t>(rowsift_selection_reader_window_offsets, get(), start, len,
                                 offsets, capacity);
  }
  size_t window_mask(uint64_t start, uint32_t len, uint8_t *mask, size_t capacity) {
    return detail::fetch<size_t>(rowsift_selection_reader_window_mask, get(), start, len, mask,
                                 capacity);
  }
};

// A file in the host's own file system. It is read on the thread that called rowsift, and on
// several at once if readers that share it are used at once.
class Source {
 public:
  virtual ~Source() = default;

  virtual uint64_t size() const = 0;
  // Fills every request's buffer wholly, or throws. The caller of rowsift then gets an Error with
  // the status ROWSIFT_IO and the exception's message.
  virtual void read(const ReadRequest *requests, size_t count) = 0;
  // Whether a request is as cheap as one to a local disk. ParquetFile::open_source asks once.
  virtual bool is_local() const { return false; }
};

namespace detail {

using SharedSource = std::shared_ptr<Source>;

inline rowsift_status read_source(void *context, const ReadRequest *requests, size_t count,
                                  rowsift_error *error) noexcept {
  try {
    (*static_cast<SharedSource *>(context))->read(requests, count);
    return ROWSIFT_OK;
  } catch (const std::exception &failure) {
    std::snprintf(error->message, sizeof error->message, "%s", failure.what());
  } catch (...) {
    std::snprintf(error->message, sizeof error->message, "the source threw an exception");
  }
  return ROWSIFT_IO;
}

// rowsift calls this exactly once for each context that it is given, even if opening fails.
template <class Context>
void delete_context(void *context) noexcept {
  delete static_cast<Context *>(context);
}

inline const SharedSource &present(const SharedSource &source) {
  if (!source) throw Error(ROWSIFT_INVALID_ARGUMENT, "the source is null");
  return source;
}

}  // namespace detail

// Open pages and dictionaries, within a number of bytes. Options and readers keep it alive.
class Cache : public detail::Handle<rowsift_cache, rowsift_cache_release> {
 public:
  explicit Cache(size_t bytes) : Handle(detail::fetch<rowsift_cache *>(rowsift_cache_new, bytes)) {}

  uint64_t hits() const { return counter(ROWSIFT_CACHE_HITS); }
  uint64_t misses() const { return counter(ROWSIFT_CACHE_MISSES); }
  uint64_t bytes() const { return counter(ROWSIFT_CACHE_BYTES); }

 private:
  uint64_t counter(uint32_t id) const {
    return detail::fetch<uint64_t>(rowsift_cache_counter, get(), id);
  }
};

// A value that a column is compared with. It owns its bytes, and can be copied.
class Literal {
 public:
  static Literal boolean(bool value) { return {ROWSIFT_LITERAL_BOOLEAN, 0, value, 0, {}}; }
  // integer / 10^scale. A date is a number of days; a time or a timestamp is a number of seconds.
  static Literal number(int64_t integer, int32_t scale = 0) {
    return {ROWSIFT_LITERAL_NUMBER, scale, integer, 0, {}};
  }
  // The same for an integer in little-endian two's complement.
  static Literal wide_number(std::string bytes, int32_t scale = 0) {
    return {ROWSIFT_LITERAL_WIDE_NUMBER, scale, 0, 0, std::move(bytes)};
  }
  static Literal real(double value) { return {ROWSIFT_LITERAL_FLOAT, 0, 0, value, {}}; }
  static Literal bytes(std::string value) {
    return {ROWSIFT_LITERAL_BYTES, 0, 0, 0, std::move(value)};
  }

  // It points into this.
  rowsift_literal get() const noexcept {
    rowsift_literal raw = raw_;
    raw.bytes = reinterpret_cast<const uint8_t *>(bytes_.data());
    raw.len = bytes_.size();
    return raw;
  }

 private:
  Literal(uint32_t kind, int32_t scale, int64_t integer, double real, std::string bytes)
      : raw_{kind, scale, integer, real, nullptr, 0}, bytes_(std::move(bytes)) {}

  rowsift_literal raw_;
  std::string bytes_;
};

class Filter : public detail::Handle<rowsift_filter, rowsift_filter_release> {
 public:
  using Handle::Handle;

  static Filter test(const std::vector<std::string> &path, Op op,
                     const std::vector<Literal> &literals = {}) {
    std::vector<rowsift_literal> raw;
    raw.reserve(literals.size());
    for (const Literal &literal : literals) raw.push_back(literal.get());
    return make(rowsift_filter_test, detail::c_strings(path).data(), path.size(), uint32_t(op),
                raw.data(), raw.size());
  }

  Filter operator&(const Filter &other) const {
    return make(rowsift_filter_and, get(), other.get());
  }
  Filter operator|(const Filter &other) const {
    return make(rowsift_filter_or, get(), other.get());
  }
  Filter operator!() const { return make(rowsift_filter_not, get()); }

 private:
  template <class Function, class... Arguments>
  static Filter make(Function function, Arguments... arguments) {
    return Filter(detail::fetch<rowsift_filter *>(function, arguments...));
  }
};

class ParquetOptions
    : public detail::Handle<rowsift_parquet_options, rowsift_parquet_options_release> {
 public:
  using Handle::Handle;

  ParquetOptions()
      : Handle(detail::fetch<rowsift_parquet_options *>(rowsift_parquet_options_new)) {}

  ParquetOptions &column(const std::vector<std::string> &path) {
    return set(rowsift_parquet_options_add_column, detail::c_strings(path).data(), path.size());
  }
  ParquetOptions &field_id(int32_t id) { return set(rowsift_parquet_options_add_field_id, id); }
  ParquetOptions &no_columns() { return set(rowsift_parquet_options_set_no_columns); }
  ParquetOptions &batch_size(size_t rows) {
    return set(rowsift_parquet_options_set_batch_size, rows);
  }
  ParquetOptions &position_column(const std::string &name) {
    return set(rowsift_parquet_options_set_position_column, detail::c_string(name));
  }
  ParquetOptions &limit(uint64_t rows) { return set(rowsift_parquet_options_set_limit, rows); }
  ParquetOptions &split(uint64_t offset, uint64_t length) {
    return set(rowsift_parquet_options_set_split, offset, length);
  }
  ParquetOptions &int96(Int96 unit) {
    return set(rowsift_parquet_options_set_int96, uint32_t(unit));
  }
  ParquetOptions &strings_as_binary(bool enabled) {
    return set(rowsift_parquet_options_set_strings_as_binary, enabled);
  }
  ParquetOptions &dictionaries(bool enabled) {
    return set(rowsift_parquet_options_set_dictionaries, enabled);
  }
  ParquetOptions &string_views(bool enabled) {
    return set(rowsift_parquet_options_set_string_views, enabled);
  }
  ParquetOptions &restore_types(bool enabled) {
    return set(rowsift_parquet_options_set_restore_types, enabled);
  }
  ParquetOptions &cache(const Cache &shared) {
    return set(rowsift_parquet_options_set_cache, shared.get());
  }
  ParquetOptions &verify_checksums(bool enabled) {
    return set(rowsift_parquet_options_set_verify_checksums, enabled);
  }
  ParquetOptions &ignore_offset_index(bool enabled) {
    return set(rowsift_parquet_options_set_ignore_offset_index, enabled);
  }
  ParquetOptions &read_ahead(size_t bytes) {
    return set(rowsift_parquet_options_set_read_ahead, bytes);
  }
  ParquetOptions &merge_gap(size_t bytes) {
    return set(rowsift_parquet_options_set_merge_gap, bytes);
  }
  ParquetOptions &memory_limit(size_t bytes) {
    return set(rowsift_parquet_options_set_memory_limit, bytes);
  }
  ParquetOptions &threads(size_t count) { return set(rowsift_parquet_options_set_threads, count); }

 private:
  template <class Function, class... Arguments>
  ParquetOptions &set(Function function, Arguments... arguments) {
    detail::call(function, get(), arguments...);
    return *this;
  }
};

class ParquetFile : public detail::Handle<rowsift_parquet_file, rowsift_parquet_file_release> {
 public:
  using Handle::Handle;

  static ParquetFile open_path(const std::string &path) {
    return make(rowsift_parquet_file_open_path, detail::c_string(path));
  }
  // `owner` is kept for as long as the bytes are needed. If it is null, they must outlive the file
  // and its readers.
  static ParquetFile open_memory(const uint8_t *bytes, size_t len,
                                 std::shared_ptr<const void> owner) {
    using Owner = decltype(owner);
    return make(rowsift_parquet_file_open_memory, bytes, len, new Owner(std::move(owner)),
                detail::delete_context<Owner>);
  }
  // A host that holds the footer already can pass it, to save reading it.
  static ParquetFile open_source(const std::shared_ptr<Source> &source,
                                 const uint8_t *footer = nullptr, size_t footer_len = 0) {
    const uint64_t size = detail::present(source)->size();
    const auto open = source->is_local() ? rowsift_parquet_file_open_local_source
                                         : rowsift_parquet_file_open_source;
    return make(open, new detail::SharedSource(source), size, detail::read_source,
                detail::delete_context<detail::SharedSource>, footer, footer_len);
  }
  // The same parsed footer, read through a query's own source.
  ParquetFile with_source(const std::shared_ptr<Source> &source) const {
    return make(rowsift_parquet_file_with_source, get(),
                new detail::SharedSource(detail::present(source)), detail::read_source,
                detail::delete_context<detail::SharedSource>);
  }
  // The same file under a name by which a cache finds its pages after it has been reopened. The
  // name must change whenever the file's bytes do.
  ParquetFile with_identity(const std::string &identity) const {
    return make(rowsift_parquet_file_with_identity, get(),
                reinterpret_cast<const uint8_t *>(identity.data()), identity.size());
  }

  // The rows of `include` less `exclude` for which the filter is true. Nulls are as for a reader.
  Selection select(const Filter &filter, const Selection *include = nullptr,
                   const Selection *exclude = nullptr,
                   const ParquetOptions &options = ParquetOptions(),
                   Precision precision = Precision::kExact) const {
    return Selection(detail::fetch<rowsift_selection *>(
        rowsift_parquet_file_select, get(), filter.get(), detail::optional_handle(include),
        detail::optional_handle(exclude), detail::optional_handle(&options), uint32_t(precision)));
  }

  Owned<ArrowSchema> schema() const {
    return detail::fetch_owned<ArrowSchema>(rowsift_parquet_file_schema, get());
  }
  uint64_t rows() const { return detail::fetch<uint64_t>(rowsift_parquet_file_rows, get()); }
  std::vector<RowGroup> row_groups() const {
    return detail::fetch_all<RowGroup>(rowsift_parquet_file_row_groups, get());
  }
  // Of each row group's pages, as the writer states them, or else 0.
  std::vector<uint64_t> uncompressed_sizes() const {
    return detail::fetch_all<uint64_t>(rowsift_parquet_file_uncompressed_sizes, get());
  }
  std::optional<std::string> created_by() const {
    return detail::copy(detail::fetch<rowsift_bytes>(rowsift_parquet_file_created_by, get()));
  }
  // The footer's key-value metadata, in its stored order. A key may have no value, or repeat.
  std::vector<std::pair<std::string, std::optional<std::string>>> key_values() const {
    std::vector<std::pair<std::string, std::optional<std::string>>> all;
    for (auto entry : detail::fetch_all<rowsift_key_value>(rowsift_parquet_file_key_values, get()))
      all.emplace_back(*detail::copy(entry.key), detail::copy(entry.value));
    return all;
  }

 private:
  template <class Function, class... Arguments>
  static ParquetFile make(Function function, Arguments... arguments) {
    return ParquetFile(detail::fetch<rowsift_parquet_file *>(function, arguments...));
  }
};

class ParquetReader
    : public detail::Handle<rowsift_parquet_reader, rowsift_parquet_reader_release> {
 public:
  using Handle::Handle;

  // A null `include` is every row, and a null `exclude` is none.
  ParquetReader(const ParquetFile &file, const Selection *include, const Selection *exclude,
                const ParquetOptions &options = ParquetOptions())
      : Handle(detail::fetch<rowsift_parquet_reader *>(
            rowsift_parquet_reader_open, file.get(), detail::optional_handle(include),
            detail::optional_handle(exclude), detail::optional_handle(&options))) {}
  // The rows at these positions, in this order. They may repeat.
  static ParquetReader take(const ParquetFile &file, const std::vector<uint64_t> &positions,
                            const ParquetOptions &options = ParquetOptions()) {
    return ParquetReader(detail::fetch<rowsift_parquet_reader *>(
        rowsift_parquet_reader_open_take, file.get(), positions.data(), positions.size(),
        detail::optional_handle(&options)));
  }

  Owned<ArrowSchema> schema() const {
    return detail::fetch_owned<ArrowSchema>(rowsift_parquet_reader_schema, get());
  }
  // A struct array of at least one row, or false at the end.
  Owned<ArrowArray> next() {
    Owned<ArrowArray> batch;
    detail::fetch<size_t>(rowsift_parquet_reader_next, get(), batch.get());
    return batch;
  }
  uint64_t skip(uint64_t rows) {
    return detail::fetch<uint64_t>(rowsift_parquet_reader_skip, get(), rows);
  }
  void set_batch_size(size_t rows) {
    detail::call(rowsift_parquet_reader_set_batch_size, get(), rows);
  }
  uint64_t counter(Counter counter) const {
    return detail::fetch<uint64_t>(rowsift_parquet_reader_counter, get(), uint32_t(counter));
  }
  uint64_t estimate(Counter counter) {
    return detail::fetch<uint64_t>(rowsift_parquet_reader_estimate, get(), uint32_t(counter));
  }
  Owned<ArrowArrayStream> into_stream() && {
    return detail::fetch_owned<ArrowArrayStream>(rowsift_parquet_reader_into_stream, release());
  }
};

}  // namespace rowsift

#endif  // ROWSIFT_HPP
