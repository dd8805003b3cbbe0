// The checks that the C tests share. A check that fails says where, and ends the program.

#ifndef ROWSIFT_TESTS_CHECK_H
#define ROWSIFT_TESTS_CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "rowsift.h"

// Pass `&error` to the call inside OK or FAILS.
static _Thread_local rowsift_error error;

static inline void check_at(bool holds, const char *text, const char *file, int line) {
  if (!holds) {
    fprintf(stderr, "%s:%d: %s does not hold\n", file, line, text);
    exit(EXIT_FAILURE);
  }
}

static inline void check_status_at(rowsift_status expected, rowsift_status status, const char *file,
                                   int line) {
  if (status != expected || (status != ROWSIFT_OK && error.message[0] == '\0')) {
    fprintf(stderr, "%s:%d: expected status %d, got %d with the message \"%s\"\n", file, line,
            expected, status, error.message);
    exit(EXIT_FAILURE);
  }
}

#define CHECK(condition) check_at((condition), #condition, __FILE__, __LINE__)

// The call returns `status`, and leaves a new message in `error`.
#define FAILS(status, call) \
  (error.message[0] = '\0', check_status_at((status), (call), __FILE__, __LINE__))

#define OK(call) check_status_at(ROWSIFT_OK, (call), __FILE__, __LINE__)

#endif  // ROWSIFT_TESTS_CHECK_H
