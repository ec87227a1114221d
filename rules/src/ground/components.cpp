// Tarjan's algorithm, without recursion. Boost.Graph's takes several times as long, and this is a serial step
// of every large run.
#include "credence/rules/ground/components.hpp"

#include <algorithm>
#include <limits>

namespace credence {

Components::Components(const Lists& reads) {
  constexpr std::uint32_t open = std::numeric_limits<std::uint32_t>::max();
  struct Visit {
    std::uint32_t vertex;
    std::uint32_t lowest;  ///< the lowest place on the stack that it reaches
    std::span<const std::uint32_t> unread;
    bool is_loop = false;
  };
  component_of_.assign(reads.size(), open);
  std::vector<std::uint32_t> places(reads.size());  // on the stack, from 1
  std::vector<std::uint32_t> stack;
  std::vector<Visit> path;
  const auto enter = [&](std::uint32_t vertex) {
    stack.push_back(vertex);
    places[vertex] = static_cast<std::uint32_t>(stack.size());
    path.push_back({vertex, places[vertex], reads[vertex]});
  };
  for (std::uint32_t root = 0; root < reads.size(); ++root) {
    if (places[root] == 0) enter(root);
    while (!path.empty()) {
      Visit& visit = path.back();
      const auto next = std::ranges::find_if(visit.unread, [&](std::uint32_t read) {
        if (component_of_[read] != open) return false;
        if (places[read] == 0) return true;
        visit.lowest = std::min(visit.lowest, places[read]);
        visit.is_loop = true;
        return false;
      });
      if (next != visit.unread.end()) {
        visit.unread = {next + 1, visit.unread.end()};
        enter(*next);
        continue;
      }
      const Visit done = visit;
      path.pop_back();
      if (done.lowest < places[done.vertex]) {
        path.back().lowest = std::min(path.back().lowest, done.lowest);
        path.back().is_loop = true;
        continue;
      }
      // A component is closed only after all that it reaches, which is the order that we want.
      for (; stack.size() >= done.lowest; stack.pop_back())
        component_of_[stack.back()] = static_cast<std::uint32_t>(is_loop_.size());
      is_loop_.push_back(done.is_loop);
    }
  }
  members_ = Lists(is_loop_.size(), [&](const auto& add) {
    for (std::uint32_t vertex = 0; vertex < reads.size(); ++vertex) add(component_of_[vertex], vertex);
  });
}

}  // namespace credence
