// The line editor, on libedit.
#include "shell/line_editor.hpp"

#include <fmt/ranges.h>
#include <histedit.h>

#include <algorithm>
#include <cerrno>
#include <clocale>
#include <cstdio>
#include <cstdlib>

namespace credence::cli {
namespace {

constexpr int history_entries = 1000;
constexpr std::size_t completions_listed = 50;

std::string history_path() {
  const char* home = std::getenv("HOME");
  return home == nullptr ? "" : std::string(home) + "/.credence_history";
}

/// In whole characters.
std::string shared_start(const std::vector<std::string>& words) {
  const auto [first, last] = std::ranges::minmax(words);
  auto length = static_cast<std::size_t>(std::ranges::mismatch(first, last).in1 - first.begin());
  while (length > 0 && (static_cast<unsigned char>(first[length]) & 0xC0U) == 0x80U) --length;
  return first.substr(0, length);
}

}  // namespace

struct LineEditor::State {
  std::function<Completions(std::string_view)> complete;
  std::string prompt;
  std::unique_ptr<History, decltype(&history_end)> entries{history_init(), history_end};
  // The prompt goes with the messages, so that results can be redirected.
  std::unique_ptr<EditLine, decltype(&el_end)> editor{el_init("credence", stdin, stderr, stderr), el_end};
  HistEvent event{};

  static State& of(EditLine* editor) {
    void* state = nullptr;
    el_get(editor, EL_CLIENTDATA, &state);
    return *static_cast<State*>(state);
  }

  static const char* prompt_of(EditLine* editor) { return of(editor).prompt.c_str(); }

  static unsigned char on_tab(EditLine* editor, int /*key*/) {
    const LineInfo& line = *el_line(editor);
    auto [typed, words] = of(editor).complete({line.buffer, line.cursor});
    if (words.empty()) return CC_NORM;
    const std::string start = shared_start(words);
    if (start.size() > typed) return el_insertstr(editor, start.c_str() + typed) == 0 ? CC_REFRESH : CC_ERROR;
    const bool cut = words.size() > completions_listed;
    if (cut) words.resize(completions_listed);
    std::fputs(fmt::format("\n{}{}\n", fmt::join(words, "  "), cut ? "  …" : "").c_str(), stderr);
    return CC_REDISPLAY;
  }
};

LineEditor::LineEditor(std::function<Completions(std::string_view)> complete) {
  // In the C locale, libedit would drop every letter beyond ASCII.
  std::setlocale(LC_CTYPE, "C.UTF-8");
  state_ = std::make_unique<State>();
  state_->complete = std::move(complete);
  history(state_->entries.get(), &state_->event, H_SETSIZE, history_entries);
  history(state_->entries.get(), &state_->event, H_SETUNIQUE, 1);
  history(state_->entries.get(), &state_->event, H_LOAD, history_path().c_str());

  EditLine* editor = state_->editor.get();
  el_set(editor, EL_CLIENTDATA, state_.get());
  el_set(editor, EL_PROMPT, &State::prompt_of);
  el_set(editor, EL_EDITOR, "emacs");
  el_set(editor, EL_SIGNAL, 1);
  el_set(editor, EL_HIST, history, state_->entries.get());
  el_set(editor, EL_ADDFN, "complete", "Complete a word", &State::on_tab);
  el_set(editor, EL_BIND, "^I", "complete", nullptr);
  el_set(editor, EL_BIND, "^R", "em-inc-search-prev", nullptr);
  el_set(editor, EL_BIND, "^W", "ed-delete-prev-word", nullptr);
  el_source(editor, nullptr);
}

LineEditor::~LineEditor() = default;

LineEditor::Outcome LineEditor::read(std::string prompt, std::string& line) {
  state_->prompt = std::move(prompt);
  int count = 0;
  const char* text = el_gets(state_->editor.get(), &count);
  if (text != nullptr && count > 0) {
    line = text;
    return Outcome::Line;
  }
  const bool cancelled = count < 0 && errno == EINTR;
  std::fputs("\n", stderr);
  return cancelled ? Outcome::Cancelled : Outcome::End;
}

void LineEditor::remember(std::string_view entry) {
  const std::size_t last = entry.find_last_not_of(" \t\r\n");
  if (last == std::string_view::npos) return;
  history(state_->entries.get(), &state_->event, H_ENTER, std::string(entry.substr(0, last + 1)).c_str());
  history(state_->entries.get(), &state_->event, H_SAVE, history_path().c_str());
}

}  // namespace credence::cli
