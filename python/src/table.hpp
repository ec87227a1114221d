// Python's columns as those of the library, which its threads read without the interpreter lock.
#pragma once

#include <string>
#include <vector>

#include "binding.hpp"

namespace credence::python {

/// `columns` holds pairs of a name and cells, in one of the forms that credence._tables gives. `spell` makes
/// a str of any other object in a cell. Make and drop the result under the interpreter lock.
[[nodiscard]] std::vector<TableColumn> view_columns(const nb::list& columns, nb::handle spell);

}  // namespace credence::python
