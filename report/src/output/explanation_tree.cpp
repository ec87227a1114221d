// Unfolds the graph of an explanation. Each atom is explained once, where it stands nearest to an answer.
#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "credence/report/text.hpp"
#include "output/explanation_words.hpp"
#include "output/writers.hpp"

namespace credence {
namespace {

using Entry = Explanation::Entry;
using Step = Explanation::Step;

/// A deeper premise starts a tree of its own, so that a long chain does not run off the page.
constexpr std::size_t deepest_level = 10;
constexpr std::size_t unused_steps_shown = 3;

std::string names_of(const std::vector<Wording>& atoms) {
  std::string text;
  for (const Wording& atom : atoms) text.append(text.empty() ? "" : ", ").append(atom.labelled);
  return text;
}

std::string places_of(std::span<const Citation> citations, std::size_t left_out = 0) {
  if (citations.empty()) return "";
  const std::size_t more = citations.size() - 1 + left_out;
  return "  " + show_place(citations.front()) + (more == 0 ? "" : fmt::format(" and {} more", more));
}

std::string places_of(const Fact& fact) { return places_of(fact.citations, fact.more_citations); }

std::string text_of(const Step& step) {
  const std::string claim = fmt::format("{} {} {}{}", printable(step.rule), verb_of(step),
                                        step.is_approximate ? "about " : "", show_belief(step.value));
  if (!step.set_aside.empty()) {
    const std::string more = step.more_premises == 0 ? "" : fmt::format(" and {} more", step.more_premises);
    return fmt::format("set aside: {} from {}{}; {}", claim, names_of(step.unused_premises), more,
                       step.set_aside);
  }
  if (step.effect == Step::Effect::Estimates)
    return claim + (step.pooled ? ", pooled with the evidence"
                                : fmt::format(", {:.0f}% of the merge", 100 * step.share));
  const std::string proof = show_probability(step.best_proof.value_or(step.value.strength));
  return proof == show_probability(step.value.strength) ? claim : claim + ", best proof " + proof;
}

/// What stands before a premise of the step.
std::string role_of(const Step& step, std::size_t premise) {
  if (const auto part = std::ranges::find(step.parts, premise, &Step::Part::premise);
      part != step.parts.end())
    return fmt::format("{:+.2f} log-odds ({} without it): ", part->log_odds, show_probability(part->without));
  return std::ranges::count(step.negated, premise) > 0 ? "unless " : "";
}

std::string text_of(const Explanation::Ranking& ranking, bool is_exact) {
  std::string text;
  if (!ranking.influences.empty())
    text +=
        fmt::format("\nIt depends most on these{}:\n  strength  if 1   if 0\n", is_exact ? "" : ", roughly");
  for (const Explanation::Influence& one : ranking.influences) {
    text += fmt::format("  {}     {}  {}  {}{}{}\n", show_probability(one.strength),
                        show_probability(one.if_true), show_probability(one.if_false),
                        one.is_derived ? "from " : "", one.fact.atom.labelled, places_of(one.fact));
  }
  if (ranking.has_more_influences) text += "  … and on others\n";
  if (!ranking.observations.empty()) text += "\nThese observations moved it most:\n  without\n";
  for (const Explanation::Shift& one : ranking.observations) {
    text += fmt::format("  {}    {}{}\n", show_probability(one.without),
                        !one.atom ? "the constraints" : (one.holds ? "" : "not ") + one.atom->labelled,
                        places_of(one.citations));
  }
  if (ranking.has_more_observations) text += "  … and others\n";
  return text;
}

std::string text_of(const Explanation::Kinship& kinship) {
  std::string text = fmt::format("\nOf the {} told links among {} classes, these bear most on it:\n",
                                 kinship.told_links, kinship.classes);
  for (const Fact& link : kinship.links)
    text += fmt::format("  {}  {}{}\n", link.atom.labelled, show_belief(link.asserted.value_or(Belief{})),
                        places_of(link));
  if (!kinship.alike.empty()) text += "\nThese classes behave alike:\n  correlation\n";
  for (const auto& [term, other, correlation] : kinship.alike)
    text += fmt::format("  {:.2f}         {} and {}\n", correlation, term.labelled, other.labelled);
  return text;
}

std::string text_of(const Explanation::Account& account) {
  if (account.members.empty()) return "";
  std::string text = account.probability
                         ? fmt::format("\nThe most probable account of the observations, at {}:\n",
                                       show_probability(*account.probability))
                         : "\nThe best account of the observations that a search found:\n";
  for (const auto& [fact, holds] : account.members)
    text += fmt::format("  {}  {}{}\n", holds ? "true " : "false", fact.atom.labelled, places_of(fact));
  if (account.more_members > 0)
    text += fmt::format("  … and {} more, each less surprising\n", account.more_members);
  return text;
}

class Tree {
 public:
  Tree(const Explanation& explanation, std::size_t rows)
      : entries_(explanation.entries), home_(entries_.size()), shown_(entries_.size()) {
    std::vector<bool> placed(entries_.size());
    for (const Explanation::Root& root : explanation.roots) placed[root.entry] = true;
    // Entries come as they matter, so those that do not fit matter least.
    std::size_t lines = 0;
    for (std::size_t entry = 0; entry < entries_.size(); ++entry) {
      if (rows != 0 && lines > rows) shown_ = std::min(shown_, entry);
      for (const Step& step : entries_[entry].steps) {
        lines += 1 + step.premises.size();
        for (const std::size_t& premise : step.premises) {
          if (!placed[premise]) home_[premise] = &premise;
          placed[premise] = true;
        }
      }
    }
  }

  void add(const Explanation::Root& root) {
    const Answer& answer = root.answer;
    start_tree(root.entry,
               fmt::format("{}, 90% interval {}{}", show_belief({answer.strength, answer.confidence}),
                           show_interval(answer.interval), note_on_method(answer)));
    for (; !deferred_.empty(); deferred_.pop_front())
      start_tree(deferred_.front(), value_of(entries_[deferred_.front()]));
    if (root.kinship) text_ += text_of(*root.kinship);
    if (root.ranking)
      text_ += text_of(*root.ranking, answer.method != Method::Sampled && answer.method != Method::Bound);
  }

  [[nodiscard]] std::string finish() && {
    if (const auto cut = std::ranges::count_if(entries_, &Entry::is_cut); cut > 0)
      text_ += fmt::format("… the reasons for {} are left out; explain one of them to see its own\n",
                           counted(cut, "atom"));
    const auto hidden = std::ranges::count_if(std::span(entries_).subspan(shown_),
                                              [](const Entry& entry) { return !entry.steps.empty(); });
    if (hidden == 0) return std::move(text_);
    return text_ + fmt::format("… the reasons for {} are hidden; a pipe or a file gets all\n",
                               counted(hidden, "more atom"));
  }

 private:
  static std::string value_of(const Entry& entry) {
    return entry.value ? (entry.is_approximate ? "about " : "") + show_belief(*entry.value) : "unknown";
  }

  static std::string note_on_method(const Answer& answer) {
    if (answer.method == Method::Bound) return ", by its best proof alone";
    return answer.method == Method::Sampled ? ", sampled with error " + show_probability(answer.error) : "";
  }

  void start_tree(std::size_t entry, const std::string& value) {
    text_ += fmt::format("{}{}  {}\n", text_.empty() ? "" : "\n", entries_[entry].fact.atom.labelled, value);
    if (entry < shown_) add_reasons(entries_[entry], "", 0);
  }

  /// Returns the indent of what hangs below the line.
  std::string add_line(const std::string& indent, bool is_last, std::string_view line) {
    text_ += fmt::format("{}{}{}\n", indent, is_last ? "└─ " : "├─ ", line);
    return indent + (is_last ? "   " : "│  ");
  }

  void add_reasons(const Entry& entry, const std::string& indent, std::size_t level) {
    const auto unused =
        std::ranges::count_if(entry.steps, [](const Step& step) { return !step.set_aside.empty(); });
    const std::size_t skipped = unused - std::min<std::size_t>(unused, unused_steps_shown);
    const std::string rest = note_left_out(entry, skipped);
    std::size_t left = entry.fact.citations.size() + entry.steps.size() - skipped + (rest.empty() ? 0 : 1);
    for (const Citation& citation : entry.fact.citations) {
      add_line(indent, --left == 0,
               fmt::format("asserted as {}  {}{}", show_belief(citation.value), show_place(citation),
                           citation.source == citation.file || citation.file.empty()
                               ? ""
                               : ", by " + printable(citation.source)));
    }
    std::size_t unused_so_far = 0;
    for (const Step& step : entry.steps) {
      if (!step.set_aside.empty() && ++unused_so_far > unused_steps_shown) continue;
      const std::string below = add_line(indent, --left == 0, text_of(step));
      const bool has_more = step.set_aside.empty() && step.more_premises > 0;
      for (const std::size_t& premise : step.premises) {
        add_premise(premise, role_of(step, premise), below, !has_more && &premise == &step.premises.back(),
                    level + 1);
      }
      if (has_more) add_line(below, true, "left out: " + counted(step.more_premises, "more premise"));
    }
    if (!rest.empty()) add_line(indent, true, rest);
  }

  void add_premise(const std::size_t& premise, const std::string& role, const std::string& indent,
                   bool is_last, std::size_t level) {
    const Entry& entry = entries_[premise];
    const std::string line = role + entry.fact.atom.labelled + "  " + value_of(entry);
    const bool is_plain_fact =
        entry.fact.citations.size() <= 1 && !entry.is_cut() &&
        std::ranges::all_of(entry.steps, [](const Step& step) { return !step.set_aside.empty(); });
    if (is_plain_fact || entry.is_cut() || premise >= shown_) {
      add_line(indent, is_last, line + places_of(entry.fact) + (is_plain_fact ? "" : "  …"));
    } else if (home_[premise] != &premise) {
      add_line(indent, is_last, line + "  (explained elsewhere)");
    } else if (level >= deepest_level) {
      add_line(indent, is_last, line + "  (explained below)");
      deferred_.push_back(premise);
    } else {
      add_reasons(entry, add_line(indent, is_last, line), level);
    }
  }

  const std::vector<Entry>& entries_;
  std::vector<const std::size_t*> home_;  ///< for each entry, the mention at which it is explained
  std::size_t shown_;                     ///< later entries are not explained
  std::deque<std::size_t> deferred_;
  std::string text_;
};

std::string text_of(const Explanation::WhyNot& why_not) {
  std::string text = fmt::format("{}  unknown: {}\n", why_not.question.labelled, printable(why_not.reason));
  for (const Explanation::NearMiss& miss : why_not.near_misses) {
    text += fmt::format("  {} would conclude it\n", printable(miss.rule));
    if (miss.statement)
      text += fmt::format("    by       {}{}\n", miss.statement->atom.labelled, places_of(*miss.statement));
    for (const Fact& fact : miss.present)
      text += fmt::format("    has      {}{}\n", fact.atom.labelled, places_of(fact));
    for (const Wording& atom : miss.missing) text += fmt::format("    lacks    {}\n", atom.labelled);
    if (miss.missing.empty() && miss.unknown_rates.empty())
      text += "    but      a premise is false, or they are too weak together\n";
    if (!miss.unknown_rates.empty())
      text += fmt::format("    lacks    the base rate of {}\n", names_of(miss.unknown_rates));
  }
  return text;
}

}  // namespace

void write_explanation_tree(const Explanation& explanation, const Output& output) {
  Tree tree(explanation, output.rows);
  for (const Explanation::Root& root : explanation.roots) tree.add(root);
  std::string text = std::move(tree).finish();
  if (explanation.unranked > 0)
    text += fmt::format("… the facts are not ranked for {}; explain fewer at a time\n",
                        counted(explanation.unranked, "answer"));
  if (explanation.account) text += text_of(*explanation.account);
  for (const Explanation::WhyNot& why_not : explanation.unanswered) {
    text.append(text.empty() ? "" : "\n").append(text_of(why_not));
  }
  output.sink(text);
}

}  // namespace credence
