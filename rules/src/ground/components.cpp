// Tarjan's algorithm, by Boost.Graph.
#include "credence/rules/ground/components.hpp"

#include <algorithm>
// The adaptor must be declared before the algorithms that use it.
#include <boost/graph/vector_as_graph.hpp>

#include <boost/graph/strong_components.hpp>
#include <boost/range/iterator_range.hpp>

namespace credence {

Components::Components(const Lists& reads) : component_of_(reads.size()) {
  // Boost.Graph takes a vector of ranges as an adjacency list, so the edges are not copied.
  std::vector<boost::iterator_range<const std::uint32_t*>> graph;
  graph.reserve(reads.size());
  for (std::size_t vertex = 0; vertex < reads.size(); ++vertex)
    graph.emplace_back(std::to_address(reads[vertex].begin()), std::to_address(reads[vertex].end()));

  // A component is closed only after all that it reaches, which is the order that we want.
  const std::size_t count = boost::strong_components(graph, component_of_.data());
  members_ = Lists(count, [&](const auto& add) {
    for (std::uint32_t vertex = 0; vertex < reads.size(); ++vertex) add(component_of_[vertex], vertex);
  });
  is_loop_.resize(count);
  for (std::size_t component = 0; component < count; ++component) {
    const auto vertices = members(component);
    is_loop_[component] = vertices.size() > 1 || std::ranges::count(reads[vertices[0]], vertices[0]) > 0;
  }
}

}  // namespace credence
