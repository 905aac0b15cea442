#include "tools/cli/command_line.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "tools/cli/diagnostic.hpp"

namespace pmucat::cli {

CommandLine::CommandLine(const std::string& tool, const std::string& summary, const std::string& footer)
    : app_(std::make_unique<CLI::App>(summary, tool)), help_{tool, summary, footer} {
  help_.options = {{"-h,--help", "Print this help"}, {"--version", "Print the version"}};
  app_->set_version_flag("--version", tool + " (pmucat) " PMUCAT_VERSION);
}

CommandLine::~CommandLine() = default;

void CommandLine::flag(const std::string& names, bool& value, const std::string& help) {
  app_->add_flag(names, value);
  help_.options.push_back({names, help});
}

void CommandLine::option(const std::string& names, const std::string& placeholder, std::string& value,
                         const std::string& help) {
  app_->add_option(names, value)->type_name(placeholder);
  help_.options.push_back({names + ' ' + placeholder, help});
}

void CommandLine::option(const std::string& names, const std::string& placeholder, std::vector<std::string>& values,
                         const std::string& help) {
  app_->add_option(names, values)->allow_extra_args(false);
  help_.options.push_back({names + ' ' + placeholder, help});
}

void CommandLine::choice(const std::string& names, const std::vector<std::string>& choices, std::string& value,
                         const std::string& help) {
  const auto choose = [choices](const std::string& given) {
    std::string clean = CLI::detail::to_lower(CLI::detail::trim_copy(given));
    if (std::ranges::find(choices, clean) != choices.end()) return clean;
    throw CLI::ValidationError("'" + given + "' is not one of " + CLI::detail::join(choices, ", "));
  };
  app_->add_option(names, value)->type_name(CLI::detail::join(choices, "|"))->transform(choose);
  help_.options.push_back({names + ' ' + CLI::detail::join(choices, "|"), help});
}

void CommandLine::arguments(const std::string& name, std::vector<std::string>& values, const std::string& help) {
  // Stored one by one, and with no extra arguments, or CLI11 would split "[a,b]" as a list of its own.
  app_->add_option(name, help)
      ->each([&values](const std::string& value) { values.push_back(value); })
      ->expected(CLI::detail::expected_max_vector_size, CLI::detail::expected_max_vector_size)
      ->allow_extra_args(false)
      ->take_all();
  help_.arguments.push_back({name + "...", help});
}

void CommandLine::command(const std::string& name, std::vector<std::string>& words, const std::string& help) {
  arguments(name, words, help);
  app_->positionals_at_end();
}

std::optional<int> CommandLine::parse(int argc, char** argv) {
  try {
    app_->parse(argc, argv);
    return std::nullopt;
  } catch (const CLI::CallForHelp&) {
    constexpr std::size_t in_a_pipe = 80;
    const std::size_t width = terminal_width(stdout);
    std::fputs(help_.text(width != 0 ? width : in_a_pipe).c_str(), stdout);
    return 0;
  } catch (const CLI::Success& done) {
    return app_->exit(done);
  } catch (const CLI::ExtrasError&) {
    // CLI11 would list a `--` among them.
    std::vector<std::string> extras = app_->remaining();
    std::erase(extras, "--");
    return refuse((extras.size() > 1 ? "these were not expected: " : "this was not expected: ") +
                  CLI::detail::join(extras, " "));
  } catch (const CLI::ParseError& error) {
    return refuse(error.what());
  }
}

int CommandLine::refuse(const std::string& message) const {
  print_error(help_.tool, {Code::invalid_argument, message});
  std::fprintf(stderr, "Try '%s --help'.\n", help_.tool.c_str());
  return wrong_call;
}

int run_tool(const char* tool, int failure, const std::function<int()>& body) {
  try {
    const int status = body();
    if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return status;
    std::fprintf(stderr, "%s: cannot write the output: %s\n", tool, std::strerror(errno));
  } catch (const std::exception& error) {
    print_wrapped(stderr, std::string(tool) + ": ", error.what());
  }
  return failure;
}

}  // namespace pmucat::cli
