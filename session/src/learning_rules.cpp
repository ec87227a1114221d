// The verbs of a KnowledgeBase that learn a theory and take it in.
#include <algorithm>
#include <iterator>
#include <list>

#include "base_state.hpp"
#include "credence/atomspace/parallel.hpp"

namespace credence {

LearnedRules KnowledgeBase::learn_rules(const Options& options, const RunControl& control) const {
  credence::validate(Settings{{}, options});
  LearnedRules learned;
  with_threads(static_cast<unsigned>(options.threads.value_or(0)), [&] {
    std::vector<Warning> warnings;
    std::list<AtomSpace> spaces;
    const auto read_apart = [&](const std::vector<std::string>& files,
                                const ReadOptions& how) -> const AtomSpace* {
      if (files.empty()) return nullptr;
      Reader reader(spaces.emplace_back(state_->space->k()));
      for (const std::string& file : files)
        std::ranges::move(reader.load_file(file, how).warnings, std::back_inserter(warnings));
      return &spaces.back();
    };
    std::shared_lock reading(state_->space->evidence_mutex);
    ReadOptions for_facts = state_->read_options;
    reading.unlock();
    for_facts.leaves_rows = false;
    const RuleSearch search{.seed = options.seed,
                            .effort = options.effort,
                            .heads = options.heads,
                            .held_out = read_apart(options.test, for_facts),
                            .excluded = options.exclude,
                            .candidates = read_apart(options.candidates, {}),
                            .scored = read_apart(options.score, {}),
                            .completeness = options.completeness};
    const auto learn = [&] {
      learned = credence::learn_rules(*state_->space, search, with_timeout(control, options));
    };
    std::ranges::move(state_->read_aged(options, learn), std::back_inserter(warnings));
    learned.warnings.insert(learned.warnings.begin(), warnings.begin(), warnings.end());
  });
  return learned;
}

Loaded KnowledgeBase::adopt(const LearnedRules& learned, const std::string& source) {
  return state_->change([&] { return state_->reader.load_text(learned.theory, source); });
}

}  // namespace credence
