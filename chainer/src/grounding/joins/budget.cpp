#include "grounding/joins/budget.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <limits>
#include <string>

#include "tuning.hpp"

namespace credence {
namespace {

constexpr std::size_t no_limit = std::numeric_limits<std::size_t>::max();

/// Generous, since sampling and printing come on top of chaining.
constexpr std::size_t bytes_per_conclusion = 1536;
/// In the store, and as a premise in the graph.
constexpr std::size_t bytes_per_stated_atom = 160;
constexpr std::size_t bytes_of_program = std::size_t{32} << 20U;

std::size_t gravity(StopReason reason) {
  constexpr std::array order{StopReason::Complete, StopReason::DepthLimit, StopReason::TermDepth,
                             StopReason::AtomBudget};
  return std::ranges::find(order, reason) - order.begin();
}

bool has_at_most(const AtomSpace& space, AtomId atom, std::size_t& parts) {
  if (parts == 0) return false;
  --parts;
  return std::ranges::all_of(space.children(atom),
                             [&](AtomId child) { return has_at_most(space, child, parts); });
}

/// The tightest limit of this process's control group and those above it, in either version of them.
std::size_t container_limit() {
  std::size_t least = no_limit;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string id, controller, name; std::getline(groups, id, ':') &&
                                         std::getline(groups, controller, ':') &&
                                         std::getline(groups, name);) {
    if (!controller.empty() && controller != "memory") continue;
    const std::filesystem::path root = std::filesystem::path("/sys/fs/cgroup") / controller;
    for (std::filesystem::path group = name;; group = group.parent_path()) {
      std::ifstream file(root / group.relative_path() /
                         (controller.empty() ? "memory.max" : "memory.limit_in_bytes"));
      if (std::size_t limit = 0; file >> limit) least = std::min(least, limit);
      if (!group.has_relative_path()) break;
    }
  }
  return least;
}

/// These limits count what is reserved, and columns reserve up to twice what they hold.
std::size_t process_limit() {
  std::size_t least = no_limit;
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit cap{}; getrlimit(resource, &cap) == 0) least = std::min<std::size_t>(least, cap.rlim_cur);
  }
  return least / 3 * 2;
}

}  // namespace

Capacity capacity_beside(std::size_t stated_atoms) {
  const auto physical = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  static const std::size_t container = container_limit();
  const std::size_t memory = std::min({physical, container, process_limit()});
  // The estimate of the base is rough, so it never takes all.
  const std::size_t taken =
      std::min(bytes_of_program + stated_atoms * bytes_per_stated_atom, memory / 16 * 15);
  const std::size_t fitting = (memory - taken) / bytes_per_conclusion;
  // A small base that fills the memory has run away, so it stops sooner.
  return {.conclusions = std::min(fitting, fitting / 4 + 4 * stated_atoms),
          .bytes = (memory - taken) / 8 * 7};
}

bool is_overgrown(const AtomSpace& space, AtomId atom, unsigned tallest) {
  tallest = std::max(tallest, 4U);
  const unsigned height = space.height(atom);
  if (height <= tallest) return false;
  std::size_t parts = chainer_tuning::most_parts;
  return height > tallest + chainer_tuning::most_growth ||
         height == std::numeric_limits<std::uint8_t>::max() || !has_at_most(space, atom, parts);
}

StopReason gravest(StopReason first, StopReason second) {
  return gravity(first) < gravity(second) ? second : first;
}

}  // namespace credence
