// Items are weighed on all workers, and their counts are summed in order.
#include "sources/dawid_skene.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>

#include "tuning.hpp"

namespace credence::fitting {

using sources::Candidate;

DawidSkene::DawidSkene(const Ballots& ballots)
    : ballots_(ballots),
      size_(ballots.values.size()),
      model_{std::vector(size_, 1 / static_cast<double>(size_)),
             std::vector(ballots.sources.size(),
                         sources::Voter{{tuning::first_reliability, tuning::count_against_gold}})},
      rightness_(ballots.votes.size()),
      records_(ballots.sources.size()),
      prior_counts_(ballots.sources.size()) {
  for (std::size_t item = 0; item < ballots.size(); ++item)
    starts_.push_back(starts_.back() + (model_.is_tabled() ? size_ : ballots[item].size()));
  candidates_.resize(starts_.back());
  const bool has_gold = rate_by_gold();
  set_items([&](std::span<const Vote> votes, std::vector<Candidate>& candidates) {
    model_.weigh(votes, candidates);
    if (has_gold || ballots.kind == Ballots::Kind::Lists) return;
    double all = 0;
    for (Candidate& candidate : candidates) candidate.probability = 0;
    for (const Vote& vote : votes) all += vote.count();
    for (const Vote& vote : votes)
      std::ranges::lower_bound(candidates, vote.value, {}, &Candidate::value)->probability +=
          vote.count() / all;
  });
  for (const Record& record : records_) {
    const bool has_table = model_.is_tabled() &&
                           record.votes >= tuning::least_votes_per_cell * static_cast<double>(size_ * size_);
    tables_.push_back(has_table ? static_cast<std::uint32_t>(table_count_++) : no_table);
  }
}

bool DawidSkene::rate_by_gold() {
  bool has_gold = false;
  for (std::size_t item = 0; item < ballots_.size(); ++item) {
    const std::optional<std::uint32_t> gold = ballots_.gold[item];
    if (!gold) continue;
    has_gold = true;
    for (const Vote& vote : ballots_[item]) {
      TruthValue& figure = model_.voters[vote.source].reliability;
      figure = revise(figure, {vote.value == *gold ? 1.0 : 0.0, vote.count()});
    }
  }
  return has_gold;
}

template <class Weigh>
double DawidSkene::set_items(const Weigh& weigh) {
  constexpr std::size_t items_per_task = 2048;
  double moved = 0;
  std::mutex mutex;
  parallel_ranges(ballots_.size(), items_per_task, [&](std::size_t begin, std::size_t end) {
    double most = 0;
    std::vector<Candidate> found;
    for (std::size_t item = begin; item < end; ++item) {
      weigh(ballots_[item], found);
      for (std::size_t place = 0; place < found.size(); ++place) {
        if (const std::optional<std::uint32_t> gold = ballots_.gold[item])
          found[place].probability = found[place].value == *gold ? 1 : 0;
        most = std::max(
            most, std::abs(found[place].probability -
                           std::exchange(candidates_[starts_[item] + place], found[place]).probability));
      }
      for (std::size_t vote = ballots_.ends[item]; vote < ballots_.ends[item + 1]; ++vote)
        rightness_[vote] =
            std::ranges::lower_bound(found, ballots_.votes[vote].value, {}, &Candidate::value)->probability;
    }
    const std::scoped_lock lock(mutex);
    moved = std::max(moved, most);
  });
  std::ranges::fill(records_, Record{});
  for (std::size_t place = 0; const Vote& vote : ballots_.votes) {
    records_[vote.source].right += vote.count() * rightness_[place++];
    records_[vote.source].votes += vote.count();
  }
  return moved;
}

double DawidSkene::expect() {
  return set_items([&](std::span<const Vote> votes, std::vector<Candidate>& candidates) {
    model_.weigh(votes, candidates);
  });
}

void DawidSkene::maximise(std::span<const Record> elsewhere, bool fits_priors) {
  fit_figures(elsewhere, fits_priors);
  fit_prevalence(fits_priors);
  ballots_.kind == Ballots::Kind::Lists ? fit_lists() : fit_tables(fits_priors);
}

void DawidSkene::fit_figures(std::span<const Record> elsewhere, bool fits_priors) {
  // Each source counts for the mean by how well its own figure is known, so a busy one does not speak for
  // all.
  Record all{tuning::first_reliability * tuning::first_count, tuning::first_count};
  const double usual = std::max(newcomer_.count, tuning::first_count);
  for (const auto [right, votes] : records_) {
    all.right += right * usual / (usual + votes);
    all.votes += votes * usual / (usual + votes);
  }
  newcomer_.strength = all.right / all.votes;
  if (fits_priors) {
    CountRows rows{2};
    for (const auto [right, votes] : records_) {
      rows.counts.insert(rows.counts.end(), {right, std::max(0.0, votes - right)});
      rows.means.insert(rows.means.end(), {newcomer_.strength, 1 - newcomer_.strength});
    }
    newcomer_.count =
        rows.best_concentration(tuning::concentration_per_source * static_cast<double>(records_.size()));
  }
  for (std::size_t voter = 0; voter < records_.size(); ++voter) {
    prior_counts_[voter] = newcomer_.count + elsewhere[voter].votes;
    const double count = prior_counts_[voter] + records_[voter].votes;
    const double right =
        newcomer_.strength * newcomer_.count + elsewhere[voter].right + records_[voter].right;
    model_.voters[voter].reliability = {right / count, count};
  }
}

void DawidSkene::fit_prevalence(bool fits_priors) {
  truths_ = {size_, std::vector(size_, 0.0), std::vector(size_, 1 / static_cast<double>(size_))};
  for (std::size_t item = 0; item < ballots_.size(); ++item) {
    const double freshness = sources::freshness_of(ballots_[item]);
    for (const auto [value, probability] : candidates_of(item))
      truths_.counts[value] += freshness * probability;
  }
  if (fits_priors) prevalence_count_ = truths_.best_concentration(tuning::greatest_concentration);
  model_.prevalence = truths_.shrunk(prevalence_count_);
}

void DawidSkene::fit_tables(bool fits_priors) {
  if (table_count_ == 0) return;
  const std::size_t cells = size_ * size_;
  confusions_ = {size_, std::vector(table_count_ * cells, 0.0), std::vector(table_count_ * cells, 0.0)};
  CountRows common{size_, std::vector(cells, 0.0)};
  for (std::size_t item = 0; item < ballots_.size(); ++item) {
    for (const Vote& vote : ballots_[item]) {
      if (tables_[vote.source] == no_table) continue;
      for (const auto [truth, probability] : candidates_of(item))
        confusions_.counts[tables_[vote.source] * cells + truth * size_ + vote.value] +=
            vote.count() * probability;
    }
  }
  Record all{tuning::first_reliability * tuning::first_count, tuning::first_count};
  for (std::size_t cell = 0; cell < confusions_.counts.size(); ++cell) {
    common.counts[cell % cells] += confusions_.counts[cell];
    all.votes += confusions_.counts[cell];
    if (cell % cells % (size_ + 1) == 0) all.right += confusions_.counts[cell];
  }
  const double usual = all.right / all.votes;
  for (std::size_t cell = 0; cell < cells; ++cell)
    common.means.push_back(cell % (size_ + 1) == 0 ? usual : (1 - usual) / static_cast<double>(size_ - 1));
  if (fits_priors) common_count_ = common.best_concentration(tuning::greatest_concentration);
  const std::vector<double> shared = common.shrunk(common_count_);

  // A source is expected to have the common table, with the odds of being right that its own figure gives.
  for (std::size_t voter = 0; voter < tables_.size(); ++voter) {
    const double figure = model_.voters[voter].reliability.strength;
    const double odds = figure * (1 - usual) / ((1 - figure) * usual);
    for (std::size_t cell = 0; cell < cells && tables_[voter] != no_table; ++cell) {
      const std::size_t diagonal = cell / size_ * (size_ + 1);
      confusions_.means[tables_[voter] * cells + cell] =
          shared[cell] * (cell == diagonal ? odds : 1) / (1 + shared[diagonal] * (odds - 1));
    }
  }
  if (fits_priors) table_prior_count_ = confusions_.best_concentration(tuning::greatest_concentration);
  const std::vector<double> shrunk = confusions_.shrunk(table_prior_count_);
  for (std::size_t voter = 0; voter < tables_.size(); ++voter) {
    std::vector<double>& table = model_.voters[voter].log_table;
    table.resize(tables_[voter] != no_table ? cells : 0);
    for (std::size_t cell = 0; cell < table.size(); ++cell)
      table[cell] = std::log(shrunk[tables_[voter] * cells + cell]);
  }
}

/// A fact that nobody lists is not in the data. So the numbers of true facts and of false ones are found as
/// in capture and recapture, from how often the lists overlap.
void DawidSkene::fit_lists() {
  std::array<double, 2> populations{};
  for (const std::size_t truth : {sources::Holds, sources::Fails}) {
    const auto caught_by = [&](const Record& record) {
      return truth == sources::Holds ? record.right : record.votes - record.right;
    };
    const double seen = truths_.counts[truth] + 1;
    // Bisection for the population of which these lists would show just so many.
    double low = seen;
    double high = seen * tuning::most_unseen;
    while (high > low * (1 + tuning::settled_probability / 100)) {
      const double middle = std::sqrt(low * high);
      double missed = 1;
      for (const Record& record : records_) missed *= 1 - caught_by(record) / middle;
      (middle * (1 - missed) < truths_.counts[truth] ? low : high) = middle;
    }
    populations[truth] = low;
    for (std::size_t voter = 0; voter < records_.size(); ++voter) {
      const double votes = records_[voter].votes;
      const double listed = std::min(
          caught_by({votes * model_.voters[voter].reliability.strength, votes}) / low, 1 - 1 / (2 * low));
      std::vector<double>& table = model_.voters[voter].log_table;
      table.resize(4);
      table[2 * truth + sources::Holds] = std::log(listed);
      table[2 * truth + sources::Fails] = std::log1p(-listed);
    }
  }
  for (std::size_t truth = 0; truth < 2; ++truth)
    model_.prevalence[truth] = populations[truth] / (populations[0] + populations[1]);
  model_.count_silence();
}

double DawidSkene::count_of_row(std::uint32_t voter, std::size_t truth) const {
  if (ballots_.kind == Ballots::Kind::Lists) return truths_.counts[truth] + tuning::first_count;
  // A prior that is all but certain still rests on the source's one figure.
  return confusions_.total(tables_[voter] * size_ + truth) +
         std::min(table_prior_count_, model_.voters[voter].reliability.count);
}

double DawidSkene::count_of_prevalence() const { return truths_.total(0) + tuning::first_count; }

}  // namespace credence::fitting
