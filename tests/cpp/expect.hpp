// Checks for the C++ tests. A failed one ends the program.

#ifndef ROWSIFT_TESTS_EXPECT_HPP
#define ROWSIFT_TESTS_EXPECT_HPP

#include <cstdlib>
#include <iostream>
#include <string>

#include "rowsift.hpp"

#define EXPECT(...) expect(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __LINE__)

inline void expect(bool holds, const char *text, int line) {
  if (holds) return;
  std::cerr << "line " << line << ": " << text << '\n';
  std::exit(EXIT_FAILURE);
}

// Whether `body` throws a rowsift::Error with this status, and with `cause` in its message.
template <class Body>
bool throws(rowsift_status status, const std::string &cause, Body body) {
  try {
    body();
  } catch (const rowsift::Error &error) {
    return error.status() == status && std::string(error.what()).find(cause) != std::string::npos;
  }
  return false;
}

#endif  // ROWSIFT_TESTS_EXPECT_HPP
