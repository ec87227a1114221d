#include "search/path_finder.hpp"

#include <algorithm>
#include <utility>

#include "tuning.hpp"

namespace credence::theory {

void PathFinder::grow(Tree& tree, Entity root) {
  tree.visits.assign(1, {root, 0, no_step});
  tree.level_starts.fill(1);
  tree.level_starts[0] = 0;
  tree.whole_depth = deepest;
  for (std::size_t depth = 1; depth <= deepest; ++depth) {
    const std::size_t first = tree.level_starts[depth - 1];
    const std::size_t last = tree.level_starts[depth];
    const bool goes_on =
        depth == 1 || (depth == 2 && longest_ > 2) ||
        (longest_ > 4 && tree.whole_depth == deepest && last - first <= tuning::sparse_level);
    for (std::size_t place = first; goes_on && place < last; ++place) {
      const Visit visit = tree.visits[place];
      const std::span<const LinkedFacts::Link> links = base_.links(visit.entity);
      const std::size_t room = (tuning::widest_level - (tree.visits.size() - last)) / (last - place);
      const std::size_t taken = std::min(links.size(), room);
      if (taken < links.size()) tree.whole_depth = std::min(tree.whole_depth, depth - 1);
      for (const LinkedFacts::Link link : links.subspan(generator_.below(links.size() - taken + 1), taken)) {
        if (link.atom != hidden_ && link.target != tree.visits[visit.parent].entity)
          tree.visits.push_back({link.target, static_cast<std::uint32_t>(place), link.step});
      }
    }
    tree.level_starts[depth + 1] = tree.visits.size();
  }
}

void PathFinder::start(Entity source, AtomId hidden) {
  for (const Visit& visit : near_.visits) first_at_[visit.entity] = 0;
  hidden_ = hidden;
  grow(near_, source);
  for (std::size_t place = near_.visits.size(); place-- > 0;) {
    Visit& visit = near_.visits[place];
    visit.next_here = std::exchange(first_at_[visit.entity], static_cast<std::uint32_t>(place + 1));
  }
}

void PathFinder::join(std::size_t near_depth, std::size_t far_depth) {
  if (near_depth + far_depth > longest_) return;
  const bool is_long = near_depth + far_depth > 3;
  const std::size_t limit = std::min(
      tuning::most_paths, paths_.size() + (is_long ? tuning::most_long_paths : tuning::most_paths / 2));
  for (std::size_t far = far_.level_starts[far_depth]; far < far_.level_starts[far_depth + 1]; ++far) {
    const Visit& meeting = far_.visits[far];
    for (std::size_t link = first_at_[meeting.entity];
         link != 0 && link <= near_.level_starts[near_depth + 1]; link = near_.visits[link - 1].next_here) {
      if (link <= near_.level_starts[near_depth]) continue;
      if (paths_.size() == limit) return;
      const Visit* visit = &near_.visits[link - 1];
      const bool turns_back =
          far_depth > 0 && near_.visits[visit->parent].entity == far_.visits[meeting.parent].entity;
      if (turns_back) continue;
      Path& path = paths_.emplace_back(Path{.length = static_cast<std::uint8_t>(near_depth)});
      for (std::size_t place = near_depth; place-- > 0; visit = &near_.visits[visit->parent])
        path.steps[place] = visit->step;
      for (visit = &meeting; visit->step != no_step; visit = &far_.visits[visit->parent])
        path.push_back(inverse(visit->step));
    }
  }
}

const std::vector<Path>& PathFinder::paths_to(Entity target) {
  paths_.clear();
  grow(far_, target);
  join(0, 0);
  join(1, 0);
  join(1, 1);
  join(2, 1);
  if (near_.whole_depth < 2) join(1, 2);
  const auto is_sparse = [](const Tree& tree) {
    return tree.level_starts[3] - tree.level_starts[2] <= 4 * tuning::sparse_level;
  };
  if (is_sparse(near_) && is_sparse(far_)) {
    for (std::size_t length = 4; length <= longest_path; ++length) join((length + 1) / 2, length / 2);
  }
  return paths_;
}

}  // namespace credence::theory
