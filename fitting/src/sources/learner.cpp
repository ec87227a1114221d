// `learn sources`: fit all relations in step, so that a source's record in one is a prior in the others; then
// rank the sources, and write the atoms of trust.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "credence/io/statement_writer.hpp"
#include "credence/rules/ground/poll.hpp"
#include "rounding.hpp"
#include "sources/dependence.hpp"
#include "sources/sample_size.hpp"
#include "tuning.hpp"

namespace credence {
namespace fitting {
namespace {

class RelationsFit {
 public:
  explicit RelationsFit(const AllBallots& all) : totals_(all.names.size()) {
    for (const Ballots& ballots : all.relations) fits_.emplace_back(ballots);
  }

  [[nodiscard]] const std::vector<DawidSkene>& fits() const { return fits_; }

  /// Returns whether it converged.
  bool run(std::uint64_t rounds, const RunControl& control) {
    for (std::uint64_t round = 1; round <= rounds; ++round) {
      if (const std::optional<StopReason> stop = control.should_stop()) throw ground::Stopped(*stop);
      control.report({.stage = "fitting", .done = round});
      const bool fits_priors = std::has_single_bit(round) && round <= tuning::last_concentration_round;
      sum_records();
      if (fits_priors) fit_carry();
      double moved = 0;
      for (DawidSkene& fit : fits_) fit.maximise(records_elsewhere(fit), fits_priors);
      for (DawidSkene& fit : fits_) moved = std::max(moved, fit.expect());
      if (moved < tuning::settled_probability) return true;
    }
    return false;
  }

 private:
  void sum_records() {
    std::ranges::fill(totals_, Record{});
    for (const DawidSkene& fit : fits_) {
      for (std::size_t voter = 0; const std::uint32_t source : fit.ballots().sources) {
        totals_[source].right += fit.records()[voter].right;
        totals_[source].votes += fit.records()[voter++].votes;
      }
    }
  }

  [[nodiscard]] Record others_of(const DawidSkene& fit, std::size_t voter) const {
    const Record& total = totals_[fit.ballots().sources[voter]];
    return {total.right - fit.records()[voter].right, total.votes - fit.records()[voter].votes};
  }

  /// Finds how well a source's other relations foretell each one, as the most that they can be worth there.
  void fit_carry() {
    CountRows rows{2};
    for (const DawidSkene& fit : fits_) {
      for (std::size_t voter = 0; const auto [right, votes] : fit.records()) {
        const Record others = others_of(fit, voter++);
        if (others.votes <= 0) continue;
        const double mean = (others.right + tuning::first_reliability * tuning::first_count) /
                            (others.votes + tuning::first_count);
        rows.counts.insert(rows.counts.end(), {right, std::max(0.0, votes - right)});
        rows.means.insert(rows.means.end(), {mean, 1 - mean});
      }
    }
    carry_ = rows.best_concentration(tuning::greatest_concentration);
  }

  [[nodiscard]] std::vector<Record> records_elsewhere(const DawidSkene& fit) const {
    std::vector<Record> records;
    for (std::size_t voter = 0; voter < fit.records().size(); ++voter) {
      const auto [right, votes] = others_of(fit, voter);
      records.push_back({right * carry_ / (carry_ + votes), votes * carry_ / (carry_ + votes)});
    }
    return records;
  }

  std::vector<DawidSkene> fits_;
  std::vector<Record> totals_;  ///< by source
  double carry_ = 0;
};

class TrustWriter {
 public:
  TrustWriter(const logic::Values& values, const AllBallots& all, LearnedSources& learned)
      : values_(values), space_(values.space()), all_(all), learned_(learned) {}

  void write(const DawidSkene& fit, std::span<const double> sizes) {
    const Ballots& ballots = fit.ballots();
    const sources::ConfusionModel& model = fit.model();
    const std::size_t size = ballots.values.size();
    const AtomId relation = values_.compound(
        "/",
        std::array{values_.name(space_.name(ballots.signature.head)),
                   space_.add_node(Type::Number, std::to_string(ballots.signature.arity), Tier::Derived)});
    if (ballots.kind == Ballots::Kind::Functional) {
      append(values_.link(space_.add_type("Directive"),
                          std::array{values_.compound("functional", std::array{relation})}),
             {.value = {1, certain}, .cause = ++causes_});
    }
    state(sources::reliability_type, {relation}, fit.newcomer());
    if (const double dependence = dependence_of(fit); dependence > 0)
      state(sources::dependence_type, {relation}, {dependence, fit.count_of_prevalence()});
    for (std::size_t voter = 0; voter < ballots.sources.size(); ++voter) {
      state(sources::reliability_type, {name_of_voter(ballots, voter), relation},
            {model.voters[voter].reliability.strength, sizes[voter] + fit.prior_counts()[voter]});
    }
    for (std::size_t value = 0; value < size; ++value)
      state(sources::prevalence_type, {relation, ballots.values[value]},
            {model.prevalence[value], fit.count_of_prevalence()});
    for (std::uint32_t voter = 0; voter < ballots.sources.size(); ++voter) {
      for (std::size_t cell = 0; const double logarithm : model.voters[voter].log_table) {
        const bool is_silence = ballots.kind == Ballots::Kind::Lists && cell % size == sources::Fails;
        const AtomId said = is_silence ? values_.name(sources::silence_name) : ballots.values[cell % size];
        state(sources::confusion_type,
              {name_of_voter(ballots, voter), relation, ballots.values[cell / size], said},
              {std::exp(logarithm), fit.count_of_row(voter, cell / size)});
        ++cell;
      }
    }
  }

 private:
  [[nodiscard]] AtomId name_of_voter(const Ballots& ballots, std::size_t voter) const {
    return values_.name(all_.names[ballots.sources[voter]]);
  }

  void state(std::string_view type, std::initializer_list<AtomId> parts, TruthValue value) {
    append(values_.link(space_.add_type(type), parts), {rounded(value, space_.k())});
  }

  void append(AtomId atom, const Statement& statement) {
    problog_.append_unmarked(learned_.problog, atom, statement);
    atomese_.append_unmarked(learned_.atomese, atom, statement);
  }

  const logic::Values& values_;
  AtomSpace& space_;
  const AllBallots& all_;
  LearnedSources& learned_;
  StatementWriter problog_{space_, Format::Prolog};
  StatementWriter atomese_{space_, Format::Atomese};
  std::uint32_t causes_ = 0;
};

/// A source's figures in all relations, each by its votes.
struct Standing {
  double votes = 0;
  double right = 0;
  double sample_size = 0;
  double prior_count = 0;

  [[nodiscard]] RatedSource rated(const std::string& name, bool has_converged, double k) const {
    const TruthValue value = rounded({right / votes, sample_size + prior_count / votes}, k);
    const bool is_fixed = sample_size >= tuning::least_count_per_vote * votes;
    return {name,
            value.strength,
            written_confidence(value.count, k),
            value.count,
            credible_interval(value),
            static_cast<std::size_t>(std::ceil(votes - tuning::settled_probability)),
            !is_fixed       ? FitStatus::Unidentified
            : has_converged ? FitStatus::Fitted
                            : FitStatus::Unconverged};
  }
};

void warn_of_sources(LearnedSources& learned) {
  const auto unfixed = std::ranges::count(learned.sources, FitStatus::Unidentified, &RatedSource::status);
  if (unfixed > 0) {
    learned.warnings.push_back(
        {fmt::format("the votes cannot fix the reliability of {}{}: it takes three sources on the same "
                     "items, or gold labels by --given",
                     std::ranges::find(learned.sources, FitStatus::Unidentified, &RatedSource::status)->name,
                     unfixed > 1 ? fmt::format(" and {} more", unfixed - 1) : "")});
  }
  learned.unconverged = std::ranges::count(learned.sources, FitStatus::Unconverged, &RatedSource::status);
  if (learned.unconverged > 0)
    learned.warnings.push_back({"the fit has not converged; allow more --iterations"});
}

}  // namespace
}  // namespace fitting

LearnedSources learn_sources(AtomSpace& base, const FitSettings& settings, const RunControl& control) try {
  using namespace fitting;
  const logic::Values values(base);
  const AllBallots all = gather_ballots(values, settings, control);
  if (all.relations.empty()) {
    throw Error(Error::Kind::Usage,
                "no two sources speak of the same fact of a predicate, so nothing shows how far to trust "
                "them; a source "
                "is a file, or a name in a table's column `source`");
  }
  RelationsFit joint(all);
  const bool has_converged = joint.run(settings.iterations.value_or(tuning::most_iterations), control);

  LearnedSources learned{.warnings = all.warnings};
  TrustWriter writer(values, all, learned);
  std::vector<Standing> standings(all.names.size());
  for (const DawidSkene& fit : joint.fits()) {
    const Ballots& ballots = fit.ballots();
    const std::vector<double> sizes = equivalent_sample_sizes(fit);
    writer.write(fit, sizes);
    learned.relations.push_back(describe(base, ballots.signature));
    learned.items += ballots.size();
    learned.gold += ballots.size() - std::ranges::count(ballots.gold, std::optional<std::uint32_t>());
    for (std::size_t voter = 0; voter < sizes.size(); ++voter) {
      Standing& standing = standings[ballots.sources[voter]];
      const double votes = fit.records()[voter].votes;
      standing.votes += votes;
      standing.right += votes * fit.model().voters[voter].reliability.strength;
      standing.sample_size += sizes[voter];
      standing.prior_count += votes * fit.newcomer().count;
    }
  }
  for (std::size_t source = 0; source < standings.size(); ++source) {
    if (standings[source].votes > 0)
      learned.sources.push_back(standings[source].rated(all.names[source], has_converged, base.k()));
  }
  std::ranges::stable_sort(learned.sources, std::greater{}, &RatedSource::reliability);
  warn_of_sources(learned);
  return learned;
} catch (const ground::Stopped& stopped) {
  return {.stop = stopped.reason};
}

}  // namespace credence
