// One text as editors and shells save it.
#pragma once

#include <iconv.h>

#include <map>
#include <stdexcept>
#include <string>

#include "base/text.hpp"

namespace misfire {

// By the C library, so that the harness's decoder is not tested against its own mirror image.
inline std::string encoded_as(const char* encoding, std::string text) {
  std::string bytes(2 * text.size(), '\0');
  char* from = text.data();
  char* to = bytes.data();
  size_t left = text.size();
  size_t room = bytes.size();
  iconv_t converter = iconv_open(encoding, "UTF-8");
  iconv(converter, &from, &left, &to, &room);
  iconv_close(converter);
  if (left != 0) throw std::runtime_error(std::string("cannot encode as ") + encoding);
  return bytes.substr(0, bytes.size() - room);
}

// By the name of the form. `text` is UTF-8 and ends with a newline.
inline std::map<std::string, std::string> saved_forms(const std::string& text) {
  const std::string mark = "\xEF\xBB\xBF";
  const std::string crlf = replace_all(text, "\n", "\r\n");
  return {{"CRLF", crlf},
          {"CR", replace_all(text, "\n", "\r")},
          {"a byte order mark", mark + crlf},
          {"a PowerShell redirect", encoded_as("UTF-16LE", mark + crlf)},
          {"UTF-16, big-endian", encoded_as("UTF-16BE", mark + text)},
          {"UTF-16 without a mark", encoded_as("UTF-16LE", text)},
          {"blank lines", "\n \n" + replace_all(text, "\n", "\n\n")},
          {"trailing spaces", replace_all(text, "\n", "  \n")},
          {"no last newline", text.substr(0, text.size() - 1)}};
}

}  // namespace misfire
