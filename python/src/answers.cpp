// Answers, one at a time and as NumPy columns that take over the library's memory.
#include <nanobind/ndarray.h>

#include "binding.hpp"
#include "credence/atomspace/ids.hpp"
#include "long_call.hpp"

namespace credence::python {
namespace {

/// `owner` keeps `values` alive.
template <class Number>
nb::object array_of(const Number* values, std::initializer_list<std::size_t> shape, nb::handle owner) {
  return nb::ndarray<nb::numpy, const Number>(values, shape, owner).cast(nb::rv_policy::reference);
}

template <class Value>
std::pair<const Value&, nb::capsule> hand_over(Value value) {
  const auto* held = new Value(std::move(value));
  return {*held, nb::capsule(held, [](void* dropped) noexcept { delete static_cast<Value*>(dropped); })};
}

/// A few rows take less time than letting go of the interpreter lock, and no column takes a lock of the base.
template <class Make>
auto column_of(const Answers& answers, const Make& make) {
  constexpr std::size_t few = 256;
  return answers.size() <= few ? make() : released(make);
}

nb::dict numbers_of(const Answers& answers) {
  const auto [numbers, owner] = hand_over(column_of(answers, [&] { return number_columns(answers); }));
  nb::dict columns;
  columns["query"] = array_of(numbers.query.data(), {answers.size()}, owner);
  for (const auto& [name, column] : {std::pair{"strength", &numbers.strength},
                                     {"confidence", &numbers.confidence},
                                     {"count", &numbers.count},
                                     {"low", &numbers.low},
                                     {"high", &numbers.high},
                                     {"asserted_strength", &numbers.asserted_strength},
                                     {"asserted_confidence", &numbers.asserted_confidence},
                                     {"error", &numbers.error}}) {
    columns[name] = array_of(column->data(), {answers.size()}, owner);
  }
  columns["method"] =
      array_of(reinterpret_cast<const std::uint8_t*>(numbers.method.data()), {answers.size()}, owner);
  columns["histogram"] = array_of(numbers.histogram.data(), {answers.size(), numbers.bins}, owner);
  columns["instantaneous"] = array_of(numbers.instantaneous.data(), {answers.size(), numbers.bins}, owner);
  return columns;
}

nb::object draws_of(const Answers& answers) {
  const RawDraws draws = raw_draws(answers);
  return array_of(draws.values.data(), {answers.size(), draws.chains, draws.draws},
                  hand_over(answers).second);
}

nb::bytes bytes_of(const Histogram& histogram) {
  return nb::bytes(histogram.data(), histogram.size() * sizeof(float));
}

/// In the order in which credence.answers takes them.
nb::tuple row_of(const Answers& answers, std::size_t index) {
  const Answer answer = answers[index];
  nb::list bindings;
  for (const auto& [variable, atom, name] : answer.bindings)
    bindings.append(nb::make_tuple(variable, atom, name));
  const auto asserted = answer.asserted
                            ? std::optional(std::pair(answer.asserted->strength, answer.asserted->confidence))
                            : std::nullopt;
  return nb::make_tuple(answer.query, answer.atom, bindings, answer.strength, answer.confidence, answer.count,
                        std::pair(answer.interval.low, answer.interval.high), bytes_of(answer.histogram),
                        bytes_of(answer.instantaneous), asserted, answer.text, name_of(answer.method),
                        answer.error);
}

}  // namespace

void bind_answers(nb::module_& module) {
  nb::list methods;
  for (std::size_t method = 0; method <= index_of(Method::Estimated); ++method)
    methods.append(name_of(static_cast<Method>(method)));
  module.attr("methods") = methods;

  nb::class_<Answers>(module, "Answers")
      .def("__len__", &Answers::size)
      .def("row", row_of)
      .def("numbers", numbers_of)
      .def("draws", draws_of)
      .def("atoms",
           [](const Answers& answers) { return column_of(answers, [&] { return atom_column(answers); }); })
      .def("texts",
           [](const Answers& answers) {
             return column_of(answers, [&] { return atom_column(answers, AtomForm::Brief); });
           })
      .def("first_labelled",
           [](const Answers& answers) {
             return released([&] { return atom_column(answers, AtomForm::Labelled, shown_rows); });
           })
      .def("bindings",
           [](const Answers& answers, bool names) {
             return column_of(answers, [&] {
               return binding_columns(answers, names ? AtomForm::Name : AtomForm::Atomese);
             });
           })
      .def("unanswered", [](const Answers& answers) {
        nb::list rows;
        for (const auto& [query, atom, reason, text] : answers.unanswered())
          rows.append(nb::make_tuple(query, atom, reason));
        return rows;
      });
}

}  // namespace credence::python
