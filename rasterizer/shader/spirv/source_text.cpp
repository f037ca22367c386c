#include "rasterizer/shader/spirv/source_text.h"

#include <algorithm>

namespace topleft::shader::spirv {
namespace {

constexpr std::string_view kWordLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

// Of the comment, space or line continuation that starts the text; 0 if there is none.
std::size_t blank_length(std::string_view text) {
  if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size() - 2) + 2;
  if (text.starts_with("\\\n") || text.starts_with("\\\r\n")) return text.find('\n') + 1;
  return static_cast<unsigned char>(text[0]) <= ' ' ? 1 : 0;
}

std::size_t token_length(std::string_view text) {
  if (text[0] == '"') {
    const std::size_t end = text.find_first_of("\"\n", 1);
    return end != std::string_view::npos && text[end] == '"' ? end + 1 : 1;
  }
  const bool number = Token{text}.is_number();
  const auto end = std::find_if(text.begin(), text.end(), [&](char letter) {
    return kWordLetters.find(letter) == std::string_view::npos && !(number && letter == '.');
  });
  return std::max<std::size_t>(end - text.begin(), 1);
}

}  // namespace

bool Token::is_number() const {
  const std::string_view digits = text.substr(text.starts_with('.') ? 1 : 0);
  return !digits.empty() && is_digit(digits[0]);
}

bool Token::is_word() const {
  return !text.empty() && !is_digit(text[0]) && kWordLetters.find(text[0]) != std::string_view::npos;
}

std::vector<Token> tokenize(std::string_view source) {
  std::vector<Token> tokens;
  Token last{.line = 1};  // on this line; its text is empty at the start of one
  bool starts_directive = false;
  while (!source.empty()) {
    const std::size_t blank = blank_length(source);
    const std::string_view text = source.substr(0, blank != 0 ? blank : token_length(source));
    source.remove_prefix(text.size());
    last.line += std::ranges::count(text, '\n');
    if (text == "\n") last = {.line = last.line};
    if (blank != 0) continue;

    if (last.directive == "define" && last.macro.empty()) last.macro = text;
    if (starts_directive && last == "#") last.directive = text;
    starts_directive = last.text.empty();
    last.text = text;
    tokens.push_back(last);
  }
  return tokens;
}

SourceText::SourceText(const std::vector<std::string>& files) {
  // Includes usually stand at the top of the main file.
  for (std::size_t i = 1; i <= files.size(); ++i) {
    for (const Token& token : tokenize(files[i % files.size()])) {
      if (token == "packoffset" || placing_words_.contains(token.text))
        placing_words_.insert({token.text, token.macro});
      tokens_.push_back(token.text);
    }
  }
  int depth = 0;
  for (std::size_t i = 0; i < tokens_.size(); ++i) {
    if (tokens_[i] == "{" || tokens_[i] == "(") ++depth;
    if (tokens_[i] == "}" || tokens_[i] == ")") --depth;
    if (depth <= 0) first_global_mention_.emplace(tokens_[i], i);
  }
}

std::size_t SourceText::rank(std::string_view name) const {
  const auto found = first_global_mention_.find(name);
  return found == first_global_mention_.end() ? tokens_.size() : found->second;
}

bool SourceText::is_row_major(std::string_view semantic) const {
  const auto upper = [](char letter) { return letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter; };
  bool by_default = false, declared = false;
  for (std::size_t i = 2; i < tokens_.size(); ++i) {
    const std::string_view token = tokens_[i];
    if (token == "row_major" || token == "column_major") {
      declared = token == "row_major";
      if (tokens_[i - 2] == "pack_matrix") by_default = declared;
    }
    if (tokens_[i - 1] == ":" && std::ranges::equal(token, semantic, {}, upper, upper)) return declared;
    if (token == ";" || token == "," || token == "(" || token == "{") declared = by_default;
  }
  return by_default;
}

bool SourceText::places_variables(std::string_view buffer) const {
  if (buffer == "$Globals") {
    for (std::size_t i = 2; i < tokens_.size(); ++i) {
      if (tokens_[i - 2] == "register" && tokens_[i].starts_with('c')) return true;
    }
    return false;
  }
  const std::size_t start = rank(buffer);
  if (start == tokens_.size()) return !placing_words_.empty();  // a macro declares it
  int depth = 0;
  for (std::size_t i = start; i < tokens_.size(); ++i) {
    if (placing_words_.contains(tokens_[i])) return true;
    if (tokens_[i] == "{") ++depth;
    if (tokens_[i] == "}") --depth;
    if (depth == 0 && (tokens_[i] == "}" || tokens_[i] == ";")) break;
  }
  return false;
}

}  // namespace topleft::shader::spirv
