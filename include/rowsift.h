// rowsift reads only the rows that a bitmap names.
// SPDX-License-Identifier: Apache-2.0
//
// Generated from src/c by `make header`. These rules hold for every function:
//
// Positions   are unsigned 64-bit. Ranges include both ends, and come out exact, maximal and
//             ascending. A window is a start and a length.
// Failures    are a status, and a message in `error`, which may be NULL. After one, output handles
//             are NULL, counts are 0 (but for BUFFER_TOO_SMALL) and Arrow structs have a NULL
//             `release`. INVALID_ARGUMENT and BUFFER_TOO_SMALL leave a reader as it was; any other
//             failure repeats on that reader's later calls.
// Inputs      are borrowed for the call, unless the function says otherwise, and must not change
//             during it. NULL with length 0 is empty; any other NULL that the function does not
//             mention is INVALID_ARGUMENT.
// Outputs     are overwritten, never read or released, and must not overlap another argument. A
//             call may write anywhere below `capacity`, and never past it.
// The end     is OK with a count of 0, and repeats. Skipping or seeking past it is OK.
// Handles     can be released in any order, and releasing NULL does nothing. Threads may share
//             selections, files, caches and filters. A reader is used by one thread at a time, any
//             thread.
// The ABI     only grows: no signature, struct or number ever changes.

#ifndef ROWSIFT_H
#define ROWSIFT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The Arrow C data and stream interfaces, under the guards that every definition of them shares.

#ifndef ARROW_C_DATA_INTERFACE
#define ARROW_C_DATA_INTERFACE

#define ARROW_FLAG_DICTIONARY_ORDERED 1
#define ARROW_FLAG_NULLABLE 2
#define ARROW_FLAG_MAP_KEYS_SORTED 4

struct ArrowSchema {
  const char *format;
  const char *name;
  const char *metadata;
  int64_t flags;
  int64_t n_children;
  struct ArrowSchema **children;
  struct ArrowSchema *dictionary;
  void (*release)(struct ArrowSchema *);
  void *private_data;
};

struct ArrowArray {
  int64_t length;
  int64_t null_count;
  int64_t offset;
  int64_t n_buffers;
  int64_t n_children;
  const void **buffers;
  struct ArrowArray **children;
  struct ArrowArray *dictionary;
  void (*release)(struct ArrowArray *);
  void *private_data;
};

#endif  // ARROW_C_DATA_INTERFACE

#ifndef ARROW_C_STREAM_INTERFACE
#define ARROW_C_STREAM_INTERFACE

struct ArrowArrayStream {
  int (*get_schema)(struct ArrowArrayStream *, struct ArrowSchema *out);
  int (*get_next)(struct ArrowArrayStream *, struct ArrowArray *out);
  const char *(*get_last_error)(struct ArrowArrayStream *);
  void (*release)(struct ArrowArrayStream *);
  void *private_data;
};

#endif  // ARROW_C_STREAM_INTERFACE

// The standard 32-bit Roaring format.
#define ROWSIFT_FORMAT_ROARING32 1

// The portable 64-bit Roaring format.
#define ROWSIFT_FORMAT_ROARING64 2

// What Java's Roaring64NavigableMap.serialize writes by default.
#define ROWSIFT_FORMAT_ROARING64_JAVA_LEGACY 3

// A deletion vector of Paimon, Iceberg or Delta: length, magic, bitmap and CRC-32. Bytes may
// follow the record.
#define ROWSIFT_FORMAT_DELETION_VECTOR 4

// The Z85 text of a deletion vector that is inline in a Delta log, without a NUL.
#define ROWSIFT_FORMAT_DELTA_INLINE 5

// Pages and dictionaries that readers have taken from the cache.
#define ROWSIFT_CACHE_HITS 0

// Pages and dictionaries that its readers have had to open.
#define ROWSIFT_CACHE_MISSES 1

// The bytes that it holds now.
#define ROWSIFT_CACHE_BYTES 2

// `integer`, which is true unless it is 0.
#define ROWSIFT_LITERAL_BOOLEAN 1

// `integer` / 10^`scale`.
#define ROWSIFT_LITERAL_NUMBER 2

// Up to 256 `bytes` of little-endian two's complement / 10^`scale`.
#define ROWSIFT_LITERAL_WIDE_NUMBER 3

// `real`. NaN equals NaN and is above every number, and -0.0 equals 0.0.
#define ROWSIFT_LITERAL_FLOAT 4

// `bytes`, for strings and binaries, which compare unsigned.
#define ROWSIFT_LITERAL_BYTES 5

// Equal to the one literal.
#define ROWSIFT_OP_EQ 1

// Not equal to it.
#define ROWSIFT_OP_NE 2

// Below it.
#define ROWSIFT_OP_LT 3

// Below it or equal.
#define ROWSIFT_OP_LE 4

// Above it.
#define ROWSIFT_OP_GT 5

// Above it or equal.
#define ROWSIFT_OP_GE 6

// Equal to any of the literals, of which there may be none.
#define ROWSIFT_OP_IN 7

// Null. It takes no literal, and suits a struct, a list or a map too.
#define ROWSIFT_OP_IS_NULL 8

// Starts with the one literal's bytes.
#define ROWSIFT_OP_STARTS_WITH 9

// Exactly the rows that pass.
#define ROWSIFT_SELECT_EXACT 0

// Those, and all others that the file's metadata cannot rule out. No data page is read.
#define ROWSIFT_SELECT_PAGES 1

// INT96 as nanoseconds since 1970: the default. A year outside 1677 to 2262 is LIMIT_EXCEEDED.
#define ROWSIFT_INT96_NANOS 0

// INT96 as microseconds since 1970, rounded down.
#define ROWSIFT_INT96_MICROS 1

// INT96 as milliseconds since 1970, rounded down.
#define ROWSIFT_INT96_MILLIS 2

// INT96 as its 12 bytes: nanoseconds of the day, then the Julian day, both little-endian.
#define ROWSIFT_INT96_RAW 3

// Bytes fetched for pages, merged gaps included.
#define ROWSIFT_COUNTER_BYTES_READ 0

// Byte ranges fetched for pages.
#define ROWSIFT_COUNTER_REQUESTS 1

// Calls to the read function for pages. Each carries one or more requests.
#define ROWSIFT_COUNTER_ROUND_TRIPS 2

// Bytes fetched for offset indexes, which the file then keeps for all its readers.
#define ROWSIFT_COUNTER_INDEX_BYTES 3

// Data pages fetched.
#define ROWSIFT_COUNTER_PAGES_READ 4

// Data pages passed over, in the projected columns of the row groups that were entered.
#define ROWSIFT_COUNTER_PAGES_SKIPPED 5

// Rows returned.
#define ROWSIFT_COUNTER_ROWS 6

// The most bytes held at once.
#define ROWSIFT_COUNTER_PEAK_MEMORY 7

// Open pages and dictionaries. Any number of files, readers and threads may share it, and they keep
// it alive.
typedef struct rowsift_cache rowsift_cache;

// An immutable predicate, which any number of threads may use at once. It keeps its operands alive.
//
// It follows SQL: a test of a null is unknown, and so is its negation. One of over 2,000,000 tests,
// literals and operators, or 256 MiB of names and literals, is LIMIT_EXCEEDED.
typedef struct rowsift_filter rowsift_filter;

// A Parquet file whose footer has been read. Any number of threads and readers may use it at once.
typedef struct rowsift_parquet_file rowsift_parquet_file;

// What a reader returns, and the bounds it works within. A reader checks and copies them when it
// opens. Threads may share options that none of them is changing.
typedef struct rowsift_parquet_options rowsift_parquet_options;

// Reads the selected or taken rows of a file. One thread uses it at a time.
typedef struct rowsift_parquet_reader rowsift_parquet_reader;

// An immutable set of 64-bit row positions. Any number of threads may use it at once.
typedef struct rowsift_selection rowsift_selection;

// Reads a selection in ascending order, for a reader of any file format. Each call goes on from
// where the last one left off, and they can be mixed freely. One thread at a time may use it.
typedef struct rowsift_selection_reader rowsift_selection_reader;

// The outcome of a call: `ROWSIFT_OK`, or one of the failures below.
typedef int32_t rowsift_status;

// The positions from `first` to `last`, both included.
typedef struct {
  uint64_t first;
  uint64_t last;
} rowsift_range;

// Receives the cause of a failure. The caller owns it, and may pass NULL instead.
typedef struct {
  // NUL-terminated UTF-8, written only on failure. The wording may change between releases.
  char message[512];
} rowsift_error;

// Lets go of a context. It runs exactly once, even if opening fails: on the thread that releases
// the last handle that needs the context. NULL means that there is nothing to do.
typedef void (*rowsift_release_fn)(void *context);

// A range of the file, and the room for it.
typedef struct {
  // Where the range starts.
  uint64_t offset;
  // Its length, which is never 0.
  size_t len;
  // Room for `len` bytes, valid until the read function returns.
  uint8_t *buffer;
} rowsift_read_request;

// Fills every request's buffer wholly, and returns ROWSIFT_OK. The requests are ascending,
// disjoint and inside the file.
//
// Any other result fails the caller with ROWSIFT_IO and the message written to `error`, which is
// also how a host cancels. It runs on the thread that called rowsift, and concurrently if readers
// share it. It must not unwind, nor use the reader that called it.
typedef rowsift_status (*rowsift_read_fn)(void *context,
                                          const rowsift_read_request *requests,
                                          size_t count,
                                          rowsift_error *error);

// A value that a column is compared with. Only the members that its kind names are read.
//
// Any of the three kinds of number suits any column of numbers, dates, times or timestamps, and
// compares by exact value. A date is a number of days; a time or a timestamp is a number of seconds.
typedef struct {
  // A ROWSIFT_LITERAL_ value.
  uint32_t kind;
  // How many digits follow the point. It may be negative.
  int32_t scale;
  // A boolean, or a number's digits.
  int64_t integer;
  // A float.
  double real;
  // A string, a binary, or a wide number's digits.
  const uint8_t *bytes;
  // The length of `bytes`.
  size_t len;
} rowsift_literal;

// Where a row group lies, among the rows and among the bytes of its file.
typedef struct {
  // The position of its first row.
  uint64_t first_row;
  // The number of its rows.
  uint64_t rows;
  // The offset of its first page.
  uint64_t offset;
  // Its stored length. The split that holds `offset + bytes / 2` reads it.
  uint64_t bytes;
} rowsift_row_group;

// Bytes of a footer. They do not end in a NUL, and live until their file's handle is released.
typedef struct {
  // NULL if the footer has none, which is not the same as an empty string.
  const uint8_t *data;
  // Their number.
  size_t len;
} rowsift_bytes;

// An entry of a footer's key-value metadata.
typedef struct {
  // Never absent.
  rowsift_bytes key;
  // May be absent.
  rowsift_bytes value;
} rowsift_key_value;

// The call succeeded.
#define ROWSIFT_OK 0

// The call itself is wrong. A reader is left as it was.
#define ROWSIFT_INVALID_ARGUMENT 1

// The bytes are damaged, or are not in the named format.
#define ROWSIFT_CORRUPT 2

// The input is valid, but uses something that rowsift does not read.
#define ROWSIFT_UNSUPPORTED 3

// The file system or the host's read function failed.
#define ROWSIFT_IO 4

// The input or the work is past a stated limit.
#define ROWSIFT_LIMIT_EXCEEDED 5

// The output does not fit. The count says how much room it needs.
#define ROWSIFT_BUFFER_TOO_SMALL 6

// A fault in rowsift.
#define ROWSIFT_INTERNAL 7

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, such as "1.2.3". The string is static.
const char *rowsift_version(void);

// The kernels in use: "avx512", "avx2", "avx2-nopext", "neon" or "scalar". A later release may add
// names. The string is static.
//
// They are the best that the processor has. The environment variable ROWSIFT_KERNEL, read on
// first use, can name another that it has; any other value is ignored.
const char *rowsift_kernel_name(void);

// The bytes held by every live selection, file, reader and batch in this process.
size_t rowsift_live_bytes(void);

// Writes a stored bitmap's exact, maximal ranges in ascending order, in one pass over `bytes`.
//
// `format` is a ROWSIFT_FORMAT_ value. `*count` is the total number of ranges. If that is more
// than `capacity`, the status is BUFFER_TOO_SMALL and `out` holds the first of them: so a capacity
// of 0 checks and counts. A damaged bitmap is CORRUPT whatever the capacity.
rowsift_status rowsift_bitmap_to_ranges(const uint8_t *bytes,
                                        size_t len,
                                        uint32_t format,
                                        rowsift_range *out,
                                        size_t capacity,
                                        size_t *count,
                                        rowsift_error *error);

// Checks a stored bitmap in full, and copies it. `format` is a ROWSIFT_FORMAT_ value.
rowsift_status rowsift_selection_from_bitmap(const uint8_t *bytes,
                                             size_t len,
                                             uint32_t format,
                                             rowsift_selection **out,
                                             rowsift_error *error);

// The positions in any of `ranges`, which may be unsorted and may overlap.
//
// INVALID_ARGUMENT if a range ends before it starts. LIMIT_EXCEEDED if the ranges cross more than
// 2^22 multiples of 65,536, as one range of more than 2^38 positions can.
rowsift_status rowsift_selection_from_ranges(const rowsift_range *ranges,
                                             size_t count,
                                             rowsift_selection **out,
                                             rowsift_error *error);

// The given positions, which may be unsorted and may repeat.
rowsift_status rowsift_selection_from_positions(const uint64_t *positions,
                                                size_t count,
                                                rowsift_selection **out,
                                                rowsift_error *error);

// Releases a selection. Its readers go on working.
void rowsift_selection_release(rowsift_selection *selection);

// How many positions are selected.
rowsift_status rowsift_selection_cardinality(const rowsift_selection *selection,
                                             uint64_t *cardinality,
                                             rowsift_error *error);

// The lowest position. `*found` is false if the selection is empty.
rowsift_status rowsift_selection_first(const rowsift_selection *selection,
                                       uint64_t *position,
                                       bool *found,
                                       rowsift_error *error);

// The highest position. `*found` is false if the selection is empty.
rowsift_status rowsift_selection_last(const rowsift_selection *selection,
                                      uint64_t *position,
                                      bool *found,
                                      rowsift_error *error);

// Whether `position` is selected.
rowsift_status rowsift_selection_contains(const rowsift_selection *selection,
                                          uint64_t position,
                                          bool *found,
                                          rowsift_error *error);

// A new selection of the positions that are in both.
rowsift_status rowsift_selection_and(const rowsift_selection *left,
                                     const rowsift_selection *right,
                                     rowsift_selection **out,
                                     rowsift_error *error);

// A new selection of the positions that are in either.
rowsift_status rowsift_selection_or(const rowsift_selection *left,
                                    const rowsift_selection *right,
                                    rowsift_selection **out,
                                    rowsift_error *error);

// A new selection of the positions that are in `left` and not in `right`.
rowsift_status rowsift_selection_and_not(const rowsift_selection *left,
                                         const rowsift_selection *right,
                                         rowsift_selection **out,
                                         rowsift_error *error);

// A new selection of the positions in the window of `len` from `start`, each less `start`: so a
// file's own positions, from a table's row ids. A window that passes 2^64 stops there.
rowsift_status rowsift_selection_slice(const rowsift_selection *selection,
                                       uint64_t start,
                                       uint64_t len,
                                       rowsift_selection **out,
                                       rowsift_error *error);

// Writes a selection as ROWSIFT_FORMAT_ROARING32 or ROWSIFT_FORMAT_ROARING64.
//
// `*len` is the size in bytes. If that is more than `capacity`, the status is BUFFER_TOO_SMALL.
// INVALID_ARGUMENT for another format, or if a position does not fit in 32 bits when it must.
rowsift_status rowsift_selection_serialize(const rowsift_selection *selection,
                                           uint32_t format,
                                           uint8_t *out,
                                           size_t capacity,
                                           size_t *len,
                                           rowsift_error *error);

// Opens a reader that stands before the first position. It keeps the selection alive.
rowsift_status rowsift_selection_reader_open(const rowsift_selection *selection,
                                             rowsift_selection_reader **out,
                                             rowsift_error *error);

// Writes the next positions. `*count` is under `capacity` only at the end, and 0 from then on.
rowsift_status rowsift_selection_reader_next(rowsift_selection_reader *reader,
                                             uint64_t *positions,
                                             size_t capacity,
                                             size_t *count,
                                             rowsift_error *error);

// Writes the next ranges. `*count` is under `capacity` only at the end, and 0 from then on.
//
// A range is never split between calls, but the first starts where the reader stands.
rowsift_status rowsift_selection_reader_next_ranges(rowsift_selection_reader *reader,
                                                    rowsift_range *ranges,
                                                    size_t capacity,
                                                    size_t *count,
                                                    rowsift_error *error);

// Passes `rows` selected positions, without visiting them. `*skipped` is fewer only at the end.
rowsift_status rowsift_selection_reader_skip(rowsift_selection_reader *reader,
                                             uint64_t rows,
                                             uint64_t *skipped,
                                             rowsift_error *error);

// Moves, in either direction, to the first selected position at or after `position`.
rowsift_status rowsift_selection_reader_seek(rowsift_selection_reader *reader,
                                             uint64_t position,
                                             rowsift_error *error);

// Writes the selected positions in the window of `len` from `start`, each less `start`. The window
// may be anywhere, and the reader moves to its end.
//
// `*count` is how many the window has, so a capacity of `len` is always enough. If it is more than
// `capacity`, the status is BUFFER_TOO_SMALL and the reader is left as it was.
rowsift_status rowsift_selection_reader_window_offsets(rowsift_selection_reader *reader,
                                                       uint64_t start,
                                                       uint32_t len,
                                                       uint32_t *offsets,
                                                       size_t capacity,
                                                       size_t *count,
                                                       rowsift_error *error);

// Writes the window of `len` from `start` as an Arrow bit mask. The window may be anywhere, and
// the reader moves to its end.
//
// Bit `i % 8` of byte `i / 8` says whether `start + i` is selected, and the last byte's spare bits
// are 0. `*count` is how many are set. A capacity under `(len + 7) / 8` bytes is INVALID_ARGUMENT.
rowsift_status rowsift_selection_reader_window_mask(rowsift_selection_reader *reader,
                                                    uint64_t start,
                                                    uint32_t len,
                                                    uint8_t *mask,
                                                    size_t capacity,
                                                    size_t *count,
                                                    rowsift_error *error);

// Releases a reader.
void rowsift_selection_reader_release(rowsift_selection_reader *reader);

// Makes an empty cache that never holds more than `bytes`. Nothing is reserved. Once it is full, a
// page that is read only once does not push out those that are read again and again.
rowsift_status rowsift_cache_new(size_t bytes, rowsift_cache **out, rowsift_error *error);

// Writes one of the cache's counts, by a ROWSIFT_CACHE_ value.
rowsift_status rowsift_cache_counter(const rowsift_cache *cache,
                                     uint32_t counter,
                                     uint64_t *value,
                                     rowsift_error *error);

// Releases a cache. Its memory goes with the last options or reader that has it.
void rowsift_cache_release(rowsift_cache *cache);

// Opens a local file. On Windows `path` is UTF-8.
rowsift_status rowsift_parquet_file_open_path(const char *path,
                                              rowsift_parquet_file **out,
                                              rowsift_error *error);

// Opens a file that is in memory, without copying it.
//
// The bytes must live, unchanged, until `release` runs, which is once the file and all its readers
// have been released. Batches do not need them.
rowsift_status rowsift_parquet_file_open_memory(const uint8_t *bytes,
                                                size_t len,
                                                void *context,
                                                rowsift_release_fn release,
                                                rowsift_parquet_file **out,
                                                rowsift_error *error);

// Opens a file of `size` bytes in the host's own file system, where a request may cross a network.
//
// A host that holds the footer passes it, and nothing is read: either the Thrift FileMetaData, or
// any run of the file's last bytes that holds it. Otherwise `footer_len` is 0.
rowsift_status rowsift_parquet_file_open_source(void *context,
                                                uint64_t size,
                                                rowsift_read_fn read,
                                                rowsift_release_fn release,
                                                const uint8_t *footer,
                                                size_t footer_len,
                                                rowsift_parquet_file **out,
                                                rowsift_error *error);

// The same for a source whose requests are as cheap as a local disk's. It is read as a path is: a
// little at a time, with no unwanted bytes between pages.
rowsift_status rowsift_parquet_file_open_local_source(void *context,
                                                      uint64_t size,
                                                      rowsift_read_fn read,
                                                      rowsift_release_fn release,
                                                      const uint8_t *footer,
                                                      size_t footer_len,
                                                      rowsift_parquet_file **out,
                                                      rowsift_error *error);

// Makes a second handle on `file` that reads through another source, such as one with a query's
// own credentials. The two share the footer and the offset indexes, and nothing is read. Its
// requests are taken to cross a network.
rowsift_status rowsift_parquet_file_with_source(const rowsift_parquet_file *file,
                                                void *context,
                                                rowsift_read_fn read,
                                                rowsift_release_fn release,
                                                rowsift_parquet_file **out,
                                                rowsift_error *error);

// Makes a second handle on `file`, with a name of up to 16 KiB by which a cache finds its pages again
// after the file has been reopened. Without one, they are found only through this opening.
//
// The name must change whenever the file's bytes do, as a path with an ETag or a version does. The
// file's size and footer, and for a path its modification time, are checked as well.
rowsift_status rowsift_parquet_file_with_identity(const rowsift_parquet_file *file,
                                                  const uint8_t *identity,
                                                  size_t len,
                                                  rowsift_parquet_file **out,
                                                  rowsift_error *error);

// Releases a file. Its readers keep what they need.
void rowsift_parquet_file_release(rowsift_parquet_file *file);

// Makes a test of the column that the `depth` UTF-8 names lead to, through structs only. `op` is a
// ROWSIFT_OP_ value, and the `count` literals are copied.
rowsift_status rowsift_filter_test(const char *const *path,
                                   size_t depth,
                                   uint32_t op,
                                   const rowsift_literal *literals,
                                   size_t count,
                                   rowsift_filter **out,
                                   rowsift_error *error);

// Makes a filter that is true where both are. `right` is tested only for the rows that `left` leaves.
rowsift_status rowsift_filter_and(const rowsift_filter *left,
                                  const rowsift_filter *right,
                                  rowsift_filter **out,
                                  rowsift_error *error);

// Makes a filter that is true where either is. `right` is tested only for the rows that `left` leaves.
rowsift_status rowsift_filter_or(const rowsift_filter *left,
                                 const rowsift_filter *right,
                                 rowsift_filter **out,
                                 rowsift_error *error);

// Makes a filter that is true where `filter` is false, and unknown where that is unknown.
rowsift_status rowsift_filter_not(const rowsift_filter *filter,
                                  rowsift_filter **out,
                                  rowsift_error *error);

// Releases a filter. Those that were made from it do not need it.
void rowsift_filter_release(rowsift_filter *filter);

// Selects the rows of `include` less `exclude` for which the filter is true. NULLs mean what they
// mean to a reader, and `precision` is a ROWSIFT_SELECT_ value.
//
// It works on the caller's thread, under the options that say how a file is read: the split, the
// cache, memory, fetching, checksums and the offset index. An unknown column, one under a list or a
// map, or a literal of the wrong kind for its column is INVALID_ARGUMENT.
rowsift_status rowsift_parquet_file_select(const rowsift_parquet_file *file,
                                           const rowsift_filter *filter,
                                           const rowsift_selection *include,
                                           const rowsift_selection *exclude,
                                           const rowsift_parquet_options *options,
                                           uint32_t precision,
                                           rowsift_selection **out,
                                           rowsift_error *error);

// Writes every column, as a struct. A field id is in its field's metadata, as PARQUET:field_id.
rowsift_status rowsift_parquet_file_schema(const rowsift_parquet_file *file,
                                           struct ArrowSchema *out,
                                           rowsift_error *error);

// Writes the number of rows.
rowsift_status rowsift_parquet_file_rows(const rowsift_parquet_file *file,
                                         uint64_t *rows,
                                         rowsift_error *error);

// Writes the row groups, in the order of their rows. `*count` is their number; if that is more
// than `capacity`, the status is BUFFER_TOO_SMALL.
rowsift_status rowsift_parquet_file_row_groups(const rowsift_parquet_file *file,
                                               rowsift_row_group *out,
                                               size_t capacity,
                                               size_t *count,
                                               rowsift_error *error);

// Writes the length of each row group's pages before compression, as the file's writer states it,
// or else 0. The order and `*count` are those of rowsift_parquet_file_row_groups.
rowsift_status rowsift_parquet_file_uncompressed_sizes(const rowsift_parquet_file *file,
                                                       uint64_t *out,
                                                       size_t capacity,
                                                       size_t *count,
                                                       rowsift_error *error);

// Writes the footer's key-value metadata, in its stored order. A key may repeat. `*count` is the
// number of entries; if that is more than `capacity`, the status is BUFFER_TOO_SMALL.
rowsift_status rowsift_parquet_file_key_values(const rowsift_parquet_file *file,
                                               rowsift_key_value *out,
                                               size_t capacity,
                                               size_t *count,
                                               rowsift_error *error);

// Writes the name of the file's writer, such as "parquet-mr version 1.16.0 (build 402c381)". It may
// be absent.
rowsift_status rowsift_parquet_file_created_by(const rowsift_parquet_file *file,
                                               rowsift_bytes *out,
                                               rowsift_error *error);

// Makes options with every column and every default.
rowsift_status rowsift_parquet_options_new(rowsift_parquet_options **out, rowsift_error *error);

// Adds a field to the projection, by the `depth` UTF-8 names that lead to it.
//
// Fields come back in the order in which they were first added, at every level. The step under a
// list is "element", and those under a map are "key" and "value". A map keeps both.
rowsift_status rowsift_parquet_options_add_column(rowsift_parquet_options *options,
                                                  const char *const *path,
                                                  size_t depth,
                                                  rowsift_error *error);

// Adds the field with this id, at any depth, to the projection.
rowsift_status rowsift_parquet_options_add_field_id(rowsift_parquet_options *options,
                                                    int32_t id,
                                                    rowsift_error *error);

// Empties the projection, for a caller that wants only counts or positions.
rowsift_status rowsift_parquet_options_set_no_columns(rowsift_parquet_options *options,
                                                      rowsift_error *error);

// Sets the most rows in a batch. The default is 8,192.
rowsift_status rowsift_parquet_options_set_batch_size(rowsift_parquet_options *options,
                                                      size_t rows,
                                                      rowsift_error *error);

// Adds a last column of this name, which holds each row's position in the file as a uint64.
rowsift_status rowsift_parquet_options_set_position_column(rowsift_parquet_options *options,
                                                           const char *name,
                                                           rowsift_error *error);

// Stops after this many rows, counted after exclusion. Skipped rows count.
rowsift_status rowsift_parquet_options_set_limit(rowsift_parquet_options *options,
                                                 uint64_t rows,
                                                 rowsift_error *error);

// Reads only the row groups whose midpoint lies in this range of the file's bytes. Positions
// still count from the start of the file.
rowsift_status rowsift_parquet_options_set_split(rowsift_parquet_options *options,
                                                 uint64_t offset,
                                                 uint64_t length,
                                                 rowsift_error *error);

// Sets how INT96 timestamps are returned, as a ROWSIFT_INT96_ value.
rowsift_status rowsift_parquet_options_set_int96(rowsift_parquet_options *options,
                                                 uint32_t unit,
                                                 rowsift_error *error);

// Returns strings as binaries, without checking that they are UTF-8.
rowsift_status rowsift_parquet_options_set_strings_as_binary(rowsift_parquet_options *options,
                                                             bool enabled,
                                                             rowsift_error *error);

// Returns every string and binary, at any depth, as an Arrow dictionary with 32-bit codes.
rowsift_status rowsift_parquet_options_set_dictionaries(rowsift_parquet_options *options,
                                                        bool enabled,
                                                        rowsift_error *error);

// Returns every string and binary, at any depth, as Arrow's views. Dictionaries come before this.
rowsift_status rowsift_parquet_options_set_string_views(rowsift_parquet_options *options,
                                                        bool enabled,
                                                        rowsift_error *error);

// Returns the types that the file's writer had. ARROW:schema gives durations, zones, fixed-size
// lists, large types, views, dictionaries and field metadata. UUID and JSON get their extension
// types, and ENUM is text. A decimal of over 76 digits is then UNSUPPORTED.
rowsift_status rowsift_parquet_options_set_restore_types(rowsift_parquet_options *options,
                                                         bool enabled,
                                                         rowsift_error *error);

// Takes open pages from this cache, and leaves there those that are opened.
rowsift_status rowsift_parquet_options_set_cache(rowsift_parquet_options *options,
                                                 const rowsift_cache *cache,
                                                 rowsift_error *error);

// Checks the CRC of each page that is decoded and has one.
rowsift_status rowsift_parquet_options_set_verify_checksums(rowsift_parquet_options *options,
                                                            bool enabled,
                                                            rowsift_error *error);

// Finds pages by their headers alone, as if the file had no offset index. An index that disagrees
// with the pages that are read is dropped anyway. This is for one that is wrong only about pages
// that a read passes over.
rowsift_status rowsift_parquet_options_set_ignore_offset_index(rowsift_parquet_options *options,
                                                               bool enabled,
                                                               rowsift_error *error);

// Sets the most bytes that are fetched before they are needed, merged gaps included.
//
// The default is 64 MiB for a source. For a path or memory it is 256 KiB, or 8 MiB with threads.
// It never exceeds an eighth of the memory limit.
rowsift_status rowsift_parquet_options_set_read_ahead(rowsift_parquet_options *options,
                                                      size_t bytes,
                                                      rowsift_error *error);

// Sets the most unwanted bytes that are read to join two requests into one. The default is 1 MiB
// for a source, and 0 for a path or memory.
rowsift_status rowsift_parquet_options_set_merge_gap(rowsift_parquet_options *options,
                                                     size_t bytes,
                                                     rowsift_error *error);

// Sets the most bytes that a reader holds in pages and unfinished batches. The default is 2 GiB.
// Batches end early to stay inside it, and a read that cannot fit is LIMIT_EXCEEDED.
rowsift_status rowsift_parquet_options_set_memory_limit(rowsift_parquet_options *options,
                                                        size_t bytes,
                                                        rowsift_error *error);

// Sets how many threads decode, the caller's included, up to 256. The default of 1 starts none.
rowsift_status rowsift_parquet_options_set_threads(rowsift_parquet_options *options,
                                                   size_t threads,
                                                   rowsift_error *error);

// Releases options. Readers that were opened with them do not need them.
void rowsift_parquet_options_release(rowsift_parquet_options *options);

// Prepares to read the rows that are in `include` and not in `exclude`, and reads nothing yet.
//
// A NULL `include` is every row, a NULL `exclude` is none, and NULL `options` are every column and
// every default. A position past the end of the file, or an unknown column, is INVALID_ARGUMENT.
rowsift_status rowsift_parquet_reader_open(const rowsift_parquet_file *file,
                                           const rowsift_selection *include,
                                           const rowsift_selection *exclude,
                                           const rowsift_parquet_options *options,
                                           rowsift_parquet_reader **out,
                                           rowsift_error *error);

// Prepares to read the rows at `count` positions, in that order, and reads nothing yet. They may
// repeat, and are copied. One past the end of the file is INVALID_ARGUMENT.
rowsift_status rowsift_parquet_reader_open_take(const rowsift_parquet_file *file,
                                                const uint64_t *positions,
                                                size_t count,
                                                const rowsift_parquet_options *options,
                                                rowsift_parquet_reader **out,
                                                rowsift_error *error);

// Writes the type of the reader's batches: a struct of the projected columns.
rowsift_status rowsift_parquet_reader_schema(const rowsift_parquet_reader *reader,
                                             struct ArrowSchema *out,
                                             rowsift_error *error);

// Writes the next rows as a struct array, which the caller releases and which may outlive the
// reader. It is never empty, may be short anywhere, and has offset 0 at every level.
//
// At the end `*rows` is 0 and `batch->release` is NULL.
rowsift_status rowsift_parquet_reader_next(rowsift_parquet_reader *reader,
                                           struct ArrowArray *batch,
                                           size_t *rows,
                                           rowsift_error *error);

// Passes over `rows` selected rows without reading them. `*skipped` is fewer only at the end.
rowsift_status rowsift_parquet_reader_skip(rowsift_parquet_reader *reader,
                                           uint64_t rows,
                                           uint64_t *skipped,
                                           rowsift_error *error);

// Changes the most rows in a batch, from the next one on.
rowsift_status rowsift_parquet_reader_set_batch_size(rowsift_parquet_reader *reader,
                                                     size_t rows,
                                                     rowsift_error *error);

// Writes what the read has cost so far, by a ROWSIFT_COUNTER_ value. It works after a failure too.
rowsift_status rowsift_parquet_reader_counter(const rowsift_parquet_reader *reader,
                                              uint32_t counter,
                                              uint64_t *value,
                                              rowsift_error *error);

// Writes what the whole read costs, with nothing skipped. It fetches offset indexes, and no page.
//
// With offset indexes, rows and pages are exact, and so are bytes if the merge gap is 0. Without
// them, pages and bytes are upper bounds. The rest is approximate. It takes no account of a
// cache, nor of a take that needs several passes.
rowsift_status rowsift_parquet_reader_estimate(rowsift_parquet_reader *reader,
                                               uint32_t counter,
                                               uint64_t *value,
                                               rowsift_error *error);

// Turns the reader into a stream that goes on from the current row. It consumes the reader,
// whatever the status.
rowsift_status rowsift_parquet_reader_into_stream(rowsift_parquet_reader *reader,
                                                  struct ArrowArrayStream *out,
                                                  rowsift_error *error);

// Releases a reader, and waits for its threads to end. Its batches stay valid.
void rowsift_parquet_reader_release(rowsift_parquet_reader *reader);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* ROWSIFT_H */
