#include "base/encoding.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace misfire {
namespace {

unsigned byte_at(std::string_view bytes, size_t index) { return static_cast<unsigned char>(bytes[index]); }

bool is_surrogate(unsigned point) { return point >= 0xD800 && point <= 0xDFFF; }

void append_utf8(std::string& out, unsigned point) {
  if (point < 0x80) {
    out += static_cast<char>(point);
    return;
  }
  const unsigned following = 1U + (point >= 0x800 ? 1 : 0) + (point >= 0x10000 ? 1 : 0);
  out += static_cast<char>((0xFF80U >> following) | (point >> (6 * following)));
  for (unsigned i = following; i-- > 0;) out += static_cast<char>(0x80 | ((point >> (6 * i)) & 0x3F));
}

// The length of the character that starts `text`, or 0 if it is invalid or would act on a terminal.
size_t printable_length(std::string_view text) {
  const unsigned lead = byte_at(text, 0);
  if (lead < 0x80) return lead >= 0x20 && lead != 0x7F ? 1 : 0;
  if (lead < 0xC2 || lead > 0xF4) return 0;
  const size_t length = 2U + (lead >= 0xE0 ? 1 : 0) + (lead >= 0xF0 ? 1 : 0);
  if (text.size() < length) return 0;
  unsigned point = lead & (0x7FU >> length);
  for (size_t i = 1; i < length; ++i) {
    if ((byte_at(text, i) & 0xC0) != 0x80) return 0;
    point = (point << 6) | (byte_at(text, i) & 0x3F);
  }
  const bool overlong = (length == 3 && point < 0x800) || (length == 4 && point < 0x10000);
  const bool reorders = (point >= 0x202A && point <= 0x202E) || (point >= 0x2066 && point <= 0x2069);
  const bool no_character = is_surrogate(point) || point == 0xFFFE || point == 0xFFFF || point > 0x10FFFF;
  return overlong || reorders || no_character || point < 0xA0 ? 0 : length;
}

std::string spelt_out(std::string_view text, std::string_view kept) {
  std::string result;
  result.reserve(text.size());
  while (!text.empty()) {
    const size_t length = kept.find(text.front()) != std::string_view::npos ? 1 : printable_length(text);
    if (length == 0) result += fmt::format("\\x{:02x}", byte_at(text, 0));
    result += text.substr(0, length);
    text.remove_prefix(length == 0 ? 1 : length);
  }
  return result;
}

}  // namespace

Encoding detect_encoding(std::string_view& bytes) {
  const auto strip = [&](std::string_view mark) {
    if (!bytes.starts_with(mark)) return false;
    bytes.remove_prefix(mark.size());
    return true;
  };
  if (strip("\xEF\xBB\xBF")) return Encoding::utf8;
  if (strip("\xFF\xFE")) return Encoding::utf16le;
  if (strip("\xFE\xFF")) return Encoding::utf16be;
  if (bytes.size() >= 4) {  // Without a mark, UTF-16 shows in the zero half of each ASCII letter.
    if (bytes[0] != 0 && bytes[1] == 0 && bytes[2] != 0 && bytes[3] == 0) return Encoding::utf16le;
    if (bytes[0] == 0 && bytes[1] != 0 && bytes[2] == 0 && bytes[3] != 0) return Encoding::utf16be;
  }
  return Encoding::utf8;
}

size_t append_utf16(std::string& out, std::string_view bytes, Encoding encoding) {
  const size_t high = encoding == Encoding::utf16le ? 1 : 0;
  const auto unit = [&](size_t at) {
    return (byte_at(bytes, at + high) << 8) | byte_at(bytes, at + 1 - high);
  };
  size_t at = 0;
  for (; at + 2 <= bytes.size(); at += 2) {
    unsigned point = unit(at);
    if ((point & 0xFC00) == 0xD800) {
      if (at + 4 > bytes.size()) break;
      if ((unit(at + 2) & 0xFC00) == 0xDC00) {
        at += 2;
        point = 0x10000 + ((point & 0x3FF) << 10) + (unit(at) & 0x3FF);
      }
    }
    append_utf8(out, is_surrogate(point) ? 0xFFFD : point);
  }
  return at;
}

std::string decode(std::string bytes) {
  std::string_view content = bytes;
  const Encoding encoding = detect_encoding(content);
  if (encoding == Encoding::utf8) {
    bytes.erase(0, bytes.size() - content.size());
  } else {
    std::string text;
    append_utf16(text, content, encoding);
    bytes = std::move(text);
  }
  return replace_all(replace_all(std::move(bytes), "\r\n", "\n"), "\r", "\n");
}

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    const size_t length = byte_at(text, 0) < 0x80 ? 1 : printable_length(text);
    if (length == 0) return false;
    text.remove_prefix(length);
  }
  return true;
}

std::string printable(std::string_view text) { return spelt_out(text, ""); }

std::string printable_lines(std::string_view text) { return spelt_out(text, "\n\t"); }

std::string xml_escaped(std::string_view text) {
  std::string result = replace_all(printable_lines(text), "&", "&amp;");
  result = replace_all(replace_all(std::move(result), "<", "&lt;"), ">", "&gt;");
  return replace_all(std::move(result), "\"", "&quot;");
}

}  // namespace misfire
