// Groups the parameters by union-find, climbs each group's objective, and reads counts off its covariance.
#include "strengths/fit.hpp"

#include <fmt/format.h>

#include <boost/pending/disjoint_sets.hpp>
#include <exception>
#include <numeric>

#include "strengths/climbs.hpp"
#include "tuning.hpp"

namespace credence::fitting {
namespace {

/// Parameters that pieces tie together. The pieces' slots are places in `members`.
struct Block {
  std::vector<std::size_t> members;
  std::vector<Piece> pieces;
};

std::vector<Block> blocks_of(std::size_t parameters, std::vector<Piece> pieces) {
  boost::disjoint_sets_with_storage<> sets(parameters);
  std::vector<std::size_t> anchors(pieces.size());
  for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
    std::optional<std::size_t> anchor;
    for (const ground::Strength& strength : pieces[piece].program.strengths) {
      if (const std::optional<Slot> slot = Slot::of(strength)) {
        anchors[piece] = *(anchor = anchor.value_or(slot->parameter));
        sets.union_set(*anchor, std::size_t{slot->parameter});
      }
    }
  }
  std::vector<Block> blocks(parameters);
  std::vector<std::uint32_t> places(parameters);
  for (std::size_t parameter = 0; parameter < parameters; ++parameter) {
    std::vector<std::size_t>& members = blocks[sets.find_set(parameter)].members;
    places[parameter] = static_cast<std::uint32_t>(members.size());
    members.push_back(parameter);
  }
  for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
    for (ground::Strength& strength : pieces[piece].program.strengths) {
      if (const std::optional<Slot> slot = Slot::of(strength))
        strength.key = Slot{places[slot->parameter], slot->outcome}.key();
    }
    blocks[sets.find_set(anchors[piece])].pieces.push_back(std::move(pieces[piece]));
  }
  std::erase_if(blocks, [](const Block& block) { return block.pieces.empty(); });
  return blocks;
}

Outcomes prior_outcomes(const Parameter& parameter) {
  const double count = std::reduce(parameter.prior.begin(), parameter.prior.end());
  Outcomes outcomes;
  for (std::size_t outcome = 0; outcome < parameter.size(); ++outcome)
    outcomes.push_back({{parameter.mass * parameter.prior[outcome] / count, count}});
  return outcomes;
}

void refuse_beyond(std::size_t most, std::size_t size, std::string_view how) {
  if (size <= most) return;
  throw Error(Error::Kind::Limit,
              fmt::format("the observations tie {} strengths together, and at most {} can be fitted {}", size,
                          most, how));
}

/// Each outcome but the rests, in order.
Outcomes fit_block(Objective& objective, std::optional<std::uint64_t> iterations, std::uint64_t seed) {
  if (!objective.is_exact()) refuse_beyond(tuning::most_sampled_strengths, objective.size(), "by sampling");
  const Mode mode = objective.is_exact() ? climb_exactly(objective, iterations)
                                         : climb_by_sampling(objective, iterations, seed);
  Matrix covariance = inverse_of(mode.precision);
  covariance.diagonal() += mode.errors.cwiseAbs2();

  // A strength is unidentified if, even with ample data, most of its variance would be the prior's.
  const Matrix prior = objective.prior_information(mode.place);
  const Matrix ample = inverse_of(mode.ample_information + prior);
  const std::vector<Objective::Spread> whole = objective.spreads(mode.place, ample);
  const std::vector<Objective::Spread> of_prior = objective.spreads(mode.place, ample * prior * ample);

  Outcomes outcomes;
  for (const auto [strength, variance] : objective.spreads(mode.place, covariance)) {
    using enum FitStatus;
    const bool is_identified = of_prior[outcomes.size()].variance < whole[outcomes.size()].variance / 2;
    outcomes.push_back({{strength, strength * (1 - strength) / variance},
                        !mode.has_converged ? Unconverged
                        : is_identified     ? Fitted
                                            : Unidentified,
                        objective.is_exact() ? Method::Exact : Method::Sampled});
  }
  return outcomes;
}

}  // namespace

std::vector<Outcomes> fit_parameters(std::span<const Parameter> parameters, std::vector<Piece> pieces,
                                     const FitSettings& settings, const RunControl& control) {
  std::vector<Outcomes> fitted;
  std::ranges::transform(parameters, std::back_inserter(fitted), prior_outcomes);
  double total_size = 0;
  for (const Piece& piece : pieces) total_size += static_cast<double>(piece.program.events.size());

  constexpr std::size_t blocks_per_task = 32;
  std::vector<Block> blocks = blocks_of(parameters.size(), std::move(pieces));
  std::vector<std::exception_ptr> faults(blocks.size());
  parallel_each(blocks.size(), blocks_per_task, [&](std::size_t place) {
    Block& block = blocks[place];
    std::vector<Parameter> own;
    std::size_t size = 0;
    for (const std::size_t member : block.members) size += own.emplace_back(parameters[member]).size();
    try {
      refuse_beyond(tuning::most_tied_strengths, size, "at once");
      Objective objective(std::move(own), block.pieces, total_size, settings, control);
      const Outcomes outcomes = fit_block(objective, settings.iterations, settings.seed);
      for (auto next = outcomes.begin(); const std::size_t member : block.members) {
        for (Outcome& outcome : fitted[member]) outcome = *next++;
      }
    } catch (const Error&) {
      faults[place] = std::current_exception();
    }
  });
  for (const std::exception_ptr& fault : faults) {
    if (fault) std::rethrow_exception(fault);
  }
  return fitted;
}

}  // namespace credence::fitting
