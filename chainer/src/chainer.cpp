#include "credence/chainer/chainer.hpp"

#include "audit.hpp"
#include "calibrate.hpp"
#include "near_misses.hpp"
#include "questions.hpp"
#include "search/forward.hpp"
#include "theory/theory_audit.hpp"

namespace credence {
namespace {

void run_to_the_end(Search& search) {
  do {
    search.saturate();
  } while (search.conclude());
}

}  // namespace

struct Chainer::Compiled {
  Compiled(AtomSpace& space, std::shared_ptr<const Rulebook> rules)
      : program(space, std::move(rules)), calibration(calibrate(program)) {}

  Program program;
  Calibration calibration;
};

Chainer::Chainer(AtomSpace& space, std::shared_ptr<const Rulebook> rules)
    : compiled_(std::make_unique<Compiled>(space, std::move(rules))) {}

Chainer::~Chainer() = default;

const Calibration& Chainer::calibration() const { return compiled_->calibration; }

std::span<const Warning> Chainer::warnings() const { return compiled_->program.warnings(); }

Inference Chainer::forward(const ChainSettings& settings, const RunControl& control) const {
  ForwardSearch search(compiled_->program, settings, compiled_->calibration, control);
  run_to_the_end(search);
  return search.findings().publish();
}

Inference Chainer::backward(std::span<const AtomId> questions, const ChainSettings& settings,
                            const RunControl& control) const {
  // The members of a compound question are wanted in full, and may be questions as well.
  const Program& program = compiled_->program;
  ChainSettings used = settings;
  for (const AtomId question : questions) {
    if (program.any_definition_of(program.space().type(question))) used.limit = ChainSettings{}.limit;
  }
  for (bool in_content_order = false;; in_content_order = true) {
    BackwardSearch search(program, used, compiled_->calibration, control, in_content_order);
    std::vector<Matches> answers = answer(search, questions, control);
    // What a spent budget keeps depends on the order of the search, so that is done again in a fixed order.
    if (search.findings().stop_reason() == StopReason::AtomBudget && !in_content_order &&
        !control.should_stop())
      continue;
    Inference inference = search.findings().publish();
    inference.answers = std::move(answers);
    return inference;
  }
}

std::vector<NearMiss> Chainer::why_not(AtomId question, const ChainSettings& settings,
                                       const RunControl& control) const {
  BackwardSearch search(compiled_->program, settings, compiled_->calibration, control, true);
  return find_near_misses(search, question);
}

Audit Chainer::check(const ChainSettings& settings, const RunControl& control) const {
  const Inference inference = forward(settings, control);
  Audit result =
      audit(compiled_->program.space(), *inference.graph, surprises_by_theories(compiled_->program, control));
  result.stop = control.should_stop().value_or(inference.stop);
  result.graph = inference.graph;
  return result;
}

Audit Chainer::check(const DerivationGraph& graph) const {
  return audit(compiled_->program.space(), graph, {});
}

}  // namespace credence
