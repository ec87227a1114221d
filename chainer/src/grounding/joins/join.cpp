#include "grounding/joins/join.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "grounding/joins/cursor.hpp"

namespace credence::grounding {
namespace {

class SemiNaiveJoin final : public Task {
 public:
  explicit SemiNaiveJoin(JoinRule rule)
      : rule_(std::move(rule)),
        seen_(rule_.steps.size()),
        ranges_(rule_.steps.size()),
        is_distinct_(rule_.is_injective()) {
    ++rule_.head->joins;
  }

  [[nodiscard]] std::vector<Input> inputs() const override {
    std::vector<Input> inputs;
    for (const Step& step : rule_.steps) {
      if (step.kind != Step::Kind::Scan) continue;
      Input& input = inputs.emplace_back(Input{step.table});
      for (std::uint32_t column = 0; column < step.arguments.size(); ++column) {
        if (!rule_.is_constant[step.arguments[column].id]) continue;
        input.columns.push_back(column);
        input.values.push_back(rule_.initial[step.arguments[column].id]);
      }
    }
    return inputs;
  }

  [[nodiscard]] const Table& output() const override { return rule_.head->table; }

  /// A combination with several new rows belongs to the first scan that has one.
  void run(Database& database) override {
    // What a limit has pruned is not known to be false.
    if (std::ranges::any_of(rule_.negated, std::bind_front(&Database::is_pruned, &database))) return;
    bool has_scans = false;
    for (std::size_t place = 0; place < ranges_.size(); ++place) {
      if (!is_scan(place)) continue;
      has_scans = true;
      ranges_[place] = {0, rule_.steps[place].table->size()};
      if (ranges_[place].end == 0) return;
    }
    if (!has_scans) return join(database, 0);

    bool has_old_rows = true;
    for (std::size_t place = 0; place < ranges_.size(); ++place) {
      if (!is_scan(place)) continue;
      ranges_[place].begin = std::exchange(seen_[place], ranges_[place].end);
      if (has_old_rows && ranges_[place].size() > 0) join(database, place);
      ranges_[place] = {0, ranges_[place].begin};
      has_old_rows = has_old_rows && ranges_[place].end > 0;
    }
  }

 private:
  struct Plan {
    std::unique_ptr<JoinPlan> operations;
    std::size_t rows = 0;  ///< in all its tables when it was made
  };

  [[nodiscard]] bool is_scan(std::size_t place) const { return rule_.steps[place].kind == Step::Kind::Scan; }

  void join(Database& database, std::size_t place) {
    std::size_t rows = 1;
    for (const Range range : ranges_) rows += range.end;
    // The first plan, with all rows new, is needed once.
    Plan first;
    Plan& plan = !ranges_.empty() && ranges_[place].begin > 0 ? plans_[place] : first;
    if (rows > 2 * plan.rows) plan = {std::make_unique<JoinPlan>(rule_, ranges_), rows};
    const Operation* start = plan.operations->prepare(ranges_);
    is_distinct_ = is_distinct_ && plan.operations->keeps_to_ranges();
    Cursor(rule_, database, way_of_adding(database)).run(start);
  }

  [[nodiscard]] Cursor::Adding way_of_adding(const Database& database) const {
    if (rule_.head->sink) return Cursor::Adding::Unchecked;
    if (!database.takes_in_bulk(*rule_.head) || !rule_.built_columns.empty()) return Cursor::Adding::OneByOne;
    const bool is_new =
        is_distinct_ && rule_.head->joins == 1 && std::ranges::all_of(rule_.steps, [](const Step& step) {
          return step.kind != Step::Kind::Scan || step.table->is_distinct();
        });
    return is_new ? Cursor::Adding::Unchecked : Cursor::Adding::AsSet;
  }

  FlatRule rule_;
  std::vector<std::uint32_t> seen_;  ///< by step: the rows of its table that earlier runs have joined
  std::vector<Range> ranges_;
  std::map<std::size_t, Plan> plans_;  ///< by the step whose new rows lead
  bool is_distinct_;                   ///< so far, no two of its results can be equal
};

}  // namespace

std::unique_ptr<Task> make_join(JoinRule rule) { return std::make_unique<SemiNaiveJoin>(std::move(rule)); }

}  // namespace credence::grounding
