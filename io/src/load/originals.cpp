// Compares each file that a load brings with those of the same bytes, place or name.
#include "load/originals.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <filesystem>

#include "credence/atomspace/parallel.hpp"
#include "parsing/source_name.hpp"
#include "store/content_hash.hpp"
#include "text/input.hpp"

namespace credence {
namespace {

using Copy = Originals::Copy;

/// Where the file was, and where it is if it has moved with the base that cites it.
std::set<std::uint64_t> places_of(const FileVersion& file) { return {file.place, place_of(file.path)}; }

std::string file_name_of(const FileVersion& file) { return file.path.substr(file.path.rfind('/') + 1); }

bool is_there(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored);
}

bool has_digest(const std::string& path, std::uint64_t digest) try {
  return is_there(path) && text_hash(read_plain_input(path).view()) == digest;
} catch (const Error&) {
  return false;
}

/// The signs that a version is the newest, strongest first. Times of modification are none: a copy or a
/// checkout resets them.
std::tuple<bool, bool, bool> signs_of_being_newest(const Copy& copy, const Copy& rival) {
  const FileVersion& file = copy.file;
  const bool on_disk = has_digest(file.path, file.digest) ||
                       (rival.file.path != file.path && has_digest(rival.file.path, file.digest));
  return {on_disk, on_disk && copy.is_first_hand(), copy.was_read};
}

bool is_newer(const Copy& added, const Copy& present) {
  if (added.is_first_hand()) return true;
  const auto order = signs_of_being_newest(added, present) <=> signs_of_being_newest(present, added);
  if (std::is_neq(order)) return std::is_gt(order);
  throw Error(Error::Kind::Input,
              fmt::format("it holds another version of {} than {}, and which is newer cannot be told; load "
                          "that file first, or leave one of the two out",
                          shown_source(added.file.path),
                          present.is_first_hand() ? "the open base" : shown_source(present.carrier)),
              {shown_source(added.carrier)});
}

void drop(const Copy& copy, Originals::Verdict& verdict) {
  verdict.outdated.insert(verdict.outdated.end(), copy.sources.begin(), copy.sources.end());
}

void sort_and_list_once(std::vector<SourceId>& sources) {
  std::ranges::sort(sources);
  sources.erase(std::unique(sources.begin(), sources.end()), sources.end());
}

bool stays(const Copy& copy, const Originals::Verdict& verdict) {
  return std::ranges::count(verdict.outdated, copy.sources[0]) == 0;
}

std::uint64_t statement_hash(AtomId atom, const Statement& said, std::span<const float> bins) {
  std::uint64_t hash = mix_hash(index_of(atom), std::bit_cast<std::uint64_t>(said.value.strength));
  hash = mix_hash(hash, std::bit_cast<std::uint64_t>(said.value.count));
  for (const float mass : bins) hash = mix_hash(hash, std::bit_cast<std::uint32_t>(mass));
  return hash;
}

/// Gathers the contents of a copy, whatever the order of its statements and however often each comes.
class ContentsHasher {
 public:
  void operator()(AtomId atom, const Statement& said, std::span<const float> bins) {
    if (said.value.known()) said_.emplace_back(atom, statement_hash(atom, said, bins), said.line);
  }

  Originals::Contents finish() {
    parallel_sort(said_);
    Originals::Contents contents;
    std::pair last(AtomId::none, std::uint64_t{0});
    for (const auto& [atom, hash, line] : said_) {
      if (atom != last.first) contents.atoms = mix_hash(contents.atoms, index_of(atom));
      if (std::exchange(last, {atom, hash}) == std::pair(atom, hash)) continue;
      contents.statements = mix_hash(contents.statements, hash);
      contents.lines = mix_hash(mix_hash(contents.lines, hash), line);
    }
    return contents;
  }

 private:
  std::vector<std::tuple<AtomId, std::uint64_t, std::uint32_t>> said_;
};

bool share_a_place(const FileVersion& one, const FileVersion& other) {
  return std::ranges::any_of(places_of(one),
                             [others = places_of(other)](auto at) { return others.contains(at); });
}

/// Whether the two could be of one file without the digests showing it.
bool needs_contents(const Copy& one, const Copy& other) {
  return one.file.digest == 0 || other.file.digest == 0;
}

void compare_contents(const Copy& added, const Copy& other, Originals::Verdict& verdict) {
  const auto warn = [&](std::string message) {
    verdict.warnings.push_back({std::move(message), {shown_source(added.carrier)}});
  };
  const Copy& old = added.file.digest == 0 ? added : other;
  const Copy& rival = &old == &added ? other : added;
  const bool both_old = rival.file.digest == 0;
  const Originals::Contents old_contents = old.contents.value_or(Originals::Contents{});
  const Originals::Contents rival_contents = rival.contents.value_or(Originals::Contents{});
  if (share_a_place(old.file, rival.file)) {
    if (old_contents.statements == rival_contents.statements) {
      // Those of one place and no digest are one witness already.
      if (!both_old || old.file.place != rival.file.place) drop(old, verdict);
    } else if (both_old) {
      warn(fmt::format(
          "it holds another version of {} than {}, and both count; load that file first, or leave "
          "the older out",
          shown_source(added.file.path),
          other.is_first_hand() ? "the open base" : shown_source(other.carrier)));
    }
    return;
  }
  if (!(old.is_lost || (both_old && rival.is_lost)) || old_contents.atoms == 0 ||
      old_contents.atoms != rival_contents.atoms)
    return;
  if (!both_old && old_contents.lines == rival_contents.lines) {
    drop(old, verdict);
    warn(fmt::format("{} says line for line what {} said, which is gone, so the two count once",
                     shown_source(rival.file.path), shown_source(old.file.path)));
  } else if (file_name_of(old.file) != file_name_of(rival.file) || both_old) {
    warn(
        fmt::format("{} and {} speak of the same facts, and both count; if they are one file that has moved, "
                    "retract the older",
                    shown_source(other.file.path), shown_source(added.file.path)));
  }
}

/// A hash of each statement that holds evidence, sorted.
std::vector<std::uint64_t> statement_hashes(const AtomSpace& space, const Copy& copy) {
  std::vector<std::uint64_t> hashes;
  for (const SourceId source : copy.sources) {
    space.visit_statements(source, [&](AtomId atom, const Statement& said, std::span<const float> bins) {
      if (said.value.known()) hashes.push_back(statement_hash(atom, said, bins));
    });
  }
  parallel_sort(hashes);
  return hashes;
}

}  // namespace

std::vector<Copy*> Originals::note(std::span<const SourceId> sources) {
  std::map<const FileVersion*, Copy*> met;
  std::vector<Copy*> noted;
  std::uint64_t carrier_place = 0;
  for (const SourceId id : sources) {
    const Source& source = space_.source_info(id);
    if (std::exchange(carrier_place, source.carrier_place) != source.carrier_place)
      carriers_by_place_[carrier_place].insert(source.carrier);
    if (!source.original) continue;
    const FileVersion& file = *source.original;
    Copy*& copy = met[&file];
    if (copy == nullptr) {
      const auto [known, fresh] = copies_.try_emplace({source.carrier, file.path, file.digest, file.place},
                                                      Copy{file, source.carrier});
      copy = &known->second;
      if (fresh || std::ranges::count(noted, copy) == 0) noted.push_back(copy);
      if (fresh) {
        lacks_digests_ = lacks_digests_ || file.digest == 0;
        copy->is_lost = !is_there(file.path);
        by_file_name_.emplace(file_name_of(file), copy);
        if (file.digest != 0) by_digest_.emplace(file.digest, copy);
        for (const std::uint64_t place : places_of(file)) by_place_.emplace(place, copy);
      }
    }
    copy->sources.push_back(id);
  }
  for (Copy* copy : noted) {
    sort_and_list_once(copy->sources);
    copy->contents.reset();
  }
  return noted;
}

Originals::Verdict Originals::judge(std::span<const SourceId> sources, std::span<const SourceId> replaced,
                                    const Incoming& incoming) {
  Verdict verdict;
  const std::vector<Copy*> noted = note(sources);
  if (lacks_digests_ && !noted.empty()) judge_by_contents(noted, replaced, incoming, verdict);
  for (Copy* added : noted) {
    added->was_read = added->is_first_hand();
    if (!stays(*added, verdict)) continue;
    judge_same_bytes(*added, replaced, verdict);
    judge_versions(*added, replaced, verdict);
    warn_of_namesake(*added, replaced, verdict);
  }
  sort_and_list_once(verdict.outdated);
  return verdict;
}

bool Originals::is_present(const Copy& copy, std::span<const SourceId> replaced) const {
  return std::ranges::any_of(copy.sources, [&](SourceId source) {
    return !std::ranges::binary_search(replaced, source) && space_.count_statements(source) != 0;
  });
}

void Originals::judge_by_contents(std::span<Copy* const> added, std::span<const SourceId> replaced,
                                  const Incoming& incoming, Verdict& verdict) {
  std::vector<Copy*> earlier;
  for (auto& [key, copy] : copies_) {
    const auto is_rival = [&, &other = copy](const Copy* one) { return needs_contents(*one, other); };
    if (copy.carrier != added[0]->carrier && std::ranges::any_of(added, is_rival) &&
        is_present(copy, replaced))
      earlier.push_back(&copy);
  }
  if (earlier.empty()) return;
  for (Copy* copy : earlier) {
    if (copy->contents) continue;
    ContentsHasher hasher;
    for (const SourceId source : copy->sources) space_.visit_statements(source, std::ref(hasher));
    copy->contents = hasher.finish();
  }
  std::vector<ContentsHasher> hashers(added.size());
  std::unordered_map<SourceId, ContentsHasher*> hasher_of;
  for (std::size_t at = 0; at < added.size(); ++at) {
    for (const SourceId source : added[at]->sources) hasher_of[source] = &hashers[at];
  }
  incoming([&](AtomId atom, const Statement& said, std::span<const float> bins) {
    if (const auto found = hasher_of.find(said.source); found != hasher_of.end())
      (*found->second)(atom, said, bins);
  });
  for (std::size_t at = 0; at < added.size(); ++at) {
    added[at]->contents = hashers[at].finish();
    for (const Copy* other : earlier) {
      if (needs_contents(*added[at], *other) && stays(*added[at], verdict) && stays(*other, verdict))
        compare_contents(*added[at], *other, verdict);
    }
  }
}

// The same bytes count once in any case. A citation or an old path is dropped all the same, since it would
// count beside the file once that is edited and loaded again.
void Originals::judge_same_bytes(const Copy& added, std::span<const SourceId> replaced,
                                 Verdict& verdict) const {
  for (auto [at, end] = by_digest_.equal_range(added.file.digest); at != end; ++at) {
    const Copy& other = *at->second;
    if (&other == &added || !(added.is_first_hand() || other.is_first_hand()) || !is_present(other, replaced))
      continue;
    if (!added.is_first_hand()) return drop(added, verdict);
    if (other.is_first_hand() && is_there(other.carrier)) {
      return verdict.warnings.push_back(
          {fmt::format("it has the same bytes as {}, so the two count once", shown_source(other.carrier)),
           {shown_source(added.carrier)}});
    }
    drop(other, verdict);
  }
}

void Originals::judge_versions(const Copy& added, std::span<const SourceId> replaced,
                               Verdict& verdict) const {
  std::vector<const Copy*> rivals;
  for (const std::uint64_t place : places_of(added.file)) {
    for (auto [at, end] = by_place_.equal_range(place); at != end; ++at) {
      if (at->second->file.digest != added.file.digest && is_present(*at->second, replaced) &&
          stays(*at->second, verdict))
        rivals.push_back(at->second);
    }
  }
  for (const Copy* rival : rivals) {
    const auto [older, newer] = is_newer(added, *rival) ? std::pair(rival, &added) : std::pair(&added, rival);
    drop(*older, verdict);
    verdict.successors.emplace(older, newer);
    if (older == &added) return;
  }
}

// A file that was both moved and edited looks like any other file of its name.
void Originals::warn_of_namesake(const Copy& added, std::span<const SourceId> replaced,
                                 Verdict& verdict) const {
  for (auto [at, end] = by_file_name_.equal_range(file_name_of(added.file)); at != end; ++at) {
    const Copy& other = *at->second;
    if (!(added.is_lost || other.is_lost) || other.file.digest == added.file.digest ||
        !is_present(other, replaced) || !stays(other, verdict) || !stays(added, verdict))
      continue;
    return verdict.warnings.push_back(
        {fmt::format(
             "{} and {} both count; if they are two versions of a file that has moved, retract the older",
             shown_source(other.file.path), shown_source(added.file.path)),
         {shown_source(added.carrier)}});
  }
}

void Originals::warn_of_differences(Verdict& verdict) const {
  std::vector<Warning> warnings;
  for (const auto& [older, newer] : verdict.successors) {
    const std::vector<std::uint64_t> kept = statement_hashes(space_, *newer);
    const auto differing = std::ranges::count_if(statement_hashes(space_, *older), [&](std::uint64_t hash) {
      return !std::ranges::binary_search(kept, hash);
    });
    if (differing == 0) continue;
    warnings.push_back(
        {fmt::format(
             "{} of the statements that it cites from {} are no longer in that file, and were left out",
             differing, shown_source(newer->file.path)),
         {older->is_first_hand() ? "the open base" : shown_source(older->carrier)}});
  }
  std::ranges::sort(warnings, {},
                    [](const Warning& one) { return std::tie(one.position.file, one.message); });
  verdict.warnings.insert(verdict.warnings.end(), warnings.begin(), warnings.end());
}

std::set<std::string> Originals::carriers_from(const std::string& path) const {
  const auto found = carriers_by_place_.find(place_of(path));
  return found == carriers_by_place_.end() ? std::set<std::string>() : found->second;
}

}  // namespace credence
