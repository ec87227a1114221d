// Earley's algorithm finds every derivation as a shared forest. Sums over the forest are kept in bits, so
// that no string is too long for them.
#include <algorithm>
#include <cmath>

#include "credence/induction/code_length.hpp"
#include "grammar/parser.hpp"

namespace credence::grammar {
namespace {

class ChartParser final : public Parser {
 public:
  explicit ChartParser(const Grammar& grammar) : heads_(grammar.nonterminal_limit()), openings_(heads_) {
    const std::vector<double> probabilities = grammar.probabilities();
    slots_.resize(heads_);
    for (const Production& production : grammar.productions) {
      const auto finished = static_cast<Index>(number_of(production.head));
      openings_[finished].push_back(
          {production.body.empty() ? finished : size_of(slots_), size_of(production_bits_)});
      production_bits_.push_back(-std::log2(probabilities[production_bits_.size()]));
      for (const Symbol symbol : production.body) slots_.push_back({symbol, size_of(slots_) + 1});
      if (!production.body.empty()) slots_.back().after = finished;
    }
    work = 50 * static_cast<double>(slots_.size());
  }

  double parse(std::u32string_view string, Uses& uses) override {
    const Index root = recognise(string);
    work += 40 * static_cast<double>(ways_.size() + string.size());
    if (root == none || !sum_inside(root)) return impossible_bits;
    share_out(uses);
    return items_[root].bits;
  }

 private:
  using Index = std::uint32_t;
  static constexpr Index none = ~Index{0};
  static constexpr std::size_t most_ways = std::size_t{1} << 23U;

  /// A place in a production's body. The first slots stand for the nonterminals, each wholly read.
  struct Slot {
    Symbol wanted = 0;
    Index after = 0;
  };

  struct Opening {
    Index slot;
    Index production;
  };

  /// One way to reach an item: by opening a production, or from an earlier item and what it wanted.
  struct Way {
    Index production = none;
    Index earlier = none;
    Index child = none;
    Index other = none;  ///< the next way to the same item
  };

  enum class Mark : std::uint8_t { New, Open, Summed };

  /// A slot, reached from `origin` to some place in the string.
  struct Item {
    Index slot;
    Index origin;
    Index first_way = none;
    Index also_waiting = none;
    Mark mark = Mark::New;
    double bits = impossible_bits;
    double flow = 0;  ///< the probability that the derivation passes through it
  };

  template <class Each>
  static Index size_of(const std::vector<Each>& all) {
    return static_cast<Index>(all.size());
  }

  // The forest

  /// The item that ends at the present place. The table is never cleared, so its entries are checked.
  [[nodiscard]] Index find(Index slot, Index origin) const {
    const Index item = table_[origin * slots_.size() + slot];
    const bool valid = item >= first_here_ && item < items_.size() && items_[item].slot == slot &&
                       items_[item].origin == origin;
    return valid ? item : none;
  }

  void reach(Index slot, Index origin, Way way) {
    if (slot >= heads_ && is_terminal(slots_[slot].wanted) && slots_[slot].wanted != coming_) return;
    Index item = find(slot, origin);
    if (item == none) {
      item = table_[origin * slots_.size() + slot] = size_of(items_);
      items_.push_back({slot, origin});
    }
    way.other = std::exchange(items_[item].first_way, size_of(ways_));
    ways_.push_back(way);
  }

  void advance(Index item, Index child) {
    reach(slots_[items_[item].slot].after, items_[item].origin, {.earlier = item, .child = child});
  }

  void predict(std::size_t head, Index place) {
    for (const Opening& opening : openings_[head])
      reach(opening.slot, place, {.production = opening.production});
  }

  void process(Index item, Index place) {
    const Index slot = items_[item].slot;
    if (slot < heads_) {
      for (Index consumer = waiting_[items_[item].origin * heads_ + slot]; consumer != none;
           consumer = items_[consumer].also_waiting) {
        advance(consumer, item);
      }
    } else if (is_terminal(slots_[slot].wanted)) {
      scanning_.push_back(item);
    } else {
      const auto head = static_cast<Index>(number_of(slots_[slot].wanted));
      items_[item].also_waiting = std::exchange(waiting_[place * heads_ + head], item);
      if (items_[item].also_waiting == none && (place > 0 || head > 0)) predict(head, place);
      // The nonterminal may have been read already, as the empty string.
      if (const Index empty = find(head, place); empty < item) advance(item, empty);
    }
  }

  Index recognise(std::u32string_view string) {
    items_.clear();
    ways_.clear();
    scanning_.clear();
    gave_up = false;
    table_.resize(std::max(table_.size(), (string.size() + 1) * slots_.size()));
    waiting_.assign((string.size() + 1) * heads_, none);
    for (Index place = 0; place <= string.size(); ++place) {
      first_here_ = size_of(items_);
      coming_ = place < string.size() ? string[place] : start;
      if (place == 0) predict(0, 0);
      for (const Index item : scanning_) advance(item, none);
      scanning_.clear();
      for (Index item = first_here_; item < items_.size() && !gave_up; ++item) {
        process(item, place);
        gave_up = ways_.size() > most_ways;
      }
      if (gave_up || first_here_ == items_.size()) return none;
    }
    return find(0, 0);
  }

  // Sums

  [[nodiscard]] double bits_of(const Way& way) const {
    if (way.production != none) return production_bits_[way.production];
    return items_[way.earlier].bits + (way.child == none ? 0 : items_[way.child].bits);
  }

  /// Depth first, so that `order_` lists each item after its parts. Fails where an item is part of itself.
  bool sum_inside(Index root) {
    order_.clear();
    stack_.assign(1, root);
    while (!stack_.empty()) {
      Item& item = items_[stack_.back()];
      const Mark mark = std::exchange(item.mark, item.mark == Mark::New ? Mark::Open : Mark::Summed);
      for (Index way = item.first_way; way != none && mark != Mark::Summed; way = ways_[way].other) {
        work += 15;
        if (mark == Mark::Open) item.bits = either_bits(item.bits, bits_of(ways_[way]));
        if (mark == Mark::New && !(visit(ways_[way].earlier) && visit(ways_[way].child))) return false;
      }
      if (mark == Mark::Open) order_.push_back(stack_.back());
      if (mark != Mark::New) stack_.pop_back();
    }
    return true;
  }

  bool visit(Index part) {
    if (part == none) return true;
    if (items_[part].mark == Mark::New) stack_.push_back(part);
    gave_up = items_[part].mark == Mark::Open;
    return !gave_up;
  }

  void share_out(Uses& uses) {
    items_[order_.back()].flow = 1;
    for (auto index = order_.rbegin(); index != order_.rend(); ++index) {
      const Item& item = items_[*index];
      const bool one_way = ways_[item.first_way].other == none;
      for (Index each = item.first_way; each != none; each = ways_[each].other) {
        const Way& way = ways_[each];
        const double flow = one_way ? item.flow : item.flow * std::exp2(item.bits - bits_of(way));
        if (way.production != none) uses.add(way.production, flow);
        if (way.earlier != none) items_[way.earlier].flow += flow;
        if (way.child != none) items_[way.child].flow += flow;
      }
    }
  }

  std::size_t heads_;
  std::vector<std::vector<Opening>> openings_;  ///< by head
  std::vector<Slot> slots_;
  std::vector<double> production_bits_;

  std::vector<Item> items_;
  std::vector<Way> ways_;
  std::vector<Index> table_;    ///< by origin and slot
  std::vector<Index> waiting_;  ///< by place and nonterminal: the last item that wants it there
  std::vector<Index> scanning_;
  std::vector<Index> stack_;
  std::vector<Index> order_;
  Index first_here_ = 0;
  Symbol coming_ = start;  ///< the next symbol of the string; no terminal at its end
};

}  // namespace

std::unique_ptr<Parser> chart_parser(const Grammar& grammar) {
  return std::make_unique<ChartParser>(grammar);
}

}  // namespace credence::grammar
