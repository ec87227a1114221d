// One rule of plain Datalog, evaluated semi-naively: each run joins only the combinations of rows that are
// new.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "grounding/joins/database.hpp"

namespace credence::grounding {

/// The level of the joins that only copy out the answers to questions, once all else is done.
inline constexpr std::uint32_t level_of_answers = ~std::uint32_t{0};

/// Work that goes on whenever one of the tables that it reads has grown.
class Task {
 public:
  /// A table, of which only the rows with these values in these columns may matter.
  struct Input {
    const Table* table;
    Columns columns;
    std::vector<Word> values;
  };

  virtual ~Task() = default;

  [[nodiscard]] virtual std::vector<Input> inputs() const = 0;
  [[nodiscard]] virtual const Table& output() const = 0;
  virtual void run(Database& database) = 0;

  /// A task runs only while none of a lower level has anything to do. So a negation sees its relation
  /// complete.
  std::uint32_t level = 0;
};

struct Step {
  enum class Kind : std::uint8_t {
    Scan,      ///< each row of `table` that matches
    Absent,    ///< the row of `table`, if there is one
    Match,     ///< the two arguments are equal
    Mismatch,  ///< no values for the new variables of the first argument make it the second
    Builtin,
    Refuse,
  };

  Kind kind;
  logic::Terms arguments;
  const Table* table = nullptr;
  /// Takes the row's event. Without it, an Absent step fails where there is a row.
  std::optional<logic::VariableId> event;
  const logic::Builtin* builtin = nullptr;
  std::string refusal;
};

struct JoinRule {
  /// In an order in which they can run. The join may choose another.
  std::vector<Step> steps;
  std::size_t variable_count = 0;
  DerivedTable* head = nullptr;
  logic::Terms arguments;
  std::optional<std::uint32_t> schema;
  logic::Terms premises;
  /// The terms of the derivation's key, and the key of its rule.
  std::optional<std::pair<logic::Terms, std::uint64_t>> instance;
  logic::Terms chances;
  std::vector<logic::RelationId> negated;  ///< the concluded relations whose absence it rests on
  AtomId statement = AtomId::none;         ///< for the position of an error
};

[[nodiscard]] std::unique_ptr<Task> make_join(JoinRule rule);

}  // namespace credence::grounding
