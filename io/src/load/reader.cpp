// Parses an input, and hands what it says to the editor.
#include "credence/io/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>
#include <set>

#include "credence/io/store_file.hpp"
#include "credence/io/syntax.hpp"
#include "credence/io/table_column.hpp"
#include "load/dispatch.hpp"
#include "load/editor.hpp"
#include "load/name_resolver.hpp"
#include "parsing/source_name.hpp"
#include "prolog/shapes.hpp"
#include "prolog/short_form.hpp"
#include "text/input.hpp"

namespace credence {
namespace {

using Effect = Editor::Effect;

std::uint64_t random_id() {
  std::random_device device;
  return std::uniform_int_distribution<std::uint64_t>(1)(device);
}

/// Whether a variable of the atom is declared nowhere in it, and so asks for a value.
bool asks_for_values(const AtomSpace& space, AtomId atom) {
  std::set<AtomId> seen;
  std::set<AtomId> declared;
  for (std::vector<AtomId> pending{atom}; !pending.empty();) {
    const AtomId next = pending.back();
    pending.pop_back();
    if (!space.has_variables(next) || !seen.insert(next).second) continue;
    const Type type = space.type(next);
    if (type == Type::CausalRule) continue;
    const std::span<const AtomId> children = space.children(next);
    if (type == Type::VariableList || type == Type::VariableSet) {
      declared.insert(children.begin(), children.end());
    } else if (type == Type::TypedVariable || type == Type::ForAll || type == Type::Exists ||
               type == Type::Lambda || type == Type::ImplicationScope) {
      if (!children.empty()) declared.insert(children.front());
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
  Editor editor{space};
  NameResolver names{space};
  Definitions definitions;
  bool has_read_metta = false;
  std::map<std::string, std::uint64_t> own_ids;

  /// A default name gets an id of its own, so that it stays apart from the same name in another base. It is
  /// random, since two bases that were told the same are still two witnesses.
  Source source_named(const std::string& name) {
    check_source_name(name);
    if (!is_default_source(name)) return {name, name, name};
    const auto [own, fresh] = own_ids.try_emplace(name);
    if (fresh) own->second = random_id();
    return {name, name, name, own->second};
  }

  /// Applies what `parse(document, scope)` gives.
  template <class Parse>
  LoadReport load(Source source, const ReadOptions& options, Effect effect, const Parse& parse) {
    if (!(options.default_confidence >= 0 && options.default_confidence <= 1)) {
      throw Error(Error::Kind::Usage, "the default confidence must lie in [0, 1]");
    }
    AtomeseScope scope{definitions};
    Parsed parsed = parse(Document{{}, source.file, source.name, options, space.k()}, scope);
    if (parsed.stopped) return {.source = source.name, .stopped = parsed.stopped};
    if (parsed.digest != 0) {
      source.id = parsed.digest;
      if (source.carrier_place != 0)
        source.original =
            std::make_shared<FileVersion>(FileVersion{source.name, parsed.digest, source.carrier_place});
    }
    for (Batch& batch : options.time == Time::none ? std::span<Batch>() : parsed.batches) {
      for (Batch::Claim& claim : batch.claims()) {
        if (claim.time == Time::none) claim.time = options.time;
      }
    }
    const bool metta = parsed.format == Format::Metta;
    if (options.transient) editor.mark_transient(source.name);
    Prefixes prefixes = std::move(parsed.prefixes);
    prefixes.merge(prefixes_in(parsed.settings));
    if (names.declare(prefixes)) editor.save_setting(prefix_setting, to_setting(names.prefixes()));
    LoadReport report = apply(std::move(parsed), source, effect);
    for (auto& [name, definition] : scope.fresh) definitions.insert_or_assign(name, std::move(definition));
    has_read_metta = has_read_metta || metta;
    return report;
  }

  /// A name that `define` gave is Atomese too, unless a parenthesis makes it a predicate.
  [[nodiscard]] Syntax syntax_in_scope(std::string_view text) const {
    const std::string_view rest = text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    return definitions.contains(rest.substr(0, rest.find_first_of(" \t\r\n"))) ? Syntax::Atomese
                                                                               : syntax_of(text);
  }

  /// In the format of its options, or else in the syntax that it is typed in.
  Parsed parse_text(const Document& document, AtomeseScope& scope) const {
    if (document.options.format) return parse_document(document, *document.options.format, scope);
    const Syntax syntax = syntax_in_scope(document.text);
    if (syntax == Syntax::ShortForm) return parse_short_form(document, scope, space);
    return parse_document(document, syntax == Syntax::Clauses ? Format::Prolog : Format::Atomese, scope);
  }

  LoadReport load_text(std::string_view text, const std::string& source, const ReadOptions& options,
                       Effect effect) {
    return load(source_named(source), options, effect, [&](Document document, AtomeseScope& scope) {
      document.text = text;
      return parse_text(document, scope);
    });
  }

  std::vector<AtomId> parse_questions(std::string_view text, const std::string& origin, Values values,
                                      std::optional<Format> format) {
    using enum AtomeseScope::Purpose;
    const ReadOptions options{.format = format};
    AtomeseScope scope{definitions, has_read_metta ? MettaQuestions : Questions};
    scope.refuses_values = values == Values::Refuse;
    std::vector<AtomId> questions =
        apply(parse_text({text, origin, origin, options, space.k()}, scope), {}, Effect::Add).questions;
    const Syntax syntax = !format                     ? syntax_in_scope(text)
                          : format == Format::Atomese ? Syntax::Atomese
                                                      : Syntax::Clauses;
    for (AtomId& question : questions) {
      if (!space.has_statements(space.find_rule(question)))
        question = names.resolve(question, {text, syntax, origin});
    }
    return questions;
  }

  LoadReport apply(Parsed parsed, const Source& source, Effect effect) {
    LoadReport report = editor.apply(std::move(parsed), source, effect);
    for (AtomId& question : report.questions) {
      if (!asks_for_values(space, question)) question = space.find_rule(question);
    }
    return report;
  }
};

Reader::Reader(AtomSpace& space) : state_(std::make_unique<State>(State{space})) {}

Reader::~Reader() = default;

LoadReport Reader::load_file(const std::string& path, const ReadOptions& options) {
  const bool stream = is_stream(path);
  const std::string name = stream ? std::string(standard_input) : source_name_of(path);
  return state_->load(
      {.name = name, .carrier = name, .file = shown_name(path), .carrier_place = stream ? 0 : place_of(name)},
      options, stream ? Effect::ReplaceSameBytes : Effect::Replace,
      [&](Document document, AtomeseScope& scope) { return parse_file(path, std::move(document), scope); });
}

LoadReport Reader::load_text(std::string_view text, const std::string& source, const ReadOptions& options) {
  return state_->load_text(text, source, options, Effect::Replace);
}

LoadReport Reader::tell(std::string_view text, const std::string& source, const ReadOptions& options) {
  return state_->load_text(text, source, options, Effect::Add);
}

LoadReport Reader::tell(std::string_view atom, double strength, double confidence, const std::string& source,
                        const ReadOptions& options) {
  if (state_->syntax_in_scope(atom) == Syntax::Atomese)
    return tell(fmt::format("(cog-set-tv! {} (stv {} {}))", atom, strength, confidence), source, options);
  const TruthValue value{
      parse_probability(fmt::format("{}", strength), "strength"),
      count_of(parse_probability(fmt::format("{}", confidence), "confidence"), state_->space.k())};
  return state_->load(state_->source_named(source), options, Effect::Add,
                      [&](Document document, AtomeseScope& scope) {
                        document.text = atom;
                        Parsed parsed = state_->parse_text(document, scope);
                        if (parsed.batches.size() != 1 || parsed.batches[0].claims().size() != 1)
                          throw Error(Error::Kind::Usage, "a truth value is for one clause", {source});
                        Batch::Claim& claim = parsed.batches[0].claims()[0];
                        claim = {.atom = claim.atom, .value = value, .line = claim.line, .time = claim.time};
                        return parsed;
                      });
}

LoadReport Reader::tell_table(std::span<const TableColumn> columns, const std::string& source,
                              const ReadOptions& options) {
  return state_->load(
      state_->source_named(source), options, Effect::Add,
      [&](const Document& document, AtomeseScope& /*scope*/) { return parse_document(document, columns); });
}

LoadReport Reader::tell(Batch batch, const std::string& source) {
  for (const Batch::Claim& claim : batch.claims()) check_value(claim.value);
  Parsed parsed;
  parsed.batches.push_back(std::move(batch));
  return state_->apply(std::move(parsed), state_->source_named(source), Effect::Add);
}

bool Reader::has_loaded(const std::string& path) const {
  return !state_->editor.loaded_from(source_name_of(path)).empty();
}

std::optional<std::string> Reader::find_source(const std::string& given) const {
  const AtomSpace& space = state_->space;
  if (!space.find_sources(given).empty()) return given;
  const std::string path = source_name_of(given);
  if (!space.find_sources(path).empty()) return path;
  if (const auto loaded = state_->editor.loaded_from(path); !loaded.empty())
    return space.source_info(loaded.front()).carrier;

  std::set<std::string> names;
  for (const SourceId known : space.sources()) {
    const Source& source = space.source_info(known);
    if (shown_source(source.carrier) == given) names.insert(source.carrier);
    if (shown_name_of(source) == given || (is_named_by_file(source) && source.name == source.original->path &&
                                           source.original->place == place_of(path)))
      names.insert(source.name);
  }
  if (names.size() > 1)
    throw Error(Error::Kind::Usage, "several sources are shown so; give the whole path of one", {given});
  return names.empty() ? std::nullopt : std::optional(*names.begin());
}

std::vector<AtomId> Reader::retract(std::string_view source) {
  std::vector<SourceId> sources = state_->space.find_sources(source);
  const auto is_cited = [&](SourceId found) { return state_->space.source_info(found).carrier != source; };
  // The "shell" that another base cites is not this one.
  if (!std::all_of(sources.begin(), sources.end(), is_cited)) std::erase_if(sources, is_cited);
  return state_->editor.retract(sources);
}

void Reader::retract_atoms(std::span<const AtomId> atoms) {
  state_->editor.retract_atoms({atoms.begin(), atoms.end()});
}

StoredSettings Reader::settings() const {
  const Prefixes& prefixes = state_->names.prefixes();
  return prefixes.empty() ? StoredSettings{} : StoredSettings{{prefix_setting, to_setting(prefixes)}};
}

LoadReport Reader::attach(StoreFile& file) {
  LoadReport report = state_->editor.attach(*file.database_);
  state_->names.declare(prefixes_in(report.settings));
  for (const std::string_view name : default_sources) {
    for (const SourceId found : state_->space.find_sources(name)) {
      const Source& source = state_->space.source_info(found);
      // Version 1 gave no ids, so its statements are of a source that all its bases share.
      if (source.name == source.carrier && source.id != 0) state_->own_ids[source.name] = source.id;
    }
  }
  return report;
}

std::vector<AtomId> Reader::parse_questions(std::string_view text, const std::string& origin, Values values) {
  std::vector<AtomId> questions = state_->parse_questions(text, origin, values, std::nullopt);
  if (questions.size() == 1) questions[0] = with_stated_scope(state_->space, questions[0], text);
  return questions;
}

std::vector<AtomId> Reader::read_questions(const std::string& path, Values values) {
  const AtomSpace& space = state_->space;
  const Buffer text = decode_text(read_plain_input(path), shown_name(path));
  const Format format = syntax_of(text.view()) == Syntax::Clauses || format_of(path) == Format::Prolog
                            ? Format::Prolog
                            : Format::Atomese;
  std::vector<AtomId> questions = state_->parse_questions(text.view(), shown_name(path), values, format);
  // In a file of questions, `query(G).` asks for G and not for that clause.
  for (AtomId& question : questions) {
    const std::span<const AtomId> parts = space.children(question);
    if (format == Format::Prolog && space.type(question) == Type::CausalRule && parts.size() == 2 &&
        prolog::is_link(space, parts[0], prolog::link_names::conjunction, 0) &&
        prolog::is_link(space, parts[1], prolog::link_names::question, 1))
      question = space.children(parts[1])[0];
  }
  return questions;
}

}  // namespace credence
