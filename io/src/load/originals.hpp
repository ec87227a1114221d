// Keeps one version of each source file in a space, whether the file was loaded or is only cited by a base
// or an export. docs/formats.md gives the rules, under Sources.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "credence/atomspace/atom_space.hpp"
#include "credence/io/reader.hpp"

namespace credence {

class Originals {
 public:
  /// Hashes of what a copy says. They stand in for the digest, which version 1 did not store.
  struct Contents {
    std::uint64_t atoms = 0;
    std::uint64_t statements = 0;
    std::uint64_t lines = 0;  ///< the statements with their lines
  };
  /// Visits the statements of a load that are yet to be added.
  using Incoming = std::function<void(const AtomSpace::StatementVisitor&)>;

  /// What one carrier holds of one version of a file.
  struct Copy {
    FileVersion file;
    std::string carrier;
    std::vector<SourceId> sources;
    bool is_lost = false;   ///< no file was at its path when it came
    bool was_read = false;  ///< from the file itself, since this space was made

    std::optional<Contents> contents;  ///< once they were needed

    [[nodiscard]] bool is_first_hand() const { return file.path == carrier; }
  };

  struct Verdict {
    std::vector<SourceId> outdated;  ///< sorted; some may be of the load itself
    /// Each cited version that gives way, and the one that stays.
    std::map<const Copy*, const Copy*> successors;
    std::vector<Warning> warnings;
  };

  explicit Originals(const AtomSpace& space) : space_(space) {}

  /// Takes note of the sources of one load, and returns the copies that they belong to.
  std::vector<Copy*> note(std::span<const SourceId> sources);
  /// The same, before their statements are added and the sorted `replaced` are retracted. Throws an Error if
  /// it cannot be told which of two versions is the newer.
  [[nodiscard]] Verdict judge(std::span<const SourceId> sources, std::span<const SourceId> replaced,
                              const Incoming& incoming);
  /// Once the statements are added: warns where an outdated version said what its successor does not.
  void warn_of_differences(Verdict& verdict) const;

  /// The names of the carriers that were once loaded from this path. They differ from it in a base that
  /// moved.
  [[nodiscard]] std::set<std::string> carriers_from(const std::string& path) const;

 private:
  [[nodiscard]] bool is_present(const Copy& copy, std::span<const SourceId> replaced) const;
  void judge_by_contents(std::span<Copy* const> added, std::span<const SourceId> replaced,
                         const Incoming& incoming, Verdict& verdict);
  void judge_same_bytes(const Copy& added, std::span<const SourceId> replaced, Verdict& verdict) const;
  void judge_versions(const Copy& added, std::span<const SourceId> replaced, Verdict& verdict) const;
  void warn_of_namesake(const Copy& added, std::span<const SourceId> replaced, Verdict& verdict) const;

  const AtomSpace& space_;
  bool lacks_digests_ = false;
  /// By carrier, path, digest and place.
  std::map<std::tuple<std::string, std::string, std::uint64_t, std::uint64_t>, Copy> copies_;
  std::unordered_multimap<std::uint64_t, const Copy*> by_digest_;
  std::unordered_multimap<std::uint64_t, const Copy*> by_place_;
  std::unordered_multimap<std::string, const Copy*> by_file_name_;
  std::unordered_map<std::uint64_t, std::set<std::string>> carriers_by_place_;
};

}  // namespace credence
