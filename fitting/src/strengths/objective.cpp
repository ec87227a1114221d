// Sums the pieces in a fixed order, so that no result depends on the threads.
#include "strengths/objective.hpp"

#include <algorithm>
#include <cmath>
#include <exception>
#include <numeric>

#include "credence/atomspace/hash.hpp"
#include "tuning.hpp"

namespace credence::fitting {
namespace {

using Eigen::Index;

/// The softmax of 0 and these log-odds.
template <class LogOdds>
void write_shares(const LogOdds& log_odds, std::span<double> shares) {
  double sum = shares[0] = 1;
  for (std::size_t outcome = 1; outcome < shares.size(); ++outcome)
    sum += shares[outcome] =
        std::exp(std::clamp(log_odds(outcome - 1), -tuning::greatest_logit, tuning::greatest_logit));
  for (double& share : shares) share /= sum;
}

double count_of_prior(const Parameter& parameter) {
  return std::reduce(parameter.prior.begin(), parameter.prior.end());
}

Position position_of(const Seen* seen) { return seen != nullptr ? seen->position() : Position{}; }

}  // namespace

Objective::Objective(std::vector<Parameter> parameters, std::span<Piece> pieces, double total_size,
                     const FitSettings& settings, const RunControl& control)
    : parameters_(std::move(parameters)), coins_(parameters_.size()), seed_(settings.seed) {
  for (const Parameter& parameter : parameters_)
    firsts_.push_back(firsts_.back() + std::ssize(parameter.prior) - 1);
  terms_.reserve(pieces.size());
  for (Piece& piece : pieces) add_term(piece);

  constexpr std::size_t pieces_per_task = 64;
  std::vector<std::exception_ptr> faults(pieces.size());
  parallel_each(pieces.size(), pieces_per_task, [&](std::size_t place) {
    ground::Program& program = pieces[place].program;
    const double share = static_cast<double>(program.events.size()) / total_size;
    try {
      terms_[place].likelihood.emplace(std::move(program), settings.approach, mix_hash(seed_, place), share,
                                       control);
    } catch (const Error& error) {
      faults[place] =
          std::make_exception_ptr(Error(error.kind(), error.message(), position_of(pieces[place].witness)));
    }
  });
  for (std::size_t place = 0; place < terms_.size(); ++place) {
    if (faults[place]) std::rethrow_exception(faults[place]);
    work_ += terms_[place].likelihood->work();
    is_exact_ = is_exact_ && terms_[place].likelihood->is_exact();
  }
  // The chains could not follow a rest that vanishes.
  for (Parameter& parameter : parameters_) {
    if (!is_exact_) parameter.prior.back() = std::max(parameter.prior.back(), tuning::open_prior);
  }
}

void Objective::add_term(Piece& piece) {
  const ground::Program& program = piece.program;
  Term& term = terms_.emplace_back(Term{.weight = piece.weight, .witness = piece.witness});
  for (std::size_t place = 0; place < program.strengths.size(); ++place) {
    if (const std::optional<Slot> slot = Slot::of(program.strengths[place])) {
      term.strengths.emplace_back(place, *slot);
      term.parameters.push_back(slot->parameter);
    }
  }
  std::ranges::sort(term.parameters);
  term.parameters.erase(std::unique(term.parameters.begin(), term.parameters.end()), term.parameters.end());
  for (auto& [place, slot] : term.strengths)
    slot.parameter = static_cast<std::uint32_t>(std::ranges::lower_bound(term.parameters, slot.parameter) -
                                                term.parameters.begin());
  for (const std::uint32_t parameter : term.parameters) {
    for (Index at = firsts_[parameter]; at < firsts_[parameter + 1]; ++at) term.coordinates.push_back(at);
  }

  const auto toss = [&](ground::StrengthId strength) {
    const std::optional<Slot> slot = Slot::of(program[strength]);
    if (slot && (slot->outcome == 0 || parameters_[slot->parameter].size() == 1))
      coins_[slot->parameter] += std::max(piece.weight, 0.0);
  };
  for (const ground::Derivation& derivation : program.derivations) toss(derivation.strength);
  for (std::uint32_t event = 0; event < program.events.size(); ++event) {
    const ground::Event& one = program.events[event];
    if (one.kind == ground::Event::Kind::Outcome &&
        program.choices[one.first].table == ground::Choice::no_table)
      toss(program.strength_of(ground::EventId{event}));
  }
}

Objective::Evaluation Objective::evaluate(Term& term, const Matrix& places) const {
  // Each parameter has one share more than it has coordinates.
  std::vector<std::size_t> starts{0};
  for (const std::uint32_t parameter : term.parameters)
    starts.push_back(starts.back() + parameters_[parameter].prior.size());
  const std::size_t width = starts.back();
  const auto first_coordinate = [&](std::size_t local) { return static_cast<Index>(starts[local] - local); };

  Evaluation result{0, Matrix::Zero(places.rows(), places.cols())};
  const auto columns = static_cast<std::size_t>(places.cols());
  for (std::size_t first = 0, lanes = 0; first < columns; first += lanes) {
    lanes = std::min(term.likelihood->lanes(), columns - first);
    std::vector<double> shares(width * lanes);
    junction::StrengthValues values(term.likelihood->program(), lanes);
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      for (std::size_t local = 0; local < term.parameters.size(); ++local) {
        write_shares(
            [&](std::size_t at) { return places(first_coordinate(local) + at, first + lane); },
            std::span(shares).subspan(lane * width + starts[local], starts[local + 1] - starts[local]));
      }
      for (const auto& [place, slot] : term.strengths) {
        values.values[place * lanes + lane] = parameters_[term.parameters[slot.parameter]].mass *
                                              shares[lane * width + starts[slot.parameter] + slot.outcome];
      }
    }
    const junction::Gradient gradient = term.likelihood->gradient(values);
    if (first == 0 && !gradient.log_likelihoods.empty()) result.log_likelihood = gradient.log_likelihoods[0];
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      for (const auto& [place, slot] : term.strengths) {
        // The slope of the logarithm of one share is 1 by its own coordinate, less each share by that one's.
        const double by_logarithm = gradient.slopes[place * lanes + lane] * values.at(place, lane);
        const std::size_t start = starts[slot.parameter];
        for (std::size_t outcome = 1; start + outcome < starts[slot.parameter + 1]; ++outcome) {
          result.slopes(first_coordinate(slot.parameter) + outcome - 1, first + lane) +=
              by_logarithm * ((outcome == slot.outcome ? 1 : 0) - shares[lane * width + start + outcome]);
        }
      }
    }
  }
  return result;
}

template <class PlacesOf, class Show>
void Objective::evaluate_all(double columns, const PlacesOf& places_of, const Show& show) {
  constexpr std::size_t terms_at_once = 256;
  const auto grain = static_cast<std::size_t>(tuning::task_work * static_cast<double>(terms_.size()) /
                                              (work_ * columns + 1)) +
                     1;
  for (std::size_t first = 0; first < terms_.size(); first += terms_at_once) {
    std::vector<Evaluation> results(std::min(terms_at_once, terms_.size() - first));
    parallel_each(results.size(), grain, [&](std::size_t at) {
      results[at] = evaluate(terms_[first + at], places_of(terms_[first + at]));
    });
    for (std::size_t at = 0; at < results.size(); ++at) {
      const Term& term = terms_[first + at];
      if (std::isinf(results[at].log_likelihood)) {
        throw Error(Error::Kind::Input,
                    term.witness != nullptr
                        ? "these observations cannot hold together, whatever the strengths"
                        : "the constraints hold in no world",
                    position_of(term.witness));
      }
      show(term, results[at]);
    }
  }
}

Vector Objective::shares_of(std::size_t parameter, const Vector& place) const {
  Vector shares(parameters_[parameter].prior.size());
  write_shares([&](std::size_t at) { return place(firsts_[parameter] + at); },
               std::span(shares.data(), shares.size()));
  return shares;
}

void Objective::add_prior(Point& point) const {
  for (std::size_t parameter = 0; parameter < parameters_.size(); ++parameter) {
    const std::vector<double>& prior = parameters_[parameter].prior;
    const Vector shares = shares_of(parameter, point.place);
    const double count = count_of_prior(parameters_[parameter]);
    for (std::size_t outcome = 0; outcome < prior.size(); ++outcome) {
      point.height += prior[outcome] * std::log(shares(outcome));
      if (outcome > 0)
        point.slope(firsts_[parameter] + outcome - 1) += prior[outcome] - count * shares(outcome);
    }
  }
}

Vector Objective::start(int attempt) const {
  Vector place(size());
  for (std::size_t parameter = 0; parameter < parameters_.size(); ++parameter) {
    const Parameter& stated = parameters_[parameter];
    const auto log_weight = [&](std::size_t outcome) {
      const bool is_stated =
          stated.start[outcome] > 0 && (attempt == 0 || stated.prior[outcome] < tuning::open_prior);
      if (is_stated) return std::log(stated.start[outcome]);
      const std::uint64_t bits = mix_hash(mix_hash(mix_hash(seed_, attempt), stated.key), outcome);
      return std::log(0.1 + 0.9 * static_cast<double>(bits >> 11U) * 0x1p-53);
    };
    for (std::size_t outcome = 1; outcome < stated.prior.size(); ++outcome)
      place(firsts_[parameter] + outcome - 1) = log_weight(outcome) - log_weight(0);
  }
  return place;
}

Point Objective::at(const Vector& place) {
  Point point{place, 0, Vector::Zero(size())};
  add_prior(point);
  evaluate_all(
      1, [&](const Term& term) -> Matrix { return place(term.coordinates); },
      [&](const Term& term, const Evaluation& found) {
        point.height += term.weight * found.log_likelihood;
        point.slope(term.coordinates) += term.weight * found.slopes.col(0);
      });
  return point;
}

Matrix Objective::slopes_at(const Matrix& places) {
  Matrix slopes(places.rows(), places.cols());
  for (Index column = 0; column < places.cols(); ++column) {
    Point point{places.col(column), 0, Vector::Zero(size())};
    add_prior(point);
    slopes.col(column) = point.slope;
  }
  evaluate_all(
      static_cast<double>(places.cols()),
      [&](const Term& term) -> Matrix { return places(term.coordinates, Eigen::all); },
      [&](const Term& term, const Evaluation& found) {
        slopes(term.coordinates, Eigen::all) += term.weight * found.slopes;
      });
  return slopes;
}

Objective::Information Objective::information_at(const Vector& place) {
  Information sums{Matrix::Zero(size(), size()), Matrix::Zero(size(), size())};
  const auto probes = [&](const Term& term) {
    const Index count = std::ssize(term.coordinates);
    Matrix places = Vector(place(term.coordinates)).replicate(1, count + 1);
    places.diagonal(1).array() += tuning::probing_step;
    return places;
  };
  evaluate_all(static_cast<double>(size()), probes, [&](const Term& term, const Evaluation& found) {
    const Matrix& slopes = found.slopes;
    for (Index column = 0; column < slopes.rows(); ++column) {
      for (Index row = 0; row < slopes.rows(); ++row) {
        const double change =
            slopes(row, column + 1) - slopes(row, 0) + slopes(column, row + 1) - slopes(column, 0);
        sums.observed(term.coordinates[row], term.coordinates[column]) -=
            term.weight * change / (2 * tuning::probing_step);
        sums.outer_products(term.coordinates[row], term.coordinates[column]) +=
            std::abs(term.weight) * slopes(row, 0) * slopes(column, 0);
      }
    }
  });
  return sums;
}

Matrix Objective::dirichlet_information(const Vector& place, bool with_coins) const {
  Matrix information = Matrix::Zero(size(), size());
  for (std::size_t parameter = 0; parameter < parameters_.size(); ++parameter) {
    const Vector shares = shares_of(parameter, place);
    const double count = count_of_prior(parameters_[parameter]) + (with_coins ? coins_[parameter] : 0);
    for (Index row = 1; row < shares.size(); ++row) {
      for (Index column = 1; column < shares.size(); ++column) {
        information(firsts_[parameter] + row - 1, firsts_[parameter] + column - 1) =
            count * shares(row) * ((row == column ? 1 : 0) - shares(column));
      }
    }
  }
  return information;
}

Matrix Objective::prior_information(const Vector& place) const { return dirichlet_information(place, false); }
Matrix Objective::complete_information(const Vector& place) const {
  return dirichlet_information(place, true);
}

Vector Objective::natural_step(const Vector& place, const Vector& slope) const {
  Vector step(size());
  for (std::size_t parameter = 0; parameter < parameters_.size(); ++parameter) {
    const Vector shares = shares_of(parameter, place);
    const Index count = shares.size() - 1;
    const auto own = slope.segment(firsts_[parameter], count);
    step.segment(firsts_[parameter], count) =
        (own.array() / shares.tail(count).array() + own.sum() / shares(0)) /
        (count_of_prior(parameters_[parameter]) + coins_[parameter]);
  }
  return step;
}

std::vector<Index> Objective::vanished_rests(const Vector& place) const {
  std::vector<Index> coordinates;
  for (std::size_t parameter = 0; parameter < parameters_.size(); ++parameter) {
    const Vector shares = shares_of(parameter, place);
    if (parameters_[parameter].prior.back() == tuning::prior_of_rest &&
        shares(shares.size() - 1) < tuning::negligible_rest)
      coordinates.push_back(firsts_[parameter + 1] - 1);
  }
  return coordinates;
}

std::vector<Objective::Spread> Objective::spreads(const Vector& place, const Matrix& covariance) const {
  std::vector<Spread> all;
  for (std::size_t parameter = 0; parameter < parameters_.size(); ++parameter) {
    const Vector shares = shares_of(parameter, place);
    const Index count = shares.size() - 1;
    const auto own = covariance.block(firsts_[parameter], firsts_[parameter], count, count);
    for (Index outcome = 0; outcome < count; ++outcome) {
      const double strength = parameters_[parameter].mass * shares(outcome);
      Vector slope = -strength * shares.tail(count);
      if (outcome > 0) slope(outcome - 1) += strength;
      all.push_back({strength, slope.dot(own.lazyProduct(slope))});
    }
  }
  return all;
}

}  // namespace credence::fitting
