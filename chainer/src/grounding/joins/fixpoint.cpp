#include "grounding/joins/fixpoint.hpp"

#include <algorithm>
#include <map>
#include <queue>
#include <set>
#include <unordered_map>
#include <utility>

namespace credence::grounding {
namespace {

/// The tasks that read one table. Those that want only rows with certain constants are filed under them, so
/// that thousands of rules on one predicate cost no more than the few that a new row concerns.
class Readers {
 public:
  void add(Task::Input input, std::size_t task) {
    all_.push_back(task);
    unfiled_.push_back(std::move(input));
  }

  /// Those that the rows from `first` on may concern, in the order of the tasks.
  const std::vector<std::size_t>& concerned_by(const Table& table, std::uint32_t first) {
    if (table.size() - first >= all_.size()) return all_;
    for (std::size_t place = 0; Task::Input & input : std::exchange(unfiled_, {}))
      by_constants_[input.columns][std::move(input.values)].push_back(all_[place++]);
    if ((table.size() - first) * by_constants_.size() >= all_.size()) return all_;
    found_.clear();
    for (const auto& [columns, by_values] : by_constants_) {
      std::set<const std::vector<std::size_t>*> met;
      for (std::uint32_t number = first; number < table.size(); ++number) {
        values_.clear();
        for (const std::uint32_t column : columns) values_.push_back(table.row(number)[column]);
        if (const auto tasks = by_values.find(values_);
            tasks != by_values.end() && met.insert(&tasks->second).second)
          found_.insert(found_.end(), tasks->second.begin(), tasks->second.end());
      }
    }
    std::ranges::sort(found_);
    return found_;
  }

 private:
  std::vector<std::size_t> all_;
  std::vector<Task::Input> unfiled_;
  std::map<Columns, std::map<std::vector<Word>, std::vector<std::size_t>>> by_constants_;
  std::vector<std::size_t> found_;
  std::vector<Word> values_;
};

}  // namespace

void run_to_fixpoint(std::vector<std::unique_ptr<Task>> tasks, Database& database) {
  constexpr std::uint64_t turns_per_poll = 256;
  std::unordered_map<const Table*, Readers> readers;
  // The lowest level first, and within a level in the order in which they became due.
  using Turn = std::tuple<std::uint32_t, std::uint64_t, std::size_t>;
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> due;
  std::vector<bool> is_due(tasks.size());
  std::vector<bool> may_run_again(tasks.size());
  std::uint64_t queued = 0;
  const auto wake = [&](std::size_t task) {
    if (!is_due[task]) due.emplace(tasks[task]->level, queued++, task);
    is_due[task] = true;
  };
  for (std::size_t task = 0; task < tasks.size(); ++task) {
    for (Task::Input& input : tasks[task]->inputs()) {
      const Table* table = input.table;
      if (table->is_stated()) continue;
      readers[table].add(std::move(input), task);
      may_run_again[task] = true;
    }
    wake(task);
  }

  for (std::uint64_t turn = 0; !due.empty(); ++turn) {
    if (turn % turns_per_poll == 0) database.poll();
    if (database.is_over()) break;
    const std::size_t task = std::get<2>(due.top());
    due.pop();
    is_due[task] = false;
    const Table& output = tasks[task]->output();
    const std::uint32_t before = output.size();
    tasks[task]->run(database);
    if (!may_run_again[task]) tasks[task].reset();
    if (const auto found = output.size() > before ? readers.find(&output) : readers.end();
        found != readers.end())
      std::ranges::for_each(found->second.concerned_by(output, before), wake);
  }

  // A run that is cut short still gives the answers so far.
  if (!database.is_over()) return;
  database.lift_budget();
  for (const std::unique_ptr<Task>& task : tasks) {
    if (task && task->level == level_of_answers) task->run(database);
  }
}

}  // namespace credence::grounding
