// Reads and checks tables of losses, and weighs their actions.
#include "credence/induction/losses.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/predicate.hpp>
#include <charconv>
#include <cmath>
#include <optional>

#include "credence/atomspace/suggest.hpp"
#include "credence/io/plain_files.hpp"

namespace credence {
namespace {

constexpr const char* any_outcome = "*";

[[noreturn]] void refuse_losses(const std::string& message, const Position& position = {}) {
  throw Error(Error::Kind::Input, message, position);
}

/// The columns of action, outcome and loss, if this row names them.
std::optional<std::array<std::size_t, 3>> loss_header(const std::vector<std::string>& cells) {
  std::array<std::size_t, 3> columns{};
  std::size_t next = 0;
  for (const std::string_view name : {"action", "outcome", "loss"}) {
    const auto cell =
        std::ranges::find_if(cells, [&](const std::string& each) { return boost::iequals(each, name); });
    if (cell == cells.end()) return {};
    columns[next++] = static_cast<std::size_t>(cell - cells.begin());
  }
  return columns;
}

double loss_number(std::string text, const PlainTable& table, const Position& position) {
  const std::string written = text;
  if (table.separator == ';') {
    if (text.size() > 4 && text[text.size() - 4] == '.') {
      refuse_losses(
          fmt::format("in a table with semicolons, '{}' may be read two ways; write it without the point",
                      written),
          position);
    }
    std::ranges::replace(text, ',', '.');
  }
  double loss = 0;
  const auto [end, error] =
      std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), text.data() + text.size(), loss);
  if (error != std::errc{} || end != text.data() + text.size()) {
    refuse_losses(fmt::format("a loss must be a number, not '{}'", written), position);
  }
  return loss;
}

}  // namespace

LossTable LossTable::read(const std::string& path) {
  const PlainTable table = read_plain_table(path);
  std::span<const PlainTable::Row> rows = table.rows;
  const auto header = std::ranges::find_if(
      rows, [](const PlainTable::Row& row) { return loss_header(row.cells).has_value(); });
  std::array<std::size_t, 3> columns{0, 1, 2};
  std::size_t width = columns.size();
  if (header != rows.end()) {
    columns = *loss_header(header->cells);
    width = header->cells.size();
    rows = {header + 1, rows.end()};
  }
  if (rows.empty())
    refuse_losses("the loss table is empty; each row needs an action, an outcome and a loss", {path});
  std::vector<Loss> losses;
  for (const auto& [cells, position] : rows) {
    if (cells.size() <= std::ranges::max(columns) || cells.size() > width || cells[columns[0]].empty() ||
        cells[columns[1]].empty()) {
      refuse_losses("a row of a loss table needs just an action, an outcome and a loss", position);
    }
    losses.push_back(
        {cells[columns[0]], cells[columns[1]], loss_number(cells[columns[2]], table, position), position});
  }
  return LossTable(losses);
}

LossTable::LossTable(std::span<const Loss> losses) {
  if (losses.empty()) refuse_losses("the loss table is empty");
  std::map<std::string_view, std::size_t> places;
  for (const auto& [action, outcome, loss, position] : losses) {
    if (!std::isfinite(loss)) refuse_losses("a loss must be finite", position);
    const auto [place, fresh] = places.emplace(action, actions_.size());
    if (fresh) actions_.push_back({action});
    if (actions_[place->second].losses.emplace(outcome, loss).first->second != loss) {
      refuse_losses(fmt::format("'{}' has two different losses for the outcome '{}'", action, outcome),
                    position);
    }
    outcomes_.emplace(outcome, position);
  }
  for (const Action& action : actions_) {
    if (action.losses.contains(any_outcome)) continue;
    for (const auto& [outcome, position] : outcomes_) {
      if (outcome == any_outcome || action.losses.contains(outcome)) continue;
      refuse_losses(fmt::format("the action '{}' has no loss for the outcome '{}'", action.name, outcome),
                    position);
    }
  }
}

std::vector<std::string> LossTable::outcomes() const {
  std::vector<std::string> names;
  for (const auto& [name, position] : outcomes_) names.push_back(name);
  return names;
}

/// The probability of each outcome of the table, and under "*" what they leave.
std::map<std::string, double> LossTable::shares_of(std::span<const Prediction> outcomes) const {
  std::map<std::string, double> shares{{any_outcome, 1}};
  std::vector<std::string> known;
  for (const Prediction& outcome : outcomes) {
    std::string name = outcome.item;
    if (!outcomes_.contains(name)) name = known.emplace_back(name.substr(0, name.find('(', 1)));
    if (name == any_outcome || !outcomes_.contains(name)) continue;
    shares[name] += outcome.probability;
    shares[any_outcome] = std::max(shares[any_outcome] - outcome.probability, 0.0);
  }
  for (const auto& [outcome, position] : outcomes_) {
    if (shares.contains(outcome)) continue;
    const std::string hint = did_you_mean(outcome, known);
    refuse_losses(
        fmt::format("'{}' is not among the outcomes{}", outcome,
                    hint.empty() && !known.empty() ? fmt::format(", which include '{}'", known[0]) : hint),
        position);
  }
  return shares;
}

Decision LossTable::weigh(const std::map<std::string, double>& shares) const {
  double total = 0;
  for (const auto& [outcome, share] : shares) total += share;
  if (total == 0) refuse_losses("no outcome of the loss table can happen", outcomes_.begin()->second);
  Decision decision;
  for (const auto& [name, losses] : actions_) {
    double expected = 0;
    for (const auto& [outcome, share] : shares)
      expected += share / total * losses.at(losses.contains(outcome) ? outcome : any_outcome);
    decision.actions.push_back({name, expected});
  }
  std::ranges::stable_sort(decision.actions, {}, &Decision::Action::expected_loss);
  return decision;
}

void LossTable::decide(Learned& learned) const {
  constexpr double worth_a_warning = 0.01;
  if (learned.predictions.empty())
    refuse_losses("the losses have no prediction to decide on; ask about something");
  const bool covers_all =
      std::ranges::all_of(actions_, [](const Action& action) { return action.losses.contains(any_outcome); });
  if (learned.outcomes == Learned::Outcomes::Rivals) {
    std::map<std::string, double> shares = shares_of(learned.predictions);
    const double left_out = covers_all ? 0 : shares.extract(any_outcome).mapped();
    learned.decisions = {weigh(shares)};
    if (left_out > worth_a_warning) {
      learned.warnings.push_back({fmt::format(
          "the losses leave out outcomes of probability {:.3f}; the outcome * covers them", left_out)});
    }
    return;
  }
  std::vector<Decision> decisions;
  for (const Prediction& prediction : learned.predictions) {
    const double yes = prediction.accepted.value_or(prediction.probability);
    std::map<std::string, double> shares =
        shares_of(std::array{Prediction{"yes", yes}, Prediction{"no", 1 - yes}});
    if (!covers_all) {
      shares.erase(any_outcome);
      if (shares.size() < 2)
        refuse_losses("each action needs a loss for both 'yes' and 'no'", outcomes_.begin()->second);
    }
    decisions.emplace_back(weigh(shares)).item = prediction.item;
  }
  learned.decisions = std::move(decisions);
}

}  // namespace credence
