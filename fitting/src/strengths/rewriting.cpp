// Each fitted statement takes the place of the one that it was read from.
#include "strengths/rewriting.hpp"

#include <algorithm>
#include <set>

#include "credence/atomspace/copy_atom.hpp"
#include "credence/io/atomese.hpp"
#include "credence/io/brief.hpp"
#include "credence/io/statement_writer.hpp"
#include "credence/rules/logic/reader.hpp"
#include "rounding.hpp"

namespace credence::fitting {
namespace {

/// Rounds the outcomes, and takes from the greatest what that has added beyond `mass`.
void round_within(Outcomes& outcomes, double mass, double k) {
  double excess = -mass;
  for (Outcome& outcome : outcomes) excess += (outcome.value = rounded(outcome.value, k)).strength;
  double& greatest = std::ranges::max_element(outcomes, {}, [](const Outcome& one) {
                       return one.value.strength;
                     })->value.strength;
  constexpr double scale = 1e12;
  if (excess > 1 / scale) greatest = std::round((greatest - excess) * scale) / scale;
}

class Rewriter {
 public:
  Rewriter(Problem& problem, LearnedStrengths& learned)
      : problem_(problem),
        base_(problem.base()),
        space_(problem.space()),
        values_(problem.values()),
        learned_(learned) {}

  void add(FittedInstance instance) {
    const Problem::Entry& entry = problem_.entries()[instance.entry];
    const Learnable learnable = instance_of(values_, entry.learnable, instance.arguments);
    // A table may hold any number of facts with a confidence, which are not worth a row if nothing was
    // learned of them.
    if (!learnable.is_marked && instance.outcomes[0].status == FitStatus::NoData &&
        !logic::is_rule(space_, learnable.stated))
      return;
    round_within(instance.outcomes, learnable.parameter.mass, space_.k());

    std::vector<AtomId> chances;
    for (const Learnable::Head& head : learnable.heads) {
      if (head.fixed_chance != AtomId::none) continue;
      const auto& [value, status, method] = instance.outcomes[chances.size()];
      const double confidence = written_confidence(value.count, space_.k());
      chances.push_back(
          values_.compound("stv", std::array{values_.atom_of(value.strength), values_.atom_of(confidence)}));
      learned_.strengths.push_back(
          {to_brief(space_,
                    is_fact(learnable, head.atom) ? head.atom : clause_of(values_, learnable, head.atom)),
           base_.position(entry.statement), value.strength, confidence, value.count, credible_interval(value),
           method, status});
    }
    if (!replacements_.contains(entry.original))
      learned_.replaced += to_atomese(base_, entry.original) + '\n';
    replacements_[entry.original].push_back(
        learnable.heads.size() > 1
            ? Line{clause_with(values_, learnable, chances), {.value = {1, certain}, .cause = 1}}
            : Line{sole_atom_of(learnable), {.value = instance.outcomes[0].value}});
  }

  /// A marked clause that has no instance is left out, since no run could use it.
  void write_files() {
    std::set<std::string> carriers;
    for (const Problem::Entry& entry : problem_.entries()) {
      if (entry.learnable.is_marked && replacements_.try_emplace(entry.original).second)
        learned_.replaced += to_atomese(base_, entry.original) + '\n';
      if (!replacements_.contains(entry.original)) continue;
      for (const SourceId source : base_.sources_of(entry.original))
        carriers.insert(base_.source_info(source).carrier);
    }
    for (const SourceId source : base_.sources()) {
      if (carriers.contains(base_.source_info(source).carrier)) write_source(source);
    }
  }

 private:
  struct Line {
    AtomId atom;
    Statement statement;
    std::span<const float> histogram;
  };

  [[nodiscard]] bool is_fact(const Learnable& learnable, AtomId head) const {
    return learnable.is_clause() && space_.children(learnable.body).empty() && !space_.has_variables(head);
  }

  /// A cause that stays one says `:- true`, since with a confidence a plain fact is a statement.
  [[nodiscard]] AtomId sole_atom_of(Learnable learnable) const {
    const AtomId head = learnable.heads[0].atom;
    if (!is_fact(learnable, head)) return clause_of(values_, learnable, head);
    if (!problem_.must_stay_a_clause(head)) return head;
    learnable.body = values_.compound("true", {});
    return clause_of(values_, learnable, head);
  }

  void write_source(SourceId source) {
    std::vector<Line> lines;
    base_.visit_statements(source,
                           [&](AtomId atom, const Statement& statement, std::span<const float> histogram) {
                             if (!is_evidence_clause(base_, atom))
                               lines.push_back({atom, statement, histogram});
                           });
    std::ranges::sort(lines, {}, [&](const Line& line) {
      return std::tuple(line.statement.line, line.statement.cause, base_.hash(line.atom));
    });
    for (const Line& line : lines) {
      const auto found = replacements_.find(line.atom);
      if (found == replacements_.end()) {
        write({copy_atom(base_, line.atom, space_), line.statement, line.histogram});
        continue;
      }
      for (const Line& fitted : std::exchange(found->second, {})) {
        write(fitted);
        atomese_.append_unmarked(learned_.replacements, fitted.atom, fitted.statement);
      }
    }
  }

  void write(Line line) {
    if (line.statement.cause != 0) line.statement.cause = ++causes_;
    problog_.append_unmarked(learned_.problog, line.atom, line.statement, line.histogram);
    atomese_.append_unmarked(learned_.atomese, line.atom, line.statement, line.histogram);
  }

  Problem& problem_;
  const AtomSpace& base_;
  AtomSpace& space_;
  const logic::Values& values_;
  LearnedStrengths& learned_;
  StatementWriter problog_{space_, Format::Prolog};
  StatementWriter atomese_{space_, Format::Atomese};
  std::unordered_map<AtomId, std::vector<Line>> replacements_;  ///< by atom of the base
  std::uint32_t causes_ = 0;
};

}  // namespace

void write_back(Problem& problem, std::vector<FittedInstance> instances, LearnedStrengths& learned) {
  const auto reads_first = [&](AtomId one, AtomId other) { return problem.values().precedes(one, other); };
  const auto place_of = [&](const FittedInstance& instance) {
    const Statement& statement = problem.entries()[instance.entry].statement;
    return std::tuple(std::string_view(problem.base().source_info(statement.source).carrier), statement.line,
                      instance.entry);
  };
  std::ranges::sort(instances, [&](const FittedInstance& one, const FittedInstance& other) {
    return one.entry != other.entry
               ? place_of(one) < place_of(other)
               : std::ranges::lexicographical_compare(one.arguments, other.arguments, reads_first);
  });
  Rewriter rewriter(problem, learned);
  for (FittedInstance& instance : instances) rewriter.add(std::move(instance));
  rewriter.write_files();
}

}  // namespace credence::fitting
