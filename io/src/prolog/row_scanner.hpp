// Most of a large program is facts whose arguments are plain names and numbers. Once the parser has read one
// such fact of a predicate, this takes later ones as rows. At anything else it hands back to the parser, so
// it has no errors of its own.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "credence/atomspace/flat_map.hpp"
#include "credence/io/batch.hpp"

namespace credence::prolog {

/// For one thread, and all the stretches that it reads of one text.
class alignas(64) RowScanner {
 public:
  /// A plain fact that the parser has read.
  struct Example {
    std::string_view opening;  ///< such as "road("
    std::uint32_t arity;
    std::size_t claim;
  };

  struct Scanned {
    std::size_t end = 0;      ///< of the last fact
    std::uint32_t lines = 0;  ///< that were passed
  };

  /// Starts on the text from `begin` to `end`, which goes into a new batch.
  void start(std::string_view text, std::size_t begin, std::size_t end);
  /// The example ends at `at`. Adds runs for the facts that follow it.
  Scanned scan(std::size_t at, const Example& example, std::vector<Batch::Run>& runs);

 private:
  struct Relation {
    Example example;
    std::size_t run;     ///< its latest, counting from 1
    std::uint32_t rows;  ///< in that run
  };

  /// An argument as it is written.
  struct Token {
    std::string_view text;
    std::uint64_t key;  ///< its bytes if they fit, and else their hash
    std::size_t run;
  };

  struct Slot {
    std::uint64_t key = 0;
    std::uint32_t size = 0;  ///< 0 in an empty slot
    Batch::Ref node{};
  };

  /// Null unless the text opens like one of the examples.
  Relation* relation_at(const char* at, Relation* likely);
  const char* scan_arguments(const char* at, std::size_t arity, std::size_t run);
  void add_cells(std::vector<Batch::Run>& runs);
  [[nodiscard]] std::size_t home_of(std::uint64_t key) const { return key * 0x9e3779b97f4a7c15U >> shift_; }
  Batch::Ref node_of(const Token& token);
  Batch::Ref add_node(const Token& token, Slot& slot);

  const char* text_ = nullptr;
  const char* limit_ = nullptr;                    ///< just after the last line end of the stretch
  FlatMap<std::string_view, Relation> relations_;  ///< by opening
  std::shared_ptr<Batch> names_;
  // A hash table of the tokens so far, with linear probing, so that each becomes a node once.
  UnfilledVector<Slot> slots_{2, Slot{}};
  unsigned shift_ = 63;
  std::size_t used_ = 0;
  std::vector<const char*> spellings_;  ///< by node, of those whose key is a hash
  std::vector<Token> tokens_;           ///< that wait for their slots to be fetched
};

}  // namespace credence::prolog
