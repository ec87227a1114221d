// Turns the library's errors and warnings into those of credence.errors.
#include <array>

#include "binding.hpp"
#include "credence/atomspace/ids.hpp"

namespace credence::python {

nb::str lenient_text(std::string_view text) {
  PyObject* decoded = PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "backslashreplace");
  if (decoded == nullptr) throw nb::python_error();
  return nb::steal<nb::str>(decoded);
}

nb::tuple arguments_of(const Position& position, const std::string& message) {
  const auto known = [](std::uint32_t number) { return number == 0 ? std::nullopt : std::optional(number); };
  return nb::make_tuple(lenient_text(describe(position, message)), lenient_text(message),
                        position.file.empty() ? nb::none() : nb::object(lenient_text(position.file)),
                        known(position.line), known(position.column));
}

nb::list to_python(std::span<const Warning> warnings) {
  nb::list list;
  for (const Warning& warning : warnings) list.append(arguments_of(warning.position, warning.message));
  return list;
}

void bind_errors() {
  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const Error& error) {
      constexpr std::array by_kind{"UsageError", "InputError", "LimitError", "FileError"};
      const nb::object type =
          nb::module_::import_("credence.errors").attr(by_kind.at(index_of(error.kind())));
      PyErr_SetObject(type.ptr(), arguments_of(error.position(), error.message()).ptr());
    }
  });
}

}  // namespace credence::python
