// HLSL text and its includes.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rasterizer/shader/shader.h"
#include "system/files.h"

namespace topleft::hlsl {

// Reads a file and all that its #include lines name, whether or not an #if leaves them out. Those lines are
// respelt so that each file has one name. An include that is missing is left for the compiler to report.
HlslSource read_source(const Path& file, std::vector<Path>* files_read);

// Throws Error if a shader's files, or the bytes in all of them, pass their limits.
void check_source_size(const std::string& name, std::size_t files, std::uint64_t bytes);

// Replaces each line of the form `#keyword rest` for which `replace` gives a text.
using DirectiveRewriter = std::function<std::optional<std::string>(std::string_view rest)>;
std::string rewrite_directives(std::string_view text, std::string_view keyword,
                               const DirectiveRewriter& replace);

// What stands between the quotes or angle brackets after #include.
std::optional<std::string> included_name(std::string_view rest);

}  // namespace topleft::hlsl
