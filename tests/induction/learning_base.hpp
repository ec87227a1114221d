// A small base for the tests of the learners that read one.
#pragma once

#include <algorithm>
#include <string>

#include "catch.hpp"
#include "credence/atomspace/atom_space.hpp"
#include "credence/induction/learned.hpp"
#include "credence/io/reader.hpp"

namespace credence::testing {

struct LearningBase {
  AtomSpace space;
  Reader reader{space};

  explicit LearningBase(const std::string& example = "") {
    if (!example.empty()) reader.load_file(CREDENCE_SOURCE_DIR "/examples/learning/" + example);
  }
  void tell(const std::string& text) { reader.tell(text, "test"); }
};

/// The best model whose description holds `part`.
inline const Model& model_of(const Learned& learned, const std::string& part) {
  const auto found = std::ranges::find_if(
      learned.models, [&](const Model& model) { return model.description.find(part) != std::string::npos; });
  REQUIRE(found != learned.models.end());
  return *found;
}

}  // namespace credence::testing
