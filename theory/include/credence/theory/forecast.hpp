// What a theory says of one fact, and on what grounds.
#pragma once

#include <vector>

#include "credence/theory/walker.hpp"

namespace credence::theory {

/// One clause's part in a forecast.
struct Ground {
  const Clause* clause;
  float log_odds;  ///< that the forecast would lose without it
  float slope;     ///< of the forecast's degree in the product of `facts`
  std::vector<Edge> facts;
  float stake = 0;  ///< the part of `log_odds` that rests on `facts`, and not on the clause's other ways

  [[nodiscard]] float influence() const { return std::abs(log_odds) + 4 * slope; }
};

struct Forecast {
  Entity target;
  float log_odds;               ///< that the fact holds
  float degree = 1;             ///< its strength if it does
  std::vector<Ground> grounds;  ///< the most influential first
  bool is_grounded = true;      ///< whether any clause applies

  [[nodiscard]] double strength() const { return logistic(log_odds) * degree; }
};

/// Keeps the `most` strongest, in falling order. Ties go to the lower entity.
void keep_strongest(std::vector<Forecast>& forecasts, std::size_t most);

/// Keeps the `most` influential grounds, in falling order.
void keep_main_grounds(std::vector<Ground>& grounds, std::size_t most);

/// Gives the ground its facts, and says how the forecast depends on them.
void trace(Walker& walker, Ground& ground, Entity target);

}  // namespace credence::theory
