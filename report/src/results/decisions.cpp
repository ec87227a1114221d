// Puts answers before a table of losses, as the predictions that a learner would give.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "credence/induction/losses.hpp"
#include "credence/io/brief.hpp"
#include "credence/io/printable.hpp"
#include "credence/report/answer_table.hpp"
#include "tuning.hpp"

namespace credence {
namespace {

class Decider {
 public:
  Decider(const AnswerTable& table, const LossTable& losses) : table_(table), losses_(losses) {
    for (std::string& outcome : losses.outcomes()) named_.insert(std::move(outcome));
  }

  Learned decide() {
    if (is_yes_or_no()) {
      for (const AnswerGroup& group : table_.groups) {
        table_.for_each_row(group, [&](const AnswerRow& row) {
          all_.predictions.push_back({to_brief(*table_.space, row.atom), row.value.strength});
        });
      }
      losses_.decide(all_);
      return std::move(all_);
    }
    all_.outcomes = Learned::Outcomes::Rivals;
    Rivals ground;
    for (const AnswerGroup& group : table_.groups) {
      Rivals own;
      table_.for_each_row(
          group, [&](const AnswerRow& row) { add(group.variables.empty() ? ground : own, group, row); });
      if (!own.predictions.empty()) weigh(std::move(own), to_brief(*table_.space, group.question));
    }
    if (!ground.predictions.empty() || all_.decisions.empty()) weigh(std::move(ground), "");
    return std::move(all_);
  }

 private:
  struct Rivals {
    std::vector<Prediction> predictions;
    std::set<AtomId> atoms;
    double least_total = 0;  ///< of those that the table names, less what sampling may have added
  };

  /// The value of a question's one variable, if the table names it.
  [[nodiscard]] std::optional<std::string> named_value(const AnswerGroup& group, const AnswerRow& row) const {
    if (group.variables.size() != 1) return std::nullopt;
    std::string name = name_or_atomese(*table_.space, group.values_of(row)[0]);
    return named_.contains(name) ? std::optional(std::move(name)) : std::nullopt;
  }

  /// The states of a Bayesian network's variable are often "yes" and "no" too, and those are rivals.
  [[nodiscard]] bool is_yes_or_no() const {
    const auto has_named_value = [&](const AnswerGroup& group) {
      bool has_one = false;
      table_.for_each_row(group, [&](const AnswerRow& row) { has_one = has_one || named_value(group, row); });
      return has_one;
    };
    return (named_.contains("yes") || named_.contains("no")) &&
           std::ranges::none_of(table_.groups, has_named_value);
  }

  void add(Rivals& rivals, const AnswerGroup& group, const AnswerRow& row) const {
    if (!rivals.atoms.insert(row.atom).second) return;
    std::string item = named_value(group, row).value_or(to_brief(*table_.space, row.atom));
    if (named_.contains(item) || named_.contains(item.substr(0, item.find('(', 1))))
      rivals.least_total += row.value.strength - standard_errors_allowed * row.error;
    rivals.predictions.push_back({std::move(item), row.value.strength});
  }

  void weigh(Rivals rivals, std::string item) {
    if (rivals.least_total > 1 + rounding_of_outcomes) {
      throw Error(Error::Kind::Input,
                  fmt::format("the outcomes of the losses must exclude each other, but these answers sum to "
                              "{:.3g}; to decide on each by itself, give losses for 'yes' and 'no'",
                              rivals.least_total));
    }
    Learned one{.predictions = std::move(rivals.predictions), .outcomes = Learned::Outcomes::Rivals};
    losses_.decide(one);
    all_.decisions.emplace_back(std::move(one.decisions.front())).item = std::move(item);
    all_.warnings.insert(all_.warnings.end(), one.warnings.begin(), one.warnings.end());
  }

  const AnswerTable& table_;
  const LossTable& losses_;
  std::set<std::string> named_;
  Learned all_;
};

}  // namespace

Answers Answers::decided(const LossTable& losses) const {
  if (empty() && !summary().finished()) return *this;
  if (const std::vector<Unanswered> unknown = unanswered(); empty() && !unknown.empty()) {
    throw Error(Error::Kind::Input, fmt::format("there is nothing to decide on, since {} is unknown: {}",
                                                unknown[0].text, printable(unknown[0].reason)));
  }
  Learned learned = Decider(*table_, losses).decide();
  Decisions decisions{std::move(learned.decisions), learned.outcomes, table_->summary};
  std::ranges::move(learned.warnings, std::back_inserter(decisions.summary.warnings));
  Answers answers(table_);
  answers.decisions_ = std::make_shared<const Decisions>(std::move(decisions));
  return answers;
}

}  // namespace credence
