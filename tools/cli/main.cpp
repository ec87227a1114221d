// The `credence` program: picks a command, runs it, and turns a fault into a message and an exit code.
#include <csignal>
#include <exception>
#include <new>

#include "command.hpp"
#include "console.hpp"
#include "credence/atomspace/parallel.hpp"

int main(int argc, char** argv) {
  using namespace credence::cli;
  // A limit on file size should fail the write, which is then reported, and not end the program.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    std::vector<Command> commands;
    for (const auto& group : {reasoning_commands(), file_commands(), shell_commands(), theory_commands(),
                              fitting_commands(), learner_commands()}) {
      commands.insert(commands.end(), group.begin(), group.end());
    }
    const auto invocation = parse_command_line(commands, {argv, static_cast<std::size_t>(argc)});
    Exit exit = Exit::Done;
    if (invocation) {
      credence::with_threads(static_cast<unsigned>(invocation->settings.threads.value_or(0)),
                             [&] { exit = invocation->command->run(*invocation); });
    }
    return static_cast<int>(exit);
  } catch (const std::bad_alloc&) {
    print_message("error", "out of memory; --max-atoms or --depth bounds a run");
  } catch (const std::exception& error) {
    print_message("error", error.what());
  }
  return static_cast<int>(Exit::BadInput);
}
