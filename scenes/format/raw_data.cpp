// Bytes that a scene gives as they are: for vertex buffers, texels and constant buffers.
#include <bit>
#include <charconv>
#include <cstring>

#include "scenes/format/resources.h"
#include "scenes/json/spelling.h"

namespace topleft::format {

static_assert(std::endian::native == std::endian::little);

void append_words(Value value, Reader& reader, std::vector<std::uint32_t>& words) {
  constexpr std::int64_t kLargest = 0xFFFFFFFF;
  for (const Value item : value.items()) {
    const Member only =
        item.is(Kind::object) && item.members().size() == 1 ? item.members().front() : Member{};
    if (item.is(Kind::array)) {
      append_words(item, reader, words);
    } else if (item.is(Kind::string) && item.string().starts_with('0')) {
      words.push_back(static_cast<std::uint32_t>(read_integer(item, 0, kLargest)));
    } else if (json::same_name(only.key, "uint")) {
      words.push_back(static_cast<std::uint32_t>(read_integer(only.value, 0, kLargest)));
    } else if (json::same_name(only.key, "int")) {
      words.push_back(static_cast<std::uint32_t>(reader.get<std::int32_t>(only.value)));
    } else {
      words.push_back(std::bit_cast<std::uint32_t>(reader.real(item)));
    }
  }
}

std::string read_bytes(Value value) {
  std::string bytes;
  if (!value.is(Kind::string)) {
    for (const Value item : value.items()) bytes.push_back(static_cast<char>(read_integer(item, 0, 255)));
    return bytes;
  }
  const std::string_view digits = value.string();
  for (std::size_t i = 0; (i = digits.find_first_not_of(' ', i)) != std::string_view::npos; i += 2) {
    std::uint8_t byte = 0;
    if (i + 1 == digits.size() ||
        std::from_chars(&digits[i], &digits[i] + 2, byte, 16).ptr != &digits[i] + 2) {
      value.expected("pairs of hexadecimal digits");
    }
    bytes.push_back(static_cast<char>(byte));
  }
  return bytes;
}

std::vector<std::uint32_t> words_of(Value blamed, std::string_view bytes) {
  if (bytes.size() % 4 != 0)
    blamed.fail(concat(bytes.size(), " bytes are not a whole number of 32-bit words"));
  std::vector<std::uint32_t> words(bytes.size() / 4);
  if (!bytes.empty()) std::memcpy(words.data(), bytes.data(), bytes.size());
  return words;
}

std::string read_raw_data(Alternative data, const Loading& loading) {
  if (data.index == kBytes) return read_bytes(data.value);
  if (data.index == kBinary) return loading.contents(data.value);
  Reader still;
  std::vector<std::uint32_t> words;
  append_words(data.value, still, words);
  return {reinterpret_cast<const char*>(words.data()), words.size() * 4};
}

}  // namespace topleft::format
