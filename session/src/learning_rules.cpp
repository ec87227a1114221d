// The verbs of a KnowledgeBase that learn a theory and take it in.
#include <algorithm>
#include <iterator>

#include "base_state.hpp"
#include "credence/atomspace/parallel.hpp"

namespace credence {

LearnedRules KnowledgeBase::learn_rules(const Options& options, const RunControl& control) const {
  credence::validate(Settings{{}, options});
  LearnedRules learned;
  with_threads(static_cast<unsigned>(options.threads.value_or(0)), [&] {
    const auto reading = state_->hold_atoms();
    AtomSpace held_out(state_->space->k());
    Reader reader(held_out);
    std::vector<Warning> warnings;
    for (const std::string& file : options.test)
      std::ranges::move(reader.load_file(file, state_->read_options).warnings, std::back_inserter(warnings));
    const RuleSearch search{options.seed, options.effort, options.heads,
                            options.test.empty() ? nullptr : &held_out};
    learned = credence::learn_rules(*state_->space, search, with_timeout(control, options));
    learned.warnings.insert(learned.warnings.begin(), warnings.begin(), warnings.end());
  });
  return learned;
}

Loaded KnowledgeBase::adopt(const LearnedRules& learned, const std::string& source) {
  return state_->change([&] { return state_->reader.load_text(learned.theory, source); });
}

}  // namespace credence
