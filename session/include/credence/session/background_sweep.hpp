// Keeps a knowledge base's conclusions fresh on a thread of its own.
#pragma once

#include <memory>
#include <optional>

#include "credence/session/knowledge_base.hpp"

namespace credence {

/// Calls `KnowledgeBase::sweep` whenever the evidence has changed, while other threads tell, infer and ask.
/// Any threads may call its members at once. It must end before its knowledge base does.
class BackgroundSweep {
 public:
  /// Throws a usage error if an option is out of range.
  explicit BackgroundSweep(KnowledgeBase& base, const Options& options = {});
  /// Stops the sweep under way.
  ~BackgroundSweep();

  /// The result of the last sweep that ended, if one has. It never waits for the next.
  [[nodiscard]] std::optional<Answers> latest() const;

  /// Waits for a sweep that has seen all that was told before the call. Throws what that sweep threw.
  [[nodiscard]] Answers settled() const;

 private:
  class Worker;
  std::unique_ptr<Worker> worker_;
};

}  // namespace credence
