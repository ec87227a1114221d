// A small knowledge base for the chainers' tests, which speak in Atomese text.
#pragma once

#include <fmt/format.h>

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "credence/chainer/chainer.hpp"
#include "credence/io/atomese.hpp"
#include "credence/io/reader.hpp"
#include "credence/sampler/worlds.hpp"

namespace credence::testing {

using Beliefs = std::map<std::string, TruthValue>;

/// A concept, or a variable if the name starts with `$`.
inline std::string term(std::string_view name) {
  if (name.starts_with('(')) return std::string(name);
  return fmt::format("({} \"{}\")", name.starts_with('$') ? "Variable" : "Concept", name);
}

inline std::string link(std::string_view type, std::string_view first, std::string_view second) {
  return fmt::format("({} {} {})", type, term(first), term(second));
}

inline std::string isa(std::string_view first, std::string_view second) {
  return link("Inheritance", first, second);
}

inline std::string holds(std::string_view predicate, const std::vector<std::string>& arguments) {
  std::string list;
  for (const std::string& argument : arguments) list += " " + term(argument);
  return fmt::format("(Evaluation (Predicate \"{}\") (List{}))", predicate, list);
}

inline std::string told(std::string_view atom, double strength = 1, double confidence = 1) {
  const std::string text = term(atom);
  return fmt::format("{} (stv {} {}))\n", text.substr(0, text.size() - 1), strength, confidence);
}

inline std::string rule(std::string_view condition, std::string_view consequence, double strength = 1,
                        double confidence = 1) {
  return told(link("Implication", condition, consequence), strength, confidence);
}

class Base {
 public:
  explicit Base(std::string_view text, const std::vector<std::string>& chosen = {}) {
    reader_.load_text(text, "test");
    rules->choose(chosen);
    settings.marginals_of = [this](const ground::Program& program) -> Marginals {
      return [priors = std::make_shared<worlds::Priors>(program, control)](ground::Literal literal) {
        return priors->of(literal).value;
      };
    };
  }

  AtomId atom(std::string_view text) { return reader_.parse_questions(text, "question").at(0); }
  [[nodiscard]] std::string text(AtomId atom) const { return to_atomese(space, atom); }

  const Chainer& chainer() {
    if (!chainer_) chainer_ = std::make_unique<Chainer>(space, rules);
    return *chainer_;
  }

  /// Every closed atom that is known after chaining forward.
  Beliefs infer() {
    last = chainer().forward(settings, control);
    Beliefs beliefs;
    for (std::size_t id = 1; id < last.graph->node_limit(); ++id) {
      const Node& node = (*last.graph)[static_cast<NodeId>(id)];
      if (node.value.known() && !space.has_variables(node.atom)) beliefs[text(node.atom)] = node.value;
    }
    const Marginals marginals = settings.marginals_of(last.worlds->program);
    for (const GroundAtom& atom : last.worlds->atoms) add(beliefs, atom, marginals);
    return beliefs;
  }

  Beliefs ask(std::string_view question) {
    last = chainer().backward(std::vector{atom(question)}, settings, control);
    Beliefs beliefs;
    const Marginals marginals = settings.marginals_of(last.worlds->program);
    for (const Match& match : last.answers.at(0).matches) {
      if (match.node == NodeId::none) add(beliefs, last.worlds->atoms[match.world], marginals);
      if (match.node != NodeId::none) beliefs[text(match.atom)] = (*last.graph)[match.node].value;
    }
    return beliefs;
  }

  /// Of a closed question; unknown if nothing supports it.
  TruthValue value(std::string_view question) {
    const Beliefs beliefs = ask(question);
    return beliefs.empty() ? TruthValue{} : beliefs.begin()->second;
  }

  Audit audit() { return chainer().check_all(chainer().forward(settings, control), control); }

  AtomSpace space;
  std::shared_ptr<Rulebook> rules = std::make_shared<Rulebook>();
  ChainSettings settings;
  RunControl control;
  Inference last;

 private:
  void add(Beliefs& beliefs, const GroundAtom& atom, const Marginals& marginals) const {
    TruthValue value = atom.is_asserted ? space.evidence(atom.atom) : marginals(atom.literal);
    if (atom.count > 0 && !atom.is_asserted) value.count = atom.count;
    if (value.strength > 0 || atom.may_be_impossible) beliefs[text(atom.atom)] = value;
  }

  Reader reader_{space};
  std::unique_ptr<Chainer> chainer_;
};

}  // namespace credence::testing
