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
//             selections and files. A reader is used by one thread at a time, any thread.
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

// The kernels in use: "scalar", "avx2" or "avx512". The string is static.
//
// They are the best that the processor has. The environment variable ROWSIFT_KERNEL, read on
// first use, can name a lower one; any other value is ignored.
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
// 2^22 multiples of 65,536, which takes a single range of over 2^38 positions.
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

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* ROWSIFT_H */
