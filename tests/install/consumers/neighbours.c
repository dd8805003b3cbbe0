// Linked beside consumer.c: checks that the host's zstd and its other Rust library are still its
// own, and still work.

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

bool neighbour_catches_its_panic(void);

static bool zstd_round_trips(void) {
  static const char text[] = "the host's own data";
  char packed[128], unpacked[sizeof text];
  size_t len = ZSTD_compress(packed, sizeof packed, text, sizeof text, 1);
  return !ZSTD_isError(len) &&
         ZSTD_decompress(unpacked, sizeof unpacked, packed, len) == sizeof text &&
         memcmp(text, unpacked, sizeof text) == 0;
}

__attribute__((constructor)) static void check_neighbours(void) {
  if (ZSTD_versionNumber() != ZSTD_VERSION_NUMBER || !zstd_round_trips()) {
    fputs("the host's zstd was replaced or broken\n", stderr);
    exit(1);
  }
  if (!neighbour_catches_its_panic()) {
    fputs("the host's Rust library cannot unwind\n", stderr);
    exit(1);
  }
}
