#include "tools/cli/command_line.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <cerrno>
#include <cstdio>
#include <cstring>

namespace pmucat::cli {

CommandLine::CommandLine(const std::string& tool, const std::string& summary, const std::string& footer)
    : app_(std::make_unique<CLI::App>(summary, tool)) {
  app_->footer(footer);
  app_->set_version_flag("--version", tool + " (pmucat) " PMUCAT_VERSION);
}

CommandLine::~CommandLine() = default;

void CommandLine::flag(const std::string& names, bool& value, const std::string& help) {
  app_->add_flag(names, value, help);
}

void CommandLine::option(const std::string& names, const std::string& placeholder, std::string& value,
                         const std::string& help) {
  app_->add_option(names, value, help)->type_name(placeholder);
}

void CommandLine::option(const std::string& names, const std::string& placeholder, std::vector<std::string>& values,
                         const std::string& help) {
  app_->add_option(names, values, help)->option_text(placeholder)->allow_extra_args(false);
}

void CommandLine::choice(const std::string& names, const std::vector<std::string>& choices, std::string& value,
                         const std::string& help) {
  const auto choose = [choices](const std::string& given) {
    std::string clean = CLI::detail::to_lower(CLI::detail::trim_copy(given));
    if (std::ranges::find(choices, clean) != choices.end()) return clean;
    throw CLI::ValidationError("'" + given + "' is not one of " + CLI::detail::join(choices, ", "));
  };
  app_->add_option(names, value, help)->type_name(CLI::detail::join(choices, "|"))->transform(choose);
}

void CommandLine::arguments(const std::string& name, std::vector<std::string>& values, const std::string& help) {
  // Stored one by one, and with no extra arguments, or CLI11 would split "[a,b]" as a list of its own.
  app_->add_option(name, help)
      ->each([&values](const std::string& value) { values.push_back(value); })
      ->expected(CLI::detail::expected_max_vector_size, CLI::detail::expected_max_vector_size)
      ->allow_extra_args(false)
      ->take_all()
      ->option_text("...");
}

void CommandLine::command(const std::string& name, std::vector<std::string>& words, const std::string& help) {
  arguments(name, words, help);
  app_->positionals_at_end();
}

std::optional<int> CommandLine::parse(int argc, char** argv) {
  try {
    app_->parse(argc, argv);
    return std::nullopt;
  } catch (const CLI::Success& done) {
    return app_->exit(done);
  } catch (const CLI::ParseError& error) {
    return refuse(error.what());
  }
}

int CommandLine::refuse(const std::string& message) const {
  const char* tool = app_->get_name().c_str();
  std::fprintf(stderr, "%s: %s\nTry '%s --help'.\n", tool, message.c_str(), tool);
  return wrong_call;
}

int run_tool(const char* tool, int failure, const std::function<int()>& body) {
  try {
    const int status = body();
    if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return status;
    std::fprintf(stderr, "%s: cannot write the output: %s\n", tool, std::strerror(errno));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", tool, error.what());
  }
  return failure;
}

}  // namespace pmucat::cli
