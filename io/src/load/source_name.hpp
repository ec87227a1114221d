// The names of sources, which every format must be able to write and read back.
#pragma once

#include <string_view>

namespace credence {

/// Throws an Error unless the name is UTF-8 text, and not empty.
void check_source_name(std::string_view name);

}  // namespace credence
