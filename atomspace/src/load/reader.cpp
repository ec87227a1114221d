// Picks the parser for an input, and applies what it says in place of what it said before.
#include "credence/atomspace/reader.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <set>

#include "formats/atomese_parser.hpp"
#include "formats/parsers.hpp"
#include "load/batch_writer.hpp"
#include "load/originals.hpp"
#include "text/input.hpp"

namespace credence {
namespace {

enum class Effect : bool { Add, Replace };

std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

/// Whether a variable of the atom is declared nowhere in it, and so asks for a value.
bool has_free_variables(const AtomSpace& space, AtomId atom) {
  std::set<AtomId> seen;
  std::set<AtomId> declared;
  for (std::vector<AtomId> pending{atom}; !pending.empty();) {
    const AtomId next = pending.back();
    pending.pop_back();
    if (!space.has_variables(next) || !seen.insert(next).second) continue;
    const Type type = space.type(next);
    const std::span<const AtomId> children = space.children(next);
    if (type == Type::VariableList || type == Type::VariableSet) {
      declared.insert(children.begin(), children.end());
    } else if (type == Type::TypedVariable || type == Type::ForAll || type == Type::Exists ||
               type == Type::Lambda || type == Type::ImplicationScope) {
      declared.insert(children.front());
    }
    pending.insert(pending.end(), children.begin(), children.end());
  }
  return std::any_of(seen.begin(), seen.end(), [&](AtomId part) {
    return space.type(part) == Type::Variable && !declared.contains(part);
  });
}

}  // namespace

struct Reader::State {
  AtomSpace& space;
  Definitions definitions;
  bool has_read_metta = false;

  /// `buffer` holds the text, and is released as soon as it is parsed.
  LoadReport load(std::string_view text, Buffer buffer, const Source& source, Format format,
                  const ReadOptions& options, Effect effect) {
    if (!(options.default_confidence >= 0 && options.default_confidence <= 1)) {
      throw Error(Error::Kind::Usage, "the default confidence must lie in [0, 1]");
    }
    AtomeseScope scope{definitions};
    Parsed parsed =
        parse({without_byte_order_mark(text), source.file, source.name, options, space.k()}, format, scope);
    if (parsed.stopped) return {.source = source.name, .stopped = parsed.stopped};
    buffer = Buffer();
    LoadReport report = apply(std::move(parsed), source, effect);
    for (auto& [name, definition] : scope.fresh) definitions.insert_or_assign(name, std::move(definition));
    has_read_metta = has_read_metta || format == Format::Metta;
    return report;
  }

  static Parsed parse(const Document& document, Format format, AtomeseScope& scope) {
    switch (format) {
      case Format::Metta:
        return parse_metta(document);
      case Format::Tsv:
      case Format::Csv:
        return parse_table(document);
      case Format::NTriples:
      case Format::Turtle:
        return parse_rdf(document, format);
      case Format::JsonLines:
        return parse_json_lines(document);
      default:
        return parse_atomese(document, scope);
    }
  }

  LoadReport apply(Parsed parsed, const Source& source, Effect effect) {
    LoadReport report{.source = source.name, .warnings = std::move(parsed.warnings)};
    BatchWriter writer(space, std::move(parsed.batches), source);
    if (effect == Effect::Replace) {
      std::vector<SourceId> replaced = space.find_sources(source.name);
      std::erase_if(replaced, [&](SourceId old) { return space.source_info(old).carrier != source.name; });
      report.retracted = space.retract(replaced);
    }
    writer.add_statements(report);
    prefer_originals(space, source.name, report);
    for (AtomId& question : report.questions) {
      if (!has_free_variables(space, question)) question = space.find_rule(question);
    }
    return report;
  }
};

std::string source_name_of(const std::string& path) {
  if (path == "-") return std::string(standard_input);
  std::error_code error;
  const auto resolved = std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
  return error ? path : resolved.string();
}

Reader::Reader(AtomSpace& space) : state_(std::make_unique<State>(State{space})) {}

Reader::~Reader() = default;

LoadReport Reader::load_file(const std::string& path, const ReadOptions& options) {
  const std::string name = source_name_of(path);
  const Source source{name, name, shown_name(path)};
  Buffer buffer = decode_text(read_input(path), source.file);
  const std::string_view text = buffer.view();
  const Format format =
      options.format.value_or(format_of(path).value_or(format_of_content(without_byte_order_mark(text))));
  return state_->load(text, std::move(buffer), source, format, options, Effect::Replace);
}

LoadReport Reader::load_text(std::string_view text, const std::string& source, const ReadOptions& options) {
  return state_->load(text, {}, {source, source, source}, options.format.value_or(Format::Atomese), options,
                      Effect::Replace);
}

LoadReport Reader::tell(std::string_view text, const std::string& source, const ReadOptions& options) {
  return state_->load(text, {}, {source, source, source}, options.format.value_or(Format::Atomese), options,
                      Effect::Add);
}

LoadReport Reader::tell(Batch batch, const std::string& source) {
  for (const Batch::Claim& claim : batch.claims()) check_value(claim.value);
  Parsed parsed;
  parsed.batches.push_back(std::move(batch));
  return state_->apply(std::move(parsed), {source, source, source}, Effect::Add);
}

std::vector<AtomId> Reader::parse_questions(std::string_view text, const std::string& origin) {
  using Purpose = AtomeseScope::Purpose;
  const ReadOptions options;
  AtomeseScope scope{state_->definitions,
                     state_->has_read_metta ? Purpose::MettaQuestions : Purpose::Questions};
  Parsed parsed =
      parse_atomese({without_byte_order_mark(text), origin, origin, options, state_->space.k()}, scope);
  return state_->apply(std::move(parsed), {}, Effect::Add).questions;
}

std::vector<AtomId> Reader::read_questions(const std::string& path) {
  return parse_questions(decode_text(read_input(path), shown_name(path)).view(), shown_name(path));
}

}  // namespace credence
