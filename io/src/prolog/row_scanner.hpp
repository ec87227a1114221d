// Most of a large program is facts of one predicate, one on each line, whose arguments are plain names and
// numbers. After the parser has read one such fact, this takes those that follow as rows. At anything else it
// hands back to the parser, so it has no errors of its own.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "credence/io/batch.hpp"

namespace credence::prolog {

/// For one thread, and all the stretches that it reads of one text.
class alignas(64) RowScanner {
 public:
  /// A fact that opens with `opening`, such as "road(", ends at `at`. Adds to `run` those of the next lines
  /// that start before `end`, and returns where the last of them ends.
  std::size_t scan(std::string_view text, std::size_t at, std::size_t end, std::string_view opening,
                   Batch::Run& run);

 private:
  /// An argument as it is written.
  struct Token {
    std::string_view text;
    std::uint64_t key;  ///< its bytes if they fit, and else their hash
  };

  struct Slot {
    std::uint64_t key = 0;
    std::uint32_t size = 0;  ///< 0 in an empty slot
    Batch::Ref node{};
  };

  const char* scan_row(const char* at, const char* limit, std::string_view opening, std::size_t arity);
  [[nodiscard]] std::size_t home_of(std::uint64_t key) const { return key * 0x9e3779b97f4a7c15U >> shift_; }
  Batch::Ref node_of(const Token& token);
  Batch::Ref add_node(const Token& token, Slot& slot);

  std::shared_ptr<Batch> names_;
  // A hash table of the tokens so far, with linear probing, so that each becomes a node once.
  UnfilledVector<Slot> slots_{2, Slot{}};
  unsigned shift_ = 63;
  std::size_t used_ = 0;
  std::vector<const char*> spellings_;  ///< by node, of those whose key is a hash
  std::vector<Token> tokens_;           ///< that wait for their slots to be fetched
};

}  // namespace credence::prolog
