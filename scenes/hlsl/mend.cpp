#include "scenes/hlsl/mend.h"

#include <algorithm>
#include <charconv>
#include <limits>

#include "rasterizer/frame/error.h"
#include "scenes/hlsl/editable_text.h"
#include "scenes/hlsl/source.h"

namespace topleft::hlsl {
namespace {

using Names = std::set<std::string_view>;

// A variable, so that glslang cannot work out a product with it. The lowering folds it away.
constexpr const char* kLateOne = "topleft_one";

bool is_integer_type(const Token& token) {
  const std::string_view scalar = token.text.substr(0, token.text.find_last_not_of("1234") + 1);
  return is_among(scalar, " int uint dword min16int min16uint ");
}

bool is_matrix_type(const Token& token) {
  const std::string_view text = token.text;
  const std::size_t scalar = text.find_last_not_of("1234x") + 1;
  return text == "matrix" || (text.size() == scalar + 3 && is_among(text.substr(0, scalar), " float half "));
}

bool is_float_literal(const Token& token) {
  return token.is_number() && token.text.find_first_of("xX") == std::string_view::npos &&
         token.text.find_first_of(".eE") != std::string_view::npos;
}

// What the files of a shader declare, in any scope.
struct Declared {
  Names entry_points, functions, variables, integers, constant_floats, constant_matrices;
  Names writers{"frexp", "modf", "sincos"};  // functions with an `out` parameter
  Names splitting_macros;                    // whose comma or semicolon would end an expression

  void add(const EditableText& file) {
    for (int i = 1; i < file.size(); ++i) {
      const Token type = file[i - 1], bracket = file[file.enclosing(i)];
      if (file[i] == "out") writers.insert(file[file.enclosing(i) - 1].text);
      if (is_among(file[i].text, " , ; ") && !file[i].macro.empty() && bracket.macro != file[i].macro)
        splitting_macros.insert(file[i].macro);
      if (!file[i].is_word() || !type.is_word()) continue;
      if (file[i + 1] != "(") variables.insert(file[i].text);
      if (file[i + 1] == "(") {
        const bool code = type.directive.empty() && file[i].directive.empty();
        if (type == "define" || (code && type != "return" && type != "else")) functions.insert(file[i].text);
      } else if (is_integer_type(type)) {
        integers.insert(file[i].text);
        // The rest of `int a = 0, b;`
        for (int end = file.expression_end(i); file[end + 1] == "," && !file[end + 3].is_word();
             end = file.expression_end(end + 2)) {
          integers.insert(file[end + 2].text);
        }
      } else if ((type == "float" && file[i - 2] == "const") ||
                 (type == "define" && is_float_literal(file[i + 1]))) {
        constant_floats.insert(file[i].text);
      } else if (is_matrix_type(type) && file[i - 2] == "const") {
        constant_matrices.insert(file[i].text);
      }
    }
  }
};

// Each of these rules looks at the token `i`.

// Direct3D's compiler skips the effects framework's blocks when it compiles one stage.
void drop_effect_block(EditableText& file, int i) {
  constexpr std::string_view kKeywords =
      " technique technique10 technique11 BlendState DepthStencilState RasterizerState ";
  if (file.enclosing(i) != EditableText::kNone || !file[i + 1].is_word() ||
      !is_among(file[i].text, kKeywords))
    return;
  if (file[i + 2] == "{") file.erase(i, file.partner(i + 2));
}

void join_unsigned_int(EditableText& file, int i) {
  if (file[i] != "unsigned" || !file[i + 1].text.starts_with("int")) return;
  file.spelling(i).clear();
  file.spelling(i + 1).insert(0, "u");
}

// glslang makes 0xFFFFFFFF the int -1, which shows where it divides or becomes a float.
void make_large_literal_unsigned(EditableText& file, int i) {
  if (!file[i].is_number() || (file[i - 1] != "/" && file[i - 2] != "float")) return;
  const bool hexadecimal = file.spells(i, "0x") || file.spells(i, "0X");
  const std::string_view digits = file[i].text.substr(hexadecimal ? 2 : 0);
  const char* const end = digits.data() + digits.size();
  std::uint32_t value = 0;
  if (std::from_chars(digits.data(), end, value, hexadecimal ? 16 : 10).ptr == end &&
      value > std::numeric_limits<std::int32_t>::max()) {
    file.spelling(i) += 'u';
  }
}

// glslang ignores the argument for a `uniform` parameter. Only an entry point's are constants.
void drop_uniform_parameter(EditableText& file, int i, const Declared& declared) {
  if (file[i] != "uniform") return;
  const int list = file.enclosing(i);
  if (file[list] == "(" && !declared.entry_points.contains(file[list - 1].text)) file.spelling(i).clear();
}

// glslang makes a static in a cbuffer one of its members.
void hoist_static_member(EditableText& file, int i) {
  if (file[i] != "static" || file[file.enclosing(i)] != "{") return;
  int keyword = file.enclosing(i), last = i;
  while (keyword >= 0 && !is_among(file[keyword].text, " cbuffer ; } ")) --keyword;
  while (last < file.size() && file[last] != ";") ++last;
  if (file[keyword] != "cbuffer" || last == file.size()) return;
  if (file.has(keyword, last, "#")) {
    file.spelling(i) = concat("\n#line ", file[i].line, "\n#error move this static out of its cbuffer\n");
    return;
  }
  std::string& before = file.spelling(keyword);
  before.insert(before.rfind("cbuffer"), file.copy(i, last));
  file.erase(i, last);
}

// glslang gives 0 for length(int2(x, y)) and log2(max(w, h)): it loses a lone argument that is a call and
// must be converted.
void convert_lone_argument(EditableText& file, int i, const Declared& declared) {
  constexpr std::string_view kConverting =
      " acos asin atan ceil clip cos cosh countbits D3DCOLORtoUBYTE4 ddx ddx_coarse ddx_fine ddy ddy_coarse"
      " ddy_fine degrees exp exp2 f16tof32 f32tof16 floor frac fwidth isfinite isinf isnan length log log10"
      " log2 normalize radians rcp round rsqrt saturate sin sinh sqrt tan tanh trunc ";
  const int close = file.partner(i + 1);
  if (file[i + 1] != "(" || close == EditableText::kNone || file[i - 1] == "." ||
      file[close].macro != file[i].macro)
    return;
  if (!is_among(file[i].text, kConverting) || declared.functions.contains(file[i].text)) return;
  if (file.starts_template(i + 2)) return;
  file.spelling(i + 1) += '(';
  file.spelling(close) += " * 1)";
}

// In `i *= 0.5`, glslang makes the right side an integer first.
void expand_integer_assignment(EditableText& file, int i, const Declared& declared) {
  const std::string operation(file[i].text);
  if (!is_among(operation, " + - * / ") || !file.spells(i, operation + '=')) return;
  const int first = file.variable_start(i - 1), last = file.expression_end(i + 2);
  if (first == EditableText::kNone || last == EditableText::kNone) return;
  for (int part = i; part <= last; ++part) {
    if (declared.splitting_macros.contains(file[part].text)) return;
  }
  for (int part = first; part < i; part = std::max(part, file.partner(part)) + 1) {
    if (!declared.integers.contains(file[part].text)) continue;
    // The right side may change the variable, so that is read last where the order is free.
    const std::string variable = file.copy(first, i - 1);
    const bool commutes = operation == "+" || operation == "*";
    file.spelling(i) = commutes ? "=" : concat("= ", variable, operation);
    file.spelling(i + 1) = " (";
    file.spelling(last) += commutes ? concat(") ", operation, ' ', variable) : ")";
    return;
  }
}

// glslang can write m._41_42_43, but not read it.
void expand_matrix_swizzle(EditableText& file, int i, const Declared& declared) {
  const std::string_view swizzle = file[i].text;
  const std::size_t step = swizzle.starts_with("_m") ? 4 : 3, count = swizzle.size() / step;
  if (file[i - 1] != "." || !swizzle.starts_with('_') || count < 2 || swizzle.size() % step != 0 ||
      swizzle.find_first_not_of("_m01234") != std::string_view::npos ||
      declared.variables.contains(swizzle)) {
    return;
  }
  const int first = file.variable_start(i - 2);
  const bool assigned = (file[i + 1] == "=" && !file.spells(i + 1, "==")) ||
                        (file[i + 2] == "=" && is_among(file[i + 1].text, " + - * / "));
  const bool handed_over = declared.writers.contains(file[file.enclosing(i) - 1].text) &&
                           is_among(file[first - 1].text, " ( , ") && is_among(file[i + 1].text, " , ) ");
  if (first == EditableText::kNone || assigned || handed_over) return;
  const std::string matrix = file.copy(first, i - 1);
  file.spelling(first).insert(0, concat("float", count, '('));
  file.spelling(i) = swizzle.substr(0, step);
  for (std::size_t k = 1; k < count; ++k)
    file.spelling(i) += concat(", ", matrix, swizzle.substr(k * step, step));
  file.spelling(i) += ')';
}

// Where it works them out itself, glslang makes (float2x2)3 a diagonal matrix, and a * b a matrix product.
void delay_constant_matrix(EditableText& file, int i, const Declared& declared) {
  const bool cast = file[i].is_number() && file[i] != "0" && file[i - 1] == ")" && file[i - 3] == "(" &&
                    is_matrix_type(file[i - 2]);
  if (cast) file.spelling(i) = concat('(', file.spelling(i), " * ", kLateOne, ')');
  if (file[i - 1] == "*" && (is_matrix_type(file[i]) || declared.constant_matrices.contains(file[i].text)))
    file.spelling(i).insert(0, concat(kLateOne, " * "));
}

std::string mended_text(EditableText& file, const Declared& declared) {
  for (int i = 0; i < file.size(); ++i) {
    join_unsigned_int(file, i);
    make_large_literal_unsigned(file, i);
    drop_uniform_parameter(file, i, declared);
    convert_lone_argument(file, i, declared);
    delay_constant_matrix(file, i, declared);
  }
  // These copy or drop what the others have spelt.
  for (int i = 0; i < file.size(); ++i) expand_matrix_swizzle(file, i, declared);
  for (int i = file.size(); i-- > 0;) expand_integer_assignment(file, i, declared);  // inner ones first
  for (int i = 0; i < file.size(); ++i) {
    hoist_static_member(file, i);
    drop_effect_block(file, i);
  }
  return file.text();
}

// glslang gives fmod of constants the divisor's sign. It compiles mul(a, b) and a * b of matrices to one
// instruction, so the lowering looks for the mark topleft_mul.
std::string prelude_for(const Declared& declared) {
  std::string lines = concat("static int ", kLateOne, " = 1;\n");
  if (!declared.functions.contains("fmod"))
    lines += "static float topleft_fmod = 1;\n#define fmod(x, y) fmod(x, (y) * topleft_fmod)\n";
  if (!declared.functions.contains("mul"))
    lines += "static int topleft_mul = 1;\n#define mul(x, y) (mul(x, y) * topleft_mul)\n";
  return lines;
}

// The names that are called with a float literal among their arguments.
Names called_with_floats(const std::vector<EditableText>& files) {
  Names names;
  for (const EditableText& file : files) {
    for (int i = 0; i < file.size(); ++i) {
      if (is_float_literal(file[i]) && file[file.enclosing(i)] == "(")
        names.insert(file[file.enclosing(i) - 1].text);
    }
  }
  return names;
}

}  // namespace

MendedSource::MendedSource(const HlslSource& source, const Names& entry_points) : source_(source) {
  Declared declared{entry_points};
  std::vector<EditableText> files;
  std::uint64_t bytes = 0;
  for (std::size_t i = 0; i <= source.includes.size(); ++i) {
    const std::string& text = i == 0 ? source.file.text : source.includes[i - 1].text;
    check_source_size(source.file.name, i + 1, bytes += text.size());
    declared.add(files.emplace_back(text));
  }
  prelude_ = prelude_for(declared);
  for (EditableText& file : files) texts_.push_back(mended_text(file, declared));

  const Names given_floats = called_with_floats(files);
  const auto is_float = [&](const Token& token) {
    return is_float_literal(token) || declared.constant_floats.contains(token.text);
  };
  for (std::size_t index = 0; index < texts_.size(); ++index) {
    if (texts_[index].find('%') == std::string::npos) continue;
    const EditableText file(texts_[index]);
    for (int i = 0; i < file.size(); ++i) {
      const Token token = file[i];
      if (token != "%" || file.spells(i, "%=") || (!token.directive.empty() && token.macro.empty())) continue;
      remainders_.push_back({index, file.offset(i), token.line,
                             is_float(file[i - 1]) || is_float(file[i + 1]) ||
                                 (!token.macro.empty() && given_floats.contains(token.macro))});
    }
  }
}

std::vector<std::string> MendedSource::texts(const std::vector<bool>& late) const {
  std::vector<std::string> texts(texts_.size());
  std::vector<std::size_t> copied(texts_.size());
  for (std::size_t i = 0; i < remainders_.size(); ++i) {
    if (!late[i]) continue;
    const auto [file, offset, line, has_floats] = remainders_[i];
    // The factor binds like % itself, so no parsing is needed to place it.
    texts[file].append(texts_[file], copied[file], offset - copied[file]).append(concat("* ", kLateOne, ' '));
    copied[file] = offset;
  }
  for (std::size_t file = 0; file < texts.size(); ++file) texts[file].append(texts_[file], copied[file]);
  return texts;
}

void MendedSource::check_early_remainders(const std::vector<bool>& late) const {
  for (std::size_t i = 0; i < remainders_.size(); ++i) {
    const auto [file, offset, line, has_floats] = remainders_[i];
    if (late[i] || !has_floats) continue;
    fail(file == 0 ? source_.file.name : source_.includes[file - 1].name, ':', line,
         ": a % of floats that also gives an array's size or a case label is not supported");
  }
}

}  // namespace topleft::hlsl
