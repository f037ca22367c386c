#include "scenes/hlsl/source.h"

#include <algorithm>
#include <cstring>

#include "rasterizer/frame/error.h"

namespace topleft::hlsl {
namespace {

std::string_view without_indent(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t"), text.size()));
}

// Visual Studio and PowerShell save "Unicode" as little-endian UTF-16.
std::string from_utf16(std::string_view bytes, const Path& path) {
  std::u16string units(bytes.size() / 2, 0);
  std::memcpy(units.data(), bytes.data(), 2 * units.size());
  try {
    return to_utf8(Path(units));
  } catch (const std::system_error&) {
    fail(to_utf8(path), ": the UTF-16 text is damaged");
  }
}

std::string read_text(const Path& path) {
  std::string text = read_file(path, limits::kShaderSourceBytes);
  if (text.starts_with("\xFF\xFE")) text = from_utf16(text, path);
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  if (text.starts_with("DXBC") && text.find('\0') != std::string::npos)
    fail(to_utf8(path), ": this is compiled Direct3D bytecode; name its HLSL source");
  if (text.find('\0') != std::string::npos) fail(to_utf8(path), ": not text; save HLSL as UTF-8");
  return text;
}

std::string generic_name(const Path& path) {
  std::string name = to_utf8(path.lexically_normal());
  std::ranges::replace(name, '\\', '/');
  return name;
}

}  // namespace

void check_source_size(const std::string& name, std::size_t files, std::uint64_t bytes) {
  if (files > limits::kShaderFiles) fail(name, " has more files than the limit of ", limits::kShaderFiles);
  if (bytes > limits::kShaderSourceBytes)
    fail(name, " has more text than the limit of ", limits::kShaderSourceBytes, " bytes");
}

std::string rewrite_directives(std::string_view text, std::string_view keyword,
                               const DirectiveRewriter& replace) {
  std::string result;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    std::optional<std::string> replacement;
    if (const std::string_view start = without_indent(line); start.starts_with('#')) {
      const std::string_view directive = without_indent(start.substr(1));
      if (directive.starts_with(keyword))
        replacement = replace(without_indent(directive.substr(keyword.size())));
    }
    result += replacement ? *replacement : line;
    result += '\n';
  }
  return result;
}

std::optional<std::string> included_name(std::string_view rest) {
  if (!rest.starts_with('"') && !rest.starts_with('<')) return std::nullopt;
  return std::string(rest.substr(1, rest.find(rest[0] == '<' ? '>' : '"', 1) - 1));
}

HlslSource read_source(const Path& file, std::vector<Path>* files_read) {
  std::vector<Path> paths{file};
  std::uint64_t bytes = 0;
  const auto respell = [&](const Path& referrer, std::string_view rest) -> std::optional<std::string> {
    const std::optional<std::string> written = included_name(rest);
    if (!written) return std::nullopt;
    // As in Direct3D's compiler: beside the including file first, and then beside the main one.
    std::error_code ignored;
    Path path = resolve_path(referrer, *written);
    if (!is_regular_file(path, ignored)) path = resolve_path(file, *written);
    if (!is_regular_file(path, ignored)) return std::nullopt;
    auto known =
        std::ranges::find_if(paths, [&](const Path& other) { return equivalent(other, path, ignored); });
    if (known == paths.end()) known = paths.insert(paths.end(), path);
    check_source_size(to_utf8(file), paths.size(), bytes);
    return concat("#include \"", generic_name(*known), '"');
  };

  HlslSource source;
  for (std::size_t i = 0; i < paths.size(); ++i) {  // NOLINT(modernize-loop-convert): the list grows
    const Path path = paths[i];
    if (files_read != nullptr) files_read->push_back(path);
    ShaderFile& added = i == 0 ? source.file : source.includes.emplace_back();
    added.name = generic_name(path);
    added.text = rewrite_directives(read_text(path), "include",
                                    [&](std::string_view rest) { return respell(path, rest); });
    check_source_size(to_utf8(file), paths.size(), bytes += added.text.size());
  }
  return source;
}

}  // namespace topleft::hlsl
