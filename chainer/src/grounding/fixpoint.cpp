#include "grounding/fixpoint.hpp"

#include <algorithm>
#include <queue>
#include <unordered_map>

namespace credence::grounding {

void run_to_fixpoint(std::span<const std::unique_ptr<Task>> tasks, Store& store) {
  constexpr std::uint64_t turns_per_poll = 256;
  std::unordered_map<const Table*, std::vector<std::size_t>> readers;
  // The lowest level first, and within a level in the order in which they became due.
  using Turn = std::tuple<std::uint32_t, std::uint64_t, std::size_t>;
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> due;
  std::vector<bool> is_due(tasks.size());
  std::uint64_t queued = 0;
  const auto wake = [&](std::size_t task) {
    if (!is_due[task]) due.emplace(tasks[task]->level, queued++, task);
    is_due[task] = true;
  };
  for (std::size_t task = 0; task < tasks.size(); ++task) {
    for (const Table* input : tasks[task]->inputs()) readers[input].push_back(task);
    wake(task);
  }

  for (std::uint64_t turn = 0; !due.empty(); ++turn) {
    if (turn % turns_per_poll == 0) store.poll();
    if (store.is_over()) break;
    const std::size_t task = std::get<2>(due.top());
    due.pop();
    is_due[task] = false;
    const Table& output = tasks[task]->output();
    const std::uint32_t before = output.size();
    tasks[task]->run(store);
    if (output.size() > before) std::ranges::for_each(readers[&output], wake);
  }

  // A run that is cut short still gives the answers so far.
  if (!store.is_over()) return;
  store.lift_budget();
  for (const std::unique_ptr<Task>& task : tasks) {
    if (task->level == level_of_answers) task->run(store);
  }
}

}  // namespace credence::grounding
