// What the parts of the module credence._core share. The package around it, in Python, is what users see.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/set.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "result.hpp"

namespace credence::python {

namespace nb = nanobind;

/// A message may quote a path or a line that is not UTF-8.
[[nodiscard]] nb::str lenient_text(std::string_view text);
/// The arguments of credence.Error and CredenceWarning: text, message, file, line and column.
[[nodiscard]] nb::tuple arguments_of(const Position& position, const std::string& message);
[[nodiscard]] nb::list to_python(std::span<const Warning> warnings);

void bind_errors();
void bind_answers(nb::module_& module);
void bind_results(nb::module_& module);
void bind_knowledge_base(nb::module_& module);

}  // namespace credence::python
