// Reduced ordered binary decision diagrams with complement edges (Brace, Rudell and Bryant).
//
// Unlike those of CUDD or BuDDy, an operation counts its steps and keeps its own stack, a variable can be put
// anywhere in the order at no cost, and an empty store costs nothing, so each small program can have its own.
#pragma once

#include <cstdint>
#include <vector>

#include "credence/atomspace/run_control.hpp"
#include "credence/atomspace/unfilled_vector.hpp"
#include "credence/exact/circuit.hpp"

namespace credence::exact {

/// A Boolean function: twice the number of its node, plus 1 for the complement.
enum class Diagram : std::uint32_t { never = 0, always = 1, none = ~std::uint32_t{0} };

[[nodiscard]] constexpr Diagram operator!(Diagram diagram) {
  return Diagram{static_cast<std::uint32_t>(diagram) ^ 1U};
}

class Diagrams {
 public:
  Diagrams(Circuit& circuit, std::size_t most_nodes, const RunControl& control);

  /// A new variable that holds with the given chance. It is tested just before the first variable of
  /// `neighbour`, or before all others if that is constant.
  [[nodiscard]] Diagram variable(Wire chance, Diagram neighbour = Diagram::always);
  [[nodiscard]] Diagram both(Diagram left, Diagram right);
  [[nodiscard]] Diagram either(Diagram left, Diagram right) { return !both(!left, !right); }
  /// The conjunction with a variable, or its complement, that is tested before all of `rest`. It takes no
  /// step.
  [[nodiscard]] Diagram above(Diagram variable, Diagram rest);
  /// The conjunction of `factors`, from the last variable up, which is linear where they do not interleave.
  [[nodiscard]] Diagram all(std::vector<Diagram>& factors);

  /// Diagrams of a higher rank test their first variable earlier. Constants have the rank 0.
  [[nodiscard]] std::uint64_t rank(Diagram diagram) const { return node_of(diagram).rank; }
  /// The probability that the function is true.
  [[nodiscard]] Wire wire_of(Diagram root);

  /// The steps that are left. Once they are used up, operations give results that mean nothing.
  [[nodiscard]] std::int64_t credit() const { return credit_; }
  [[nodiscard]] bool is_exhausted() const { return credit_ < 0; }
  void set_credit(std::int64_t steps) { credit_ = is_stopped_ || nodes_.size() >= most_nodes_ ? -1 : steps; }
  /// Takes one step, and gives whether it was allowed.
  bool step();

 private:
  struct Node {
    std::uint64_t rank;  ///< a place in the order in the high half, and the variable in the low half
    Diagram high;
    Diagram low;  ///< never a complement
  };
  struct Memo {
    Diagram left, right, result;
  };
  struct Frame {
    Diagram left, right, high;
    std::uint64_t rank;
  };

  [[nodiscard]] const Node& node_of(Diagram diagram) const { return nodes_[index_of(diagram) / 2]; }
  [[nodiscard]] Diagram branch(Diagram diagram, std::uint64_t rank, bool high) const;
  [[nodiscard]] Diagram recall(Diagram left, Diagram right);
  [[nodiscard]] Memo& memo_of(Diagram left, Diagram right);
  [[nodiscard]] Diagram make(Node node);
  [[nodiscard]] std::uint32_t& slot_of(const Node& node);
  void grow();
  void grow_memos();

  Circuit& circuit_;
  std::size_t most_nodes_;
  const RunControl& control_;
  std::int64_t credit_ = 0;
  std::int64_t steps_ = 0;
  bool is_stopped_ = false;

  std::vector<Wire> variables_;
  UnfilledVector<Node> nodes_;
  UnfilledVector<std::uint32_t> unique_;  ///< open addressing; 0 is empty
  UnfilledVector<Memo> memos_;            ///< a later result replaces an earlier one
  std::vector<Frame> stack_;
  std::vector<Wire> wires_;  ///< by node
  std::vector<bool> has_wire_;
};

}  // namespace credence::exact
