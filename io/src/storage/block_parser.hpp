// The first step in reading a block of credence.proto, which needs no other block.
#pragma once

#include <google/protobuf/arena.h>

#include <string_view>
#include <utility>

#include "credence/io/batch.hpp"
#include "storage/header.hpp"

namespace credence {
namespace schema {
class Block;
}

/// A block that has been parsed, and measured so that its place in a batch is known before it is decoded.
struct ParsedBlock {
  const schema::Block* message = nullptr;
  Batch::Sizes sizes;
  /// Its links hold no atom with this number or a later one.
  std::size_t member_limit = 0;
  /// The file that first held the statements of sources that name none, as it is cited.
  std::string_view original;
};

/// Owns the messages that it parses. Any threads may use it at once.
class BlockParser {
 public:
  BlockParser();

  /// Throws an Error without a position, unless `record` is a serialised Record that holds a block.
  [[nodiscard]] ParsedBlock parse(std::string_view record);

 private:
  google::protobuf::Arena arena_;
};

// Whatever a block says of its own positions and lengths goes through these.

inline void expect_fit(bool holds) {
  if (!holds) refuse_damaged("a block does not fit together");
}

template <class Items>
const auto& item_at(const Items& items, std::size_t position) {
  expect_fit(position < static_cast<std::size_t>(items.size()));
  return items.begin()[static_cast<std::ptrdiff_t>(position)];
}

/// Moves the start of a span or a string view past `size` items, and returns those.
template <class View>
View take_front(View& rest, std::size_t size) {
  expect_fit(size <= rest.size());
  return {std::exchange(rest, View(rest.data() + size, rest.size() - size)).data(), size};
}

}  // namespace credence
