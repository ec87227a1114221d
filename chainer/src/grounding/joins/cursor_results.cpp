// Where a cursor's results go, and how it shares a loop with helpers.
#include <algorithm>
#include <deque>
#include <numbers>
#include <numeric>
#include <utility>

#include "credence/atomspace/parallel.hpp"
#include "grounding/joins/cursor.hpp"

namespace credence::grounding {
namespace {

/// Results are added a block at a time, which keeps both loops tight. Most joins need only the first.
constexpr std::size_t results_in_first_block = 8;
constexpr std::size_t results_per_block = 512;
/// Waking the workers costs about as much as so many steps.
constexpr std::size_t steps_worth_sharing = 16384;
constexpr std::size_t steps_per_chunk = 2048;
/// A helper takes no further chunk once it holds so many words, so that they are still in its cache when they
/// are added.
constexpr std::size_t words_per_batch = std::size_t{1} << 17U;
/// It gives up a chunk that leaves it with more. The lead then shares the loops within that chunk.
constexpr std::size_t most_held_words = std::size_t{1} << 21U;
constexpr std::size_t words_per_page = 1024;

Range chunk_of(Range rows, std::uint32_t rows_per_chunk, std::size_t chunk) {
  const auto begin = static_cast<std::uint32_t>(rows.begin + chunk * rows_per_chunk);
  return {begin, begin + std::min(rows_per_chunk, rows.end - begin)};
}

std::size_t chunk_count(Range rows, std::uint32_t rows_per_chunk) {
  return (std::size_t{rows.size()} + rows_per_chunk - 1) / rows_per_chunk;
}

/// Its multiples go through all remainders of `count`, and any few of them lie far apart.
std::size_t golden_stride(std::size_t count) {
  auto stride = static_cast<std::size_t>(static_cast<double>(count) / std::numbers::phi) + 1;
  while (std::gcd(stride, count) != 1) ++stride;
  return stride;
}

}  // namespace

void Cursor::make_room() {
  const std::size_t block = (results_.empty() ? results_in_first_block : results_per_block) * width_;
  if (!is_helper_) {
    flush();
  } else {
    by_shard_.empty() ? look_up() : scatter();
    is_stopped_ = is_stopped_ || held_ + built_words_ > most_held_words;
  }
  results_.truncate(kept_);
  out_ = results_.extend(block);
  out_end_ = out_ + block;
}

void Cursor::flush() {
  commit(results_.data(), filled());
  out_ = results_.data();
  database_.spend(std::exchange(built_words_, 0));
  is_stopped_ = database_.is_over();
}

void Cursor::commit(Word* results, std::size_t words) {
  DerivedTable& head = *rule_.head;
  if (words == 0 || database_.is_over()) return;
  if (head.sink) return head.sink({results, words});
  if (adding_ == Adding::OneByOne) {
    for (const Word* result = results; result != results + words && !database_.is_over(); result += width_) {
      if (!is_too_deep(result))
        database_.conclude(head, result, rule_.schema, result + head.table.arity(),
                           static_cast<std::uint32_t>(result[width_ - 1]));
    }
    return;
  }
  if (adding_ == Adding::AsSet) {
    head.table.add_new(results, words / width_);
  } else {
    head.table.append(std::array{std::span<const Word>(results, words)});
  }
  database_.count_rows(head);
}

bool Cursor::is_too_deep(const Word* columns) {
  const auto is_deep = [&](std::size_t column) {
    return is_overgrown(database_.values().space(), columns[column], database_.budget().tallest);
  };
  if (std::ranges::none_of(rule_.built_columns, is_deep)) return false;
  database_.prune(*rule_.head, StopReason::TermDepth);
  return true;
}

/// Finds the rows of the latest results, and drops those that would add nothing.
void Cursor::look_up() {
  const Table& table = rule_.head->table;
  const bool records_again = database_.records_again(*rule_.head, rule_.schema);
  Word* kept = results_.data() + kept_;
  for (Word* result = kept; result != out_ && adding_ != Adding::Unchecked; result += width_) {
    const std::uint32_t number = table.find(result);
    if (number != no_row && !records_again) continue;
    if (adding_ == Adding::OneByOne) result[width_ - 1] = Word{number};
    for (std::size_t word = 0; word < width_; ++word) *kept++ = result[word];
  }
  if (adding_ != Adding::Unchecked) out_ = kept;
  held_ = kept_ = filled();
}

void Cursor::scatter() {
  const RowSet& set = *head_set_;
  const std::size_t width = width_;
  for (const Word *result = results_.data(), *end = out_; result != end;) {
    // Results with the same first column mostly come together, and belong to one shard.
    const Word* run = result;
    while ((result += width) != end && *result == *run) continue;
    Word* copy = by_shard_[set.shard_number(run)].extend(result - run);
    while (run != result) *copy++ = *run++;
  }
  held_ += filled();
}

/// It goes alone through ever longer stretches, until those show that the rest is worth sharing.
void Cursor::scan_with_help(const Source& source) {
  const std::size_t steps_before = steps_;
  for (std::uint32_t done = 0; done < source.count && !is_stopped_;) {
    const std::size_t steps_per_row = (steps_ - steps_before) / std::max(done, 1U);
    if (done > 0 && (source.count - done) * steps_per_row > steps_worth_sharing)
      return share(source, {done, source.count},
                   static_cast<std::uint32_t>(1 + steps_per_chunk / steps_per_row));
    const std::uint32_t end = done + std::min(3 * done + 4, source.count - done);
    scan(source, {std::exchange(done, end), end});
  }
}

void Cursor::share(const Source& source, Range rows, std::uint32_t rows_per_chunk) {
  flush();
  Table& table = rule_.head->table;
  const bool scatters = adding_ == Adding::AsSet && !table.is_numbered();
  std::vector<GrowingArray<Word>> by_shard(scatters ? worker_count() * Groups::most_shards : 0);
  std::deque<Cursor> helpers;
  for (std::size_t worker = 0; worker < worker_count(); ++worker) {
    Cursor& helper = helpers.emplace_back(rule_, database_, adding_);
    helper.is_helper_ = true;
    helper.may_share_ = false;
    if (scatters)
      helper.by_shard_ = std::span(by_shard).subspan(worker * Groups::most_shards, Groups::most_shards);
  }

  std::vector<ChunkResult> chunk_results;
  std::vector<std::span<const Word>> parts;
  std::uint32_t size_before = table.size();
  for (std::atomic<std::size_t> next_chunk = 0;
       next_chunk < chunk_count(rows, rows_per_chunk) && !is_stopped_;) {
    const RowSet* set = adding_ == Adding::Unchecked || table.arity() == 0 ? nullptr : &table.set(scatters);
    // New pages take long to come, so one worker touches those that this batch may need while the others
    // join.
    const std::span<Word> room = table.reserve_more(std::size_t{2} * (table.size() - size_before));
    size_before = table.size();
    parallel_each(helpers.size(), 1, [&](std::size_t worker) {
      for (std::size_t word = 0; worker == 0 && word < room.size(); word += words_per_page)
        room[word] = vacant;
      // Each worker writes to memory that it has allocated itself, so no two share a cache line.
      helpers[worker].registers_ = std::vector(registers_.begin(), registers_.end());
      helpers[worker].key_ = std::vector<Word>(key_.size());
      helpers[worker].head_set_ = set;
      helpers[worker].help(source, rows, rows_per_chunk, next_chunk);
    });
    chunk_results.clear();
    for (Cursor& helper : helpers) {
      chunk_results.insert(chunk_results.end(), helper.chunk_results_.begin(), helper.chunk_results_.end());
      built_words_ += std::exchange(helper.built_words_, 0);
      steps_ += std::exchange(helper.steps_, 0);
    }
    std::ranges::sort(chunk_results, {}, &ChunkResult::chunk);

    if (scatters) table.add_new(by_shard);
    const auto append_parts = [&] {
      if (!parts.empty()) table.append(std::exchange(parts, {}));
      if (adding_ != Adding::OneByOne) database_.count_rows(*rule_.head);
    };
    for (const ChunkResult& result : chunk_results) {
      Word* results = result.helper->results_.data() + result.begin;
      if (!result.is_whole) {
        append_parts();
        poll();
        scan(source, chunk_of(rows, rows_per_chunk, result.chunk));
        flush();
      } else if (adding_ == Adding::Unchecked && !rule_.head->sink) {
        parts.emplace_back(results, result.end - result.begin);
      } else {
        commit(results, result.end - result.begin);
      }
    }
    append_parts();
    poll();
  }
}

void Cursor::help(const Source& source, Range rows, std::uint32_t rows_per_chunk,
                  std::atomic<std::size_t>& next_chunk) {
  chunk_results_.clear();
  out_ = out_end_ = results_.data();
  held_ = kept_ = next_poll_ = 0;
  is_stopped_ = wants_one_ = has_one_ = false;
  // New rows lie shard by shard, and mostly give results of their own shard. Chunks from all over the loop
  // give each worker some shards to add to.
  const std::size_t chunks = chunk_count(rows, rows_per_chunk);
  const std::size_t stride = by_shard_.empty() ? 1 : golden_stride(chunks);
  while (held_ < words_per_batch && !is_stopped_) {
    const std::size_t turn = next_chunk++;
    if (turn >= chunks) break;
    const std::size_t chunk = turn * stride % chunks;
    const std::size_t begin = kept_;
    try {
      scan(source, chunk_of(rows, rows_per_chunk, chunk));
    } catch (const Error&) {
      is_stopped_ = true;  // the lead meets the same error, in its turn
    }
    const bool is_whole = !is_stopped_;
    make_room();
    chunk_results_.push_back({chunk, this, begin, kept_, is_whole});
  }
}

}  // namespace credence::grounding
