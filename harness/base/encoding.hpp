// From bytes as people save them to UTF-8, and from any text to text that is safe to show.
#pragma once

#include <string>
#include <string_view>

namespace misfire {

enum class Encoding { utf8, utf16le, utf16be };

// Tells the encoding from the start of a file, and removes its byte order mark from `bytes`.
Encoding detect_encoding(std::string_view& bytes);

// Appends the complete characters of `bytes` to `out` as UTF-8, and returns how many bytes they took.
size_t append_utf16(std::string& out, std::string_view bytes, Encoding encoding);

// A whole file as UTF-8 with LF line ends and no byte order mark.
std::string decode(std::string bytes);

// Whether all that is not ASCII is printable UTF-8.
bool is_utf8(std::string_view text);

// Valid UTF-8 in which invalid bytes and control characters are spelt out, such as \x1b.
std::string printable(std::string_view text);
std::string printable_lines(std::string_view text);  // The same, keeping newlines and tabs.

// Printable text for an XML or HTML element or attribute.
std::string xml_escaped(std::string_view text);

}  // namespace misfire
