// PEGTL, and one name for its input from memory, which its versions 3 and 4 spell differently.
#pragma once

#include <string_view>
#include <tao/pegtl.hpp>

namespace credence {

namespace peg = tao::pegtl;

/// It keeps no count of lines: `current()` is the place.
[[nodiscard]] inline auto peg_input(std::string_view text) {
#if TAO_PEGTL_VERSION_MAJOR >= 4
  return peg::view_input<peg::lf_crlf>(text);
#else
  return peg::memory_input<peg::tracking_mode::lazy, peg::eol::lf_crlf, const char*>(text, "");
#endif
}

}  // namespace credence
