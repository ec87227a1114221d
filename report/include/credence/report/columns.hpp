// Answers as whole columns, for those who take them by the million. Each is filled on all cores.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "credence/report/answers.hpp"

namespace credence {

/// The numbers of `Answer`, with one entry for each answer.
struct NumberColumns {
  std::vector<std::int64_t> query;
  std::vector<double> strength;
  std::vector<double> confidence;
  std::vector<double> count;
  std::vector<double> low;
  std::vector<double> high;
  std::vector<double> asserted_strength;  ///< NaN where nothing is asserted
  std::vector<double> asserted_confidence;

  std::size_t bins = 0;          ///< 0 without sampling
  std::vector<float> histogram;  ///< by answer, then bin
  std::vector<float> instantaneous;

  std::vector<Method> method;
  std::vector<double> error;
};

[[nodiscard]] NumberColumns number_columns(const Answers& answers);

enum class AtomForm : std::uint8_t {
  Atomese,
  Brief,     ///< for people, such as `likes(ann, bob)`
  Name,      ///< as `Binding::name`
  Labelled,  ///< as `Brief`, but `atom_column` gives labels in place of ids
};

/// Of the first `most` answers.
[[nodiscard]] std::vector<std::string> atom_column(const Answers& answers, AtomForm form = AtomForm::Atomese,
                                                   std::size_t most = SIZE_MAX);

/// By variable. A cell is empty where the answer's question lacks that variable.
[[nodiscard]] std::map<std::string, std::vector<std::string>> binding_columns(
    const Answers& answers, AtomForm form = AtomForm::Atomese);

/// What `Options::draws` kept. Draws of the same chain and number are one joint state of all the answers.
struct RawDraws {
  std::size_t chains = 0;
  std::size_t draws = 0;          ///< of each chain
  std::span<const float> values;  ///< by answer, then chain, then draw; they last as long as the answers do
};

/// Throws a usage error if the run kept none.
[[nodiscard]] RawDraws raw_draws(const Answers& answers);

}  // namespace credence
