// Numbers the sources, and ends each line with its mark.
#include "credence/io/statement_writer.hpp"

#include "credence/io/times.hpp"
#include "formats/atomese_writer.hpp"
#include "formats/export_marks.hpp"
#include "formats/lexer.hpp"
#include "parsing/citations.hpp"
#include "parsing/source_name.hpp"
#include "prolog/clause_writer.hpp"
#include "text/numbers.hpp"

namespace credence {

StatementWriter::StatementWriter(const AtomSpace& space, Format format, const std::string& path)
    : space_(&space), format_(format) {
  const Citations citations(holder_at(path));
  for (const SourceId source : space.sources()) {
    std::string name = citations.write_name(space.source_info(source));
    if (names_.empty() || names_.back() != name) names_.push_back(std::move(name));
    number_of_source_.resize(std::max(number_of_source_.size(), index_of(source) + 1));
    number_of_source_[index_of(source)] = static_cast<std::uint32_t>(names_.size());
  }
}

void StatementWriter::append_header(std::string& out) const {
  for (std::size_t at = 0; at < names_.size(); ++at) {
    (out += comment()) += source_mark;
    append_number(out, at + 1);
    out += ' ';
    append_quoted(out, names_[at]);
    out += '\n';
  }
  if (space_->k() == 1) return;
  append_number((out += comment()) += k_mark, space_->k());
  out += '\n';
}

void StatementWriter::append_statement(std::string& out, AtomId atom, const Statement& statement,
                                       std::span<const float> histogram) const {
  open_line(out, atom, statement, histogram);
  out += from_mark;
  append_number(out, number_of_source_.at(index_of(statement.source)));
  if (format_ == Format::Prolog && statement.cause != 0)
    append_number(out.append(cause_mark), statement.cause);
  if (statement.time != Time::none) append_time(out.append(" ").append(time_mark), statement.time);
  out += '\n';
}

void StatementWriter::append_evidence(std::string& out, AtomId atom) const {
  space_->visit_statements(atom, [&](const auto&... said) { append_statement(out, said...); });
}

void StatementWriter::append_conclusion(std::string& out, AtomId atom, TruthValue value) const {
  open_line(out, atom, {value}, {});
  out += conclusion_mark;
  out += '\n';
}

void StatementWriter::append_unmarked(std::string& out, AtomId atom, const Statement& statement,
                                      std::span<const float> histogram) const {
  if (format_ == Format::Prolog) {
    prolog::append_statement(out, *space_, atom, statement, histogram);
  } else {
    append_valued_atom(out, *space_, atom, statement, histogram);
  }
  out += '\n';
}

void StatementWriter::open_line(std::string& out, AtomId atom, const Statement& statement,
                                std::span<const float> histogram) const {
  append_unmarked(out, atom, statement, histogram);
  out.back() = ' ';
  out += comment();
}

}  // namespace credence
