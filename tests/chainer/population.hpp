// Made-up populations whose every conditional probability is known, and noisy surveys of them.
#pragma once

#include <bitset>
#include <random>
#include <string>
#include <vector>

#include "base.hpp"

namespace credence::testing {

class Population {
 public:
  struct Pair {
    std::size_t from;
    std::size_t to;

    [[nodiscard]] std::string text() const { return isa(name(from), name(to)); }
  };

  /// Each class leans on one of `traits` hidden traits; with none, the classes are independent.
  Population(std::size_t classes, std::size_t traits, unsigned seed) : random_(seed) {
    std::vector<Members> causes(traits);
    for (Members& trait : causes) trait = draw({}, 0, 0.4);
    for (std::size_t index = 0; index < classes; ++index) {
      classes_.push_back(traits == 0 ? draw({}, 0, between(0.1, 0.7))
                                     : draw(causes[index % traits], between(0.6, 0.95), between(0.02, 0.2)));
    }
  }

  static std::string name(std::size_t index) { return fmt::format("c{}", index); }
  [[nodiscard]] double rate(std::size_t index) const {
    return static_cast<double>(classes_[index].count()) / size;
  }
  [[nodiscard]] double truth(Pair pair) const {
    return static_cast<double>((classes_[pair.from] & classes_[pair.to]).count()) / size / rate(pair.from);
  }

  /// The base rates, and a survey of one direction for a share of the pairs. A share of the surveys is wrong.
  std::string survey(double share, double wrong_share = 0) {
    std::string text;
    for (std::size_t first = 0; first < classes_.size(); ++first) {
      text += told(name(first), rate(first), 0.9995);
      for (std::size_t second = 0; second < first; ++second) {
        const Pair pair = between(0, 1) < 0.5 ? Pair{first, second} : Pair{second, first};
        const bool is_surveyed = between(0, 1) < share;
        (is_surveyed ? surveyed : hidden).push_back(pair);
        if (!is_surveyed) continue;
        const bool is_wrong = between(0, 1) < wrong_share;
        if (is_wrong) wrong.push_back(pair);
        const double chance = is_wrong ? std::fmod(truth(pair) + between(0.3, 0.7), 1) : truth(pair);
        const int asked = 5 << (random_() % 3);
        int hits = 0;
        for (int person = 0; person < asked; ++person) hits += between(0, 1) < chance ? 1 : 0;
        text += told(pair.text(), static_cast<double>(hits) / asked, confidence_of(asked, 1));
      }
    }
    return text;
  }

  std::vector<Pair> surveyed;
  std::vector<Pair> hidden;
  std::vector<Pair> wrong;

 private:
  static constexpr std::size_t size = 2000;
  using Members = std::bitset<size>;

  double between(double low, double high) {
    return low + (high - low) * static_cast<double>(random_()) / 0x1p32;
  }

  Members draw(const Members& trait, double inside, double outside) {
    Members members;
    for (std::size_t one = 0; one < size; ++one)
      members[one] = between(0, 1) < (trait[one] ? inside : outside);
    return members;
  }

  std::mt19937 random_;
  std::vector<Members> classes_;
};

}  // namespace credence::testing
