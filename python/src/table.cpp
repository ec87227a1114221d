// Arrays are read where they lie. Only Python's own strings are copied, since they need the interpreter lock.
#include "table.hpp"

#include <boost/locale/utf.hpp>
#include <cstring>
#include <memory>

namespace credence::python {
namespace {

/// Holds a one-dimensional array in place. It may be strided, and need not be aligned.
class Buffer {
 public:
  explicit Buffer(nb::handle array) {
    if (PyObject_GetBuffer(array.ptr(), &view_, PyBUF_RECORDS_RO) != 0) throw nb::python_error();
  }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() { PyBuffer_Release(&view_); }

  [[nodiscard]] std::size_t size() const { return view_.shape[0]; }
  [[nodiscard]] std::size_t item_bytes() const { return view_.itemsize; }
  /// The letter of the struct module.
  [[nodiscard]] char code() const { return std::string_view(view_.format).back(); }
  [[nodiscard]] const char* at(std::size_t row) const {
    return static_cast<const char*>(view_.buf) + static_cast<Py_ssize_t>(row) * view_.strides[0];
  }
  template <class Item>
  [[nodiscard]] Item read(std::size_t row) const {
    Item item;
    std::memcpy(&item, at(row), sizeof(Item));
    return item;
  }

 private:
  Py_buffer view_{};
};

using SharedBuffer = std::shared_ptr<const Buffer>;

template <class Number>
TableColumn::Cells number_cells(const SharedBuffer& numbers) {
  return [numbers](std::size_t row, std::string& scratch) {
    return TableColumn::text_of(numbers->read<Number>(row), scratch);
  };
}

/// NumPy's `U` type: code points, padded with zeros.
TableColumn::Cells wide_cells(const SharedBuffer& texts) {
  return [texts](std::size_t row, std::string& scratch) -> std::string_view {
    const std::size_t bytes = texts->item_bytes();
    if (scratch.size() < bytes) scratch.resize(bytes);
    char* end = scratch.data();
    for (const char *next = texts->at(row), *last = next + bytes; next != last; next += sizeof(char32_t)) {
      char32_t point = 0;
      std::memcpy(&point, next, sizeof point);
      if (point < 0x80) [[likely]] {
        *end++ = static_cast<char>(point);
      } else {
        end = boost::locale::utf::utf_traits<char>::encode(point, end);
      }
    }
    while (end != scratch.data() && end[-1] == 0) --end;
    return {scratch.data(), end};
  };
}

/// Arrow's large strings: where each starts, and their bytes.
TableColumn arrow_column(std::string name, const SharedBuffer& starts, const SharedBuffer& bytes) {
  return {std::move(name), starts->size() - 1, [starts, bytes](std::size_t row, std::string& /*scratch*/) {
            return std::string_view(bytes->at(starts->read<std::int64_t>(row)),
                                    bytes->at(starts->read<std::int64_t>(row + 1)));
          }};
}

/// `object_at` lends the object in a row.
template <class ObjectAt>
TableColumn copied_column(std::string name, std::size_t rows, const ObjectAt& object_at, nb::handle spell) {
  struct Copies {
    std::string bytes;
    std::vector<std::size_t> starts{0};
  };
  auto texts = std::make_shared<Copies>();
  constexpr std::size_t usual_bytes = 16;
  texts->bytes.reserve(rows * usual_bytes);
  texts->starts.reserve(rows + 1);
  for (std::size_t row = 0; row < rows; ++row) {
    PyObject* cell = object_at(row);
    nb::object spelling;
    if (!PyUnicode_Check(cell)) cell = (spelling = spell(nb::borrow(cell))).ptr();
    Py_ssize_t size = 0;
    const char* bytes = PyUnicode_AsUTF8AndSize(cell, &size);
    if (bytes == nullptr) throw nb::python_error();
    texts->starts.push_back(texts->bytes.append(bytes, size).size());
  }
  return {std::move(name), rows, [texts](std::size_t row, std::string& /*scratch*/) {
            return std::string_view(&texts->bytes[texts->starts[row]], &texts->bytes[texts->starts[row + 1]]);
          }};
}

TableColumn view_column(std::string name, nb::handle cells, nb::handle spell) {
  if (nb::isinstance<nb::str>(cells)) return {std::move(name), nb::cast<std::string>(cells)};
  if (nb::isinstance<nb::tuple>(cells))
    return arrow_column(std::move(name), std::make_shared<Buffer>(cells[0]),
                        std::make_shared<Buffer>(cells[1]));
  if (nb::isinstance<nb::list>(cells)) {
    const auto item = [&](std::size_t row) {
      PyObject* object = PyList_GetItem(cells.ptr(), static_cast<Py_ssize_t>(row));
      return object != nullptr ? object : throw nb::python_error();
    };
    return copied_column(std::move(name), nb::len(cells), item, spell);
  }
  const auto array = std::make_shared<const Buffer>(cells);
  switch (array->code()) {
    case 'O':
      return copied_column(
          std::move(name), array->size(),
          [&](std::size_t row) { return static_cast<PyObject*>(array->read<void*>(row)); }, spell);
    case 'w':
      return {std::move(name), array->size(), wide_cells(array)};
    case 'f':
      return {std::move(name), array->size(), number_cells<float>(array)};
    case 'd':
      return {std::move(name), array->size(), number_cells<double>(array)};
    case 'l':
    case 'q':
      return {std::move(name), array->size(), number_cells<std::int64_t>(array)};
    default:
      throw nb::type_error("a column has cells of an unknown type");
  }
}

}  // namespace

std::vector<TableColumn> view_columns(const nb::list& columns, nb::handle spell) {
  std::vector<TableColumn> views;
  for (const nb::handle column : columns)
    views.push_back(view_column(nb::cast<std::string>(column[0]), nb::object(column[1]), spell));
  return views;
}

}  // namespace credence::python
