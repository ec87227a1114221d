// Checks that a BIF file is a whole Bayesian network, and states one ConditionalTable for each variable.
#include <fmt/ranges.h>

#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "bif/bif_syntax.hpp"
#include "credence/atomspace/limits.hpp"
#include "credence/atomspace/suggest.hpp"
#include "credence/io/conditional_table.hpp"
#include "formats/parsers.hpp"
#include "text/numbers.hpp"
#include "text/unicode.hpp"

namespace credence {
namespace bif {
namespace {

/// In print a number takes at most 25 bytes, so these fit in one name.
constexpr std::size_t numbers_per_node = limits::name_bytes / 32;

class NetworkReader {
 public:
  NetworkReader(const Document& document, const Syntax& syntax) : document_(document) {
    for (const Declaration& declaration : syntax.declarations) declare(declaration);
    for (const Distribution& distribution : syntax.distributions) attach(distribution);
    for (const Node& node : nodes_) {
      if (node.distribution == nullptr) refuse(node.name, "{} has no probabilities", quoted(node));
    }
    const Lists parents(nodes_.size(), [&](const auto& add) {
      for (std::size_t child = 0; child < nodes_.size(); ++child) {
        for (const std::uint32_t parent : nodes_[child].parents) add(child, parent);
      }
    });
    static_cast<void>(parents_first(parents, [&](std::uint32_t looped) {
      return Error(Error::Kind::Input,
                   quoted(nodes_[looped]) + " is its own ancestor; a network has no loops",
                   document.locate(offset_of(nodes_[looped].distribution->family[0])));
    }));
  }

  void state(const Distribution& distribution, Batch& batch) {
    const std::string_view name = distribution.family[0];
    const Node& node = nodes_[find(variables_, name, "a declared variable")];
    const std::vector<double> rows = rows_of(node);
    std::vector<Batch::Ref> numbers;
    for (std::size_t first = 0; first < rows.size(); first += numbers_per_node) {
      std::string text;
      for (std::size_t at = first; at < std::min(first + numbers_per_node, rows.size()); ++at) {
        append_number(text, rows[at]);
        text += ' ';
      }
      numbers.push_back(batch.node(Type::Number, text));
    }
    const Batch::Ref table = placed(name, [&] {
      return batch.link(batch.type(conditional_table_type),
                        {batch.node(Type::Predicate, name), list_of(Type::Concept, node.states, batch),
                         list_of(Type::Predicate, std::span(distribution.family).subspan(1), batch),
                         batch.link(Type::List, numbers)});
    });
    line_ += static_cast<std::uint32_t>(std::count(counted_, name.data(), '\n'));
    counted_ = name.data();
    batch.claims().push_back({.atom = table, .value = {1, certain}, .line = line_});
  }

 private:
  using Places = std::unordered_map<std::string_view, std::uint32_t>;

  struct Node {
    std::string_view name;
    std::span<const std::string_view> states;
    Places places;
    const Distribution* distribution = nullptr;
    std::vector<std::uint32_t> parents;
  };

  static std::string quoted(const Node& node) { return quoted_for_message(node.name); }

  [[nodiscard]] std::size_t offset_of(std::string_view word) const {
    return static_cast<std::size_t>(word.data() - document_.text.data());
  }

  template <class... Arguments>
  [[noreturn]] void refuse(std::string_view word, fmt::format_string<Arguments...> message,
                           Arguments&&... arguments) const {
    throw Fault({offset_of(word), fmt::format(message, std::forward<Arguments>(arguments)...)});
  }

  /// Gives the errors of a batch a place.
  template <class Make>
  Batch::Ref placed(std::string_view word, const Make& make) const {
    try {
      return make();
    } catch (const Error& error) {
      throw Fault({offset_of(word), error.message(), error.kind()});
    }
  }

  Batch::Ref list_of(Type type, std::span<const std::string_view> names, Batch& batch) const {
    std::vector<Batch::Ref> members;
    for (const std::string_view name : names) {
      members.push_back(placed(name, [&] { return batch.node(type, name); }));
    }
    return batch.link(Type::List, members);
  }

  std::uint32_t find(const Places& places, std::string_view word, std::string_view what,
                     const Node* owner = nullptr) const {
    if (const auto found = places.find(word); found != places.end()) return found->second;
    std::vector<std::string> known(places.size());
    for (const auto& [name, place] : places) known[place] = name;
    refuse(word, "{} is not {}{}{}", quoted_for_message(word), what, owner != nullptr ? quoted(*owner) : "",
           did_you_mean(word, known));
  }

  void enter(Places& places, std::string_view word) const {
    if (!places.emplace(word, places.size()).second)
      refuse(word, "{} is declared twice", quoted_for_message(word));
  }

  void declare(const Declaration& declaration) {
    enter(variables_, declaration.name);
    Node& node = nodes_.emplace_back(Node{declaration.name, declaration.states});
    for (const std::string_view state : node.states) enter(node.places, state);
    if (parse_number(declaration.stated_count) != static_cast<double>(node.states.size())) {
      refuse(declaration.stated_count, "{} lists {} states, not {}", quoted(node), node.states.size(),
             quoted_for_message(declaration.stated_count));
    }
  }

  void attach(const Distribution& distribution) {
    Node& node = nodes_[find(variables_, distribution.family[0], "a declared variable")];
    if (node.distribution != nullptr)
      refuse(distribution.family[0], "{} has probabilities already", quoted(node));
    node.distribution = &distribution;
    std::unordered_set<std::string_view> seen;
    for (const std::string_view parent : std::span(distribution.family).subspan(1)) {
      if (!seen.insert(parent).second) refuse(parent, "{} is a parent twice", quoted_for_message(parent));
      node.parents.push_back(find(variables_, parent, "a declared variable"));
    }
  }

  /// "the row (yes, no) of 'dysp'".
  [[nodiscard]] std::string name_of_row(const Node& node, std::size_t row) const {
    std::vector<std::string_view> states(node.parents.size());
    for (std::size_t place = states.size(); place-- > 0;) {
      const auto parent_states = nodes_[node.parents[place]].states;
      states[place] = parent_states[row % parent_states.size()];
      row /= parent_states.size();
    }
    if (states.empty()) return "the row of " + quoted(node);
    return fmt::format("the row ({}) of {}", fmt::join(states, ", "), quoted(node));
  }

  [[nodiscard]] std::size_t row_named_by(const Entry& entry, const Node& node) const {
    if (entry.states.size() != node.parents.size()) {
      refuse(entry.opening, "a row of {} must name a state for each of its {} parents", quoted(node),
             node.parents.size());
    }
    std::size_t row = 0;
    for (std::size_t place = 0; place < node.parents.size(); ++place) {
      const Node& parent = nodes_[node.parents[place]];
      row = row * parent.states.size() + find(parent.places, entry.states[place], "a state of ", &parent);
    }
    return row;
  }

  [[noreturn]] void refuse_size(std::string_view word, std::string_view what) const {
    throw Fault({offset_of(word),
                 fmt::format("{} more than the limit of {} probabilities", what, limits::table_entries),
                 Error::Kind::Limit});
  }

  std::vector<double> rows_of(const Node& node) {
    const std::string_view name = node.distribution->family[0];
    const std::size_t width = node.states.size();
    std::size_t count = 1;
    for (const std::uint32_t parent : node.parents) {
      count = std::min(count * nodes_[parent].states.size(), limits::table_entries + 1);
    }
    if (count * width > limits::table_entries) refuse_size(name, "this table has");

    std::vector<double> rows(count * width);
    std::vector<bool> is_given(count);
    // The entries of the row lie `step` apart, from `first` on.
    const auto give = [&](std::size_t row, const Entry& entry, std::size_t first, std::size_t step) {
      if (is_given[row]) refuse(entry.opening, "{} is given twice", name_of_row(node, row));
      is_given[row] = true;
      for (std::size_t state = 0; state < width; ++state) {
        rows[row * width + state] = entry.numbers[first + state * step];
      }
      const std::string fault = fault_in_row(std::span(rows).subspan(row * width, width));
      if (!fault.empty()) refuse(entry.opening, "{} {}", name_of_row(node, row), fault);
    };

    const Entry* fallback = nullptr;
    for (const Entry& entry : node.distribution->entries) {
      const std::size_t needed = entry.kind == Entry::Kind::Whole ? rows.size() : width;
      if (entry.numbers.size() != needed) {
        refuse(entry.opening, "{} needs {} probabilities here, not {}", quoted(node), needed,
               entry.numbers.size());
      }
      if (entry.kind == Entry::Kind::Row) {
        give(row_named_by(entry, node), entry, 0, 1);
      } else if (entry.kind == Entry::Kind::Whole) {
        for (std::size_t row = 0; row < count; ++row) give(row, entry, row, count);
      } else if (std::exchange(fallback, &entry) != nullptr) {
        refuse(entry.opening, "{} has a default already", quoted(node));
      }
    }
    for (std::size_t row = 0; row < count; ++row) {
      if (is_given[row]) continue;
      if (fallback == nullptr) refuse(name, "{} is missing", name_of_row(node, row));
      // A short file could otherwise stand for endless tables.
      if ((defaulted_ += width) > limits::table_entries)
        refuse_size(fallback->opening, "the defaults stand for");
      give(row, *fallback, 0, 1);
    }
    return rows;
  }

  const Document& document_;
  Places variables_;
  std::vector<Node> nodes_;
  std::size_t defaulted_ = 0;
  const char* counted_ = document_.text.data();  ///< up to here, for `line_`
  std::uint32_t line_ = document_.options.first_line;
};

}  // namespace
}  // namespace bif

Parsed parse_bif(const Document& document) try {
  const bif::Syntax syntax = bif::parse_syntax(document);
  if (syntax.stopped) return {.stopped = syntax.stopped};
  bif::NetworkReader reader(document, syntax);
  Parsed parsed;
  Batch& batch = parsed.batches.emplace_back();
  for (const bif::Distribution& distribution : syntax.distributions) {
    if (const auto stopped = document.options.control.should_stop()) return {.stopped = stopped};
    reader.state(distribution, batch);
  }
  return parsed;
} catch (const Fault& fault) {
  throw document.error_of(fault);
}

}  // namespace credence
