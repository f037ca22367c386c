#include "app/command_line.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdio>

#include "rasterizer/frame/error.h"
#include "scenes/json/spelling.h"

namespace topleft::app {
namespace {

template <class Number>
bool parse_number(const std::string& text, Number& value) {
  const char* const end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, value);
  return result.ec == std::errc{} && result.ptr == end;
}

void write_line(const std::string& line, std::FILE* stream) {
  std::fwrite(line.data(), 1, line.size(), stream);
  std::fputc('\n', stream);
}

// CLI11 would list the stray arguments without saying what was meant.
void refuse_extras(const CLI::App& app) {
  const std::vector<std::string> extras = app.remaining();
  const auto extra =
      std::find_if(extras.begin(), extras.end(), [](const std::string& text) { return text != "--"; });
  if (extra != extras.end() && !app.get_prefix_command()) {
    const bool is_option = extra->starts_with('-');
    std::vector<std::string> names;
    if (is_option) {
      for (const CLI::Option* option : app.get_options()) {
        if (option->nonpositional()) names.push_back(option->get_name());
      }
    } else {
      for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
    }
    if (names.empty()) fail("one argument too many: ", json::quoted(*extra));
    fail(json::unknown_name(is_option ? "option" : "command", extra->substr(0, extra->find('=')),
                            std::vector<std::string_view>(names.begin(), names.end())));
  }
  for (const CLI::App* command : app.get_subcommands()) refuse_extras(*command);
}

int parse_and_run(CLI::App& app, std::vector<std::string> arguments, const std::function<int()>& chosen) {
  try {
    std::reverse(arguments.begin(), arguments.end());
    app.parse(arguments);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    refuse_extras(app);
    fail(error.what(), " (see --help)");
  }
  refuse_extras(app);
  if (chosen) return chosen();
  note(app.help());
  return kFailed;
}

}  // namespace

void parse_value(const std::string& text, std::string& value) { value = text; }

void parse_value(const std::string& text, Path& value) {
  if (text.empty()) fail("expected a file's name");
  value = path_from_utf8(text);
}

void parse_value(const std::string& text, int& value) {
  if (!parse_number(text, value)) fail("expected a whole number, found ", json::quoted(text));
}

void parse_value(const std::string& text, double& value) {
  if (!parse_number(text, value) || !std::isfinite(value))
    fail("expected a number, found ", json::quoted(text));
}

int parse_int(const std::string& text, int least, int most) {
  int value = 0;
  if (parse_number(text, value) && value >= least && value <= most) return value;
  fail("expected a whole number from ", least, " to ", most, ", found ", json::quoted(text));
}

std::size_t parse_choice(const std::string& text, std::span<const std::string_view> names) {
  if (const auto index = json::find_name(text, names)) return *index;
  fail(json::unknown_name("value", text, names));
}

std::vector<std::string> split(const std::string& text, char separator, std::size_t least, std::size_t most,
                               const std::string& form) {
  std::vector<std::string> parts(1);
  for (const char c : text) {
    if (json::lower_case(c) == separator) {
      parts.emplace_back();
    } else {
      parts.back().push_back(c);
    }
  }
  if (parts.size() < least || parts.size() > most) fail("expected ", form, ", found ", json::quoted(text));
  return parts;
}

void print(const std::string& line) { write_line(line, stdout); }

void note(const std::string& line) { write_line(line, stderr); }

Command Command::group(const std::string& heading) const {
  Command grouped = *this;
  grouped.group_ = heading;
  return grouped;
}

Command Command::subcommand(const std::string& name, const std::string& summary) const {
  return {*app_->add_subcommand(name, summary)->footer("")->group("Commands"), *chosen_};
}

void Command::examples(const std::vector<std::string>& lines, const std::string& closing_note) const {
  std::string footer = "Examples:";
  for (const std::string& line : lines) footer += "\n  " + line;
  app_->footer(closing_note.empty() ? footer : footer + "\n\n" + closing_note);
}

void Command::positional(const std::string& name, Path& value, const std::string& help) const {
  parsed_option(
      name, "", [&value](const std::string& text) { parse_value(text, value); }, help);
  app_->get_option(name)->required();
}

void Command::positional(const std::string& name, std::vector<Path>& values, const std::string& help) const {
  const auto store = [&values](const CLI::results_t& texts) {
    for (const std::string& text : texts) parse_value(text, values.emplace_back());
    return true;
  };
  app_->add_option(name, store, help)->expected(1, -1)->allow_extra_args()->required();
}

void Command::parsed_option(const std::string& names, const std::string& placeholder, Parser parse,
                            const std::string& help) const {
  auto store = [parse = std::move(parse),
                name = names.substr(names.rfind(',') + 1)](const CLI::results_t& texts) {
    try {
      parse(texts.back());
    } catch (const Error& error) {
      fail(name, ": ", error.what());
    }
    return true;
  };
  app_->add_option(names, CLI::callback_t(std::move(store)), help)
      ->type_name(placeholder)
      ->take_last()
      ->group(group_);
}

void Command::flag(const std::string& names, bool& value, const std::string& help) const {
  flag(
      names, [&value] { value = true; }, help);
}

void Command::flag(const std::string& names, std::function<void()> action, const std::string& help) const {
  app_->add_flag_callback(names, std::move(action), help)->group(group_);
}

void Command::pass_through(std::vector<std::string>& arguments) const {
  app_->set_help_flag();
  app_->prefix_command()->parse_complete_callback([app = app_, &arguments] { arguments = app->remaining(); });
}

void Command::run(std::function<int()> action) const {
  app_->final_callback([chosen = chosen_, action = std::move(action)] { *chosen = action; });
}

int run_program(const std::string& name, const std::string& summary,
                const std::vector<std::string>& arguments,
                const std::function<void(const Command&)>& declare) {
  const auto report = [&](const std::string& problem, ExitStatus status) {
    std::fflush(stdout);
    note(name + ": " + problem);
    return status;
  };
  try {
    std::function<int()> chosen;
    CLI::App app(summary, name);
    app.allow_extras()->allow_windows_style_options(false)->require_subcommand(0, 1);
    app.get_formatter()->label("SUBCOMMAND", "COMMAND");
    app.set_version_flag("--version", name + " " TOPLEFT_VERSION);
    declare(Command(app, chosen));
    const int status = parse_and_run(app, arguments, chosen);
    if (std::fflush(stdout) != 0 || std::ferror(stdout)) fail("cannot write to standard output");
    return status;
  } catch (const Unavailable& error) {
    return report(error.what(), kUnavailable);
  } catch (const std::bad_alloc&) {
    return report("out of memory", kFailed);
  } catch (const std::exception& error) {
    return report(error.what(), kFailed);
  }
}

}  // namespace topleft::app
