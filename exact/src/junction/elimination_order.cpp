// Greedy triangulation (min-fill and its kin), tried again with other heuristics and random ties for as long
// as the search costs less than the tables that it might save.
#include "credence/exact/junction/elimination_order.hpp"

#include <array>
#include <boost/container/small_vector.hpp>
#include <cmath>
#include <limits>
#include <queue>
#include <utility>

#include "credence/atomspace/hash.hpp"
#include "credence/exact/tuning.hpp"

namespace credence::junction {
namespace {

namespace ordering = exact::tuning::ordering;

enum class Heuristic : std::uint8_t {
  WeightedFill,  ///< the fewest new edges, each weighted by the sizes of its ends
  Fill,
  Front,    ///< breadth first, which suits grids and models over time
  Written,  ///< as the premises were written, which suits the chains of wide events that share them
  Size,     ///< the smallest table
};
constexpr std::uint32_t heuristic_count = 5;

/// A logarithm in fixed point, so that sums of them can be undone exactly.
std::int64_t log_units(double size) { return std::llround(std::log2(size) * 4096); }

using Neighbours = boost::container::small_vector<std::uint32_t, 6>;

std::vector<Neighbours> moral_graph(std::size_t variable_count, const Lists& scopes) {
  std::vector<Neighbours> graph(variable_count);
  for (std::size_t factor = 0; factor < scopes.size(); ++factor) {
    for (const std::uint32_t from : scopes[factor]) {
      for (const std::uint32_t to : scopes[factor]) {
        if (to != from && (graph[from].empty() || graph[from].back() != to)) graph[from].push_back(to);
      }
    }
  }
  for (Neighbours& neighbours : graph) {
    std::ranges::sort(neighbours);
    neighbours.erase(std::unique(neighbours.begin(), neighbours.end()), neighbours.end());
  }
  return graph;
}

class Triangulation {
 public:
  Triangulation(std::span<const std::uint32_t> sizes, const Lists& scopes, Heuristic heuristic,
                double most_message_entries, double noise, std::uint64_t seed)
      : sizes_(sizes),
        graph_(moral_graph(sizes.size(), scopes)),
        vertices_(sizes.size()),
        heuristic_(heuristic),
        widest_(log_units(most_message_entries)),
        noise_(noise),
        seed_(seed) {
    for (std::uint32_t vertex = 0; vertex < sizes.size(); ++vertex)
      vertices_[vertex].own = log_units(sizes[vertex]);
    for (std::uint32_t vertex = 0; vertex < sizes.size(); ++vertex) {
      for (const std::uint32_t other : graph_[vertex]) vertices_[vertex].around += vertices_[other].own;
    }
    if (heuristic == Heuristic::Front) rank_by_front();
    if (heuristic == Heuristic::Written) rank_as_written(scopes);
    for (std::uint32_t vertex = 0; vertex < sizes.size(); ++vertex) rescore(vertex);
  }

  /// The variable that is best eliminated next, if any is left.
  std::optional<std::uint32_t> best() {
    for (; !queue_.empty(); queue_.pop()) {
      const Candidate& top = queue_.top();
      if (!vertices_[top.vertex].is_eliminated && vertices_[top.vertex].version == top.version)
        return top.vertex;
    }
    return std::nullopt;
  }

  [[nodiscard]] bool is_too_wide(std::uint32_t vertex) const { return vertices_[vertex].around > widest_; }

  /// Returns the entries of its table and its message.
  double eliminate(std::uint32_t vertex) {
    const Neighbours clique = remove(vertex);
    double message = 1;
    for (auto from = clique.begin(); from != clique.end(); ++from) {
      message *= sizes_[*from];
      for (auto to = clique.begin(); to != from; ++to) {
        if (!are_joined(*from, *to)) join(*from, *to);
      }
    }
    for (const std::uint32_t member : clique) rescore(member);
    return message * (sizes_[vertex] + 1);
  }

  /// Takes out `vertex` or a neighbour without joining anything. It prefers one that is in many tables.
  void cut_near(std::uint32_t vertex) {
    std::uint32_t cut = vertex;
    const auto merit = [&](std::uint32_t other) {
      return static_cast<double>(vertices_[other].around) * jitter(other);
    };
    for (const std::uint32_t other : live_neighbours(vertex)) {
      if (merit(other) > merit(cut)) cut = other;
    }
    for (const std::uint32_t other : remove(cut)) rescore(other);
  }

  [[nodiscard]] double steps() const { return static_cast<double>(steps_); }

 private:
  struct Vertex {
    std::int64_t own = 0;     ///< the logarithm of its size
    std::int64_t around = 0;  ///< the same of all its neighbours together
    double fill = 0;
    std::uint32_t rank = 0;
    std::uint32_t version = 0;
    bool is_eliminated = false;
  };

  struct Candidate {
    float score;
    float tie;
    std::uint32_t vertex;
    std::uint32_t version;
    friend auto operator<=>(const Candidate&, const Candidate&) = default;
  };

  /// Between 0 and 1.
  [[nodiscard]] double jitter(std::uint32_t vertex) const {
    return static_cast<double>(mix_hash(seed_, vertex)) * 0x1p-64;
  }

  /// Lists keep the eliminated vertices until they are next read whole, so a hub loses a neighbour at no
  /// cost.
  const Neighbours& live_neighbours(std::uint32_t vertex) {
    Neighbours& list = graph_[vertex];
    steps_ += list.size() + 1;
    list.erase(std::remove_if(list.begin(), list.end(),
                              [&](std::uint32_t other) { return vertices_[other].is_eliminated; }),
               list.end());
    return list;
  }

  Neighbours remove(std::uint32_t vertex) {
    vertices_[vertex].is_eliminated = true;
    for (const std::uint32_t other : live_neighbours(vertex))
      vertices_[other].around -= vertices_[vertex].own;
    return std::exchange(graph_[vertex], {});
  }

  bool are_joined(std::uint32_t one, std::uint32_t other) {
    ++steps_;
    return std::ranges::binary_search(graph_[one], other);
  }

  [[nodiscard]] double fill_of(std::uint32_t one, std::uint32_t other) const {
    return heuristic_ == Heuristic::WeightedFill ? static_cast<double>(sizes_[one]) * sizes_[other] : 1;
  }

  void join(std::uint32_t one, std::uint32_t other) {
    if (graph_[one].size() > graph_[other].size()) std::swap(one, other);
    for (const std::uint32_t common : graph_[one]) {
      if (heuristic_ == Heuristic::Size || vertices_[common].is_eliminated || is_too_wide(common)) continue;
      if (!are_joined(other, common)) continue;
      vertices_[common].fill -= fill_of(one, other);
      enqueue(common);
    }
    for (const auto& [from, to] : {std::pair(one, other), std::pair(other, one)}) {
      graph_[from].insert(std::ranges::lower_bound(graph_[from], to), to);
      vertices_[from].around += vertices_[to].own;
    }
  }

  void rescore(std::uint32_t vertex) {
    double fill = 0;
    if (heuristic_ != Heuristic::Size && !is_too_wide(vertex)) {
      const Neighbours& list = live_neighbours(vertex);
      for (auto from = list.begin(); from != list.end(); ++from) {
        for (auto to = list.begin(); to != from; ++to)
          fill += are_joined(*from, *to) ? 0 : fill_of(*from, *to);
      }
    }
    vertices_[vertex].fill = fill;
    enqueue(vertex);
  }

  void enqueue(std::uint32_t id) {
    Vertex& vertex = vertices_[id];
    const auto table = static_cast<double>(vertex.around + vertex.own);
    double score = heuristic_ == Heuristic::Size ? table : vertex.fill;
    score *= 1 + noise_ * jitter(id);
    if ((heuristic_ == Heuristic::Front || heuristic_ == Heuristic::Written) && score > 1)
      score = 2 + vertex.rank;
    if (is_too_wide(id)) score = std::numeric_limits<double>::infinity();
    ++steps_;
    queue_.push(
        {static_cast<float>(score), static_cast<float>(table + noise_ * jitter(id)), id, ++vertex.version});
  }

  /// A factor's turn comes with its first variable. A variable goes with its last factor, just ahead of the
  /// one whose turn it is.
  void rank_as_written(const Lists& scopes) {
    for (std::size_t factor = 0; factor < scopes.size(); ++factor) {
      for (const std::uint32_t variable : scopes[factor]) {
        const std::uint32_t first = scopes[factor][0];
        vertices_[variable].rank =
            std::max(vertices_[variable].rank, 2 * first + (variable == first ? 1 : 0));
      }
    }
  }

  /// Cuthill and McKee's order: each search starts where a first one ended, and so at the rim of the graph.
  void rank_by_front() {
    std::vector<std::uint32_t> starts(graph_.size());
    std::iota(starts.begin(), starts.end(), 0U);
    for (int search = 0; search < 2; ++search) {
      std::vector<bool> is_seen(graph_.size());
      std::vector<std::uint32_t> found;
      const auto see = [&](std::uint32_t vertex) {
        if (is_seen[vertex]) return;
        is_seen[vertex] = true;
        vertices_[vertex].rank = static_cast<std::uint32_t>(found.size());
        found.push_back(vertex);
      };
      for (const std::uint32_t start : starts) {
        std::size_t next = found.size();
        for (see(start); next < found.size(); ++next) std::ranges::for_each(graph_[found[next]], see);
      }
      starts.assign(found.rbegin(), found.rend());
    }
  }

  std::span<const std::uint32_t> sizes_;
  std::vector<Neighbours> graph_;
  std::vector<Vertex> vertices_;
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> queue_;
  Heuristic heuristic_;
  std::int64_t widest_;
  double noise_;
  std::uint64_t seed_;
  std::uint64_t steps_ = 0;
};

}  // namespace

std::optional<Order> find_order(std::span<const std::uint32_t> sizes, const Lists& scopes,
                                double most_entries, const RunControl& control) {
  for (std::size_t factor = 0; factor < scopes.size(); ++factor) {
    double entries = 1;
    for (const std::uint32_t variable : scopes[factor]) entries *= sizes[variable];
    if (entries > most_entries) return std::nullopt;
  }
  const double most_steps = most_entries * ordering::steps_per_entry +
                            ordering::steps_per_variable * static_cast<double>(sizes.size());
  std::optional<Order> best;
  double steps = 0;
  std::size_t least_rest = sizes.size();
  for (std::uint32_t attempt = 0; attempt < ordering::most_tries; ++attempt) {
    if (steps > most_entries * ordering::steps_per_entry) break;
    if (attempt == heuristic_count && least_rest > ordering::hopeless_rest) break;
    Triangulation graph(sizes, scopes, static_cast<Heuristic>(attempt % heuristic_count), most_entries,
                        attempt < heuristic_count ? 0 : ordering::noise, attempt);
    Order order;
    double entries = 0;
    for (auto next = graph.best(); next && !graph.is_too_wide(*next); next = graph.best()) {
      entries += graph.eliminate(*next);
      if (entries > most_entries || graph.steps() > most_steps) break;
      order.push_back(*next);
      if (order.size() % ordering::eliminations_per_poll == 0 && control.should_stop()) return std::nullopt;
    }
    steps += graph.steps() + static_cast<double>(scopes.items().size());
    least_rest = std::min(least_rest, sizes.size() - order.size());
    if (order.size() < sizes.size()) continue;
    best = std::move(order);
    most_entries = entries;
  }
  return best;
}

Order order_beside_cutset(std::span<const std::uint32_t> sizes, const Lists& scopes,
                          double most_message_entries, std::uint64_t seed) {
  Triangulation graph(sizes, scopes, Heuristic::Size, most_message_entries, 0, seed);
  Order order;
  while (const auto next = graph.best()) {
    if (graph.is_too_wide(*next)) {
      graph.cut_near(*next);
    } else {
      graph.eliminate(*next);
      order.push_back(*next);
    }
  }
  return order;
}

}  // namespace credence::junction
