// The locking and the caching behind a KnowledgeBase.
#include "base_state.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "credence/io/brief.hpp"
#include "credence/io/times.hpp"
#include "misspellings.hpp"
#include "stored_settings.hpp"

namespace credence {
namespace {

bool has_assumed_value(const AtomSpace& space, AtomId atom) {
  return std::ranges::any_of(space.statements(atom), [&](const Statement& statement) {
    return statement.value.known() && space.source_info(statement.source).carrier == assumed_source;
  });
}

/// A name that is new to the base is often meant, so only one that is close to a known name gets a warning.
/// So does a fact that is stated already, which an assumption does not override.
std::string slip_in(const AtomSpace& space, Reader& reader, const std::string& assumption) try {
  for (const AtomId atom : reader.parse_questions(assumption, std::string(assumed_source))) {
    const std::string hint = misspelling_in(space, atom);
    if (hint.ends_with('?')) return "an assumption has a new name" + hint;
    const AtomId fact = space.type(atom) == Type::Not ? space.children(atom).front() : atom;
    if (space.type(fact) == Type::Evaluation && space.has_evidence(fact) && !has_assumed_value(space, fact)) {
      return to_brief(space, fact) +
             " is stated already, and the assumption is only pooled with that; --given settles it";
    }
  }
  return "";
} catch (const Error&) {
  return "";  // telling it reports the fault
}

constexpr const char* nothing_ages = "no statement has a time, so --half-life and --at change nothing";

std::optional<Ageing> ageing_of(const Options& options) {
  if (options.half_life.empty() && options.at.empty()) return std::nullopt;
  Ageing ageing;
  if (!options.half_life.empty()) ageing.half_life = parse_span(options.half_life);
  if (!options.at.empty()) ageing.at = parse_time(options.at);
  return ageing;
}

}  // namespace

TableMeaning table_meaning_of(const BaseOptions& options) {
  return {.facts = options.facts,
          .keys = options.keys,
          .strength = options.strength,
          .time = options.time,
          .header = options.header == "auto" ? std::nullopt : std::optional(options.header == "yes"),
          .missing = options.missing};
}

ReadOptions KnowledgeBase::State::read_options_of(const BaseOptions& base_options) {
  credence::validate(Settings{base_options, {}});
  ReadOptions read{.default_confidence = base_options.default_confidence,
                   .format = format_named(base_options.input_format)};
  read.table = table_meaning_of(base_options);
  read.entailment = base_options.entailment == "owl";
  for (const std::string& relation : base_options.relations) {
    const std::size_t sign = relation.rfind('=');
    if (sign == std::string::npos || sign == 0 || sign + 1 == relation.size()) {
      throw Error(Error::Kind::Usage,
                  fmt::format("relation must be NAME=TYPE, such as isa=Inheritance, not '{}'", relation));
    }
    read.relation_types[relation.substr(0, sign)] = relation.substr(sign + 1);
  }
  return read;
}

ReadOptions KnowledgeBase::State::read_options_for(const Origin& origin) const {
  return {.default_confidence = options.default_confidence,
          .first_line = origin.line,
          .time = origin.time.empty() ? Time::none : parse_time(origin.time)};
}

ReadOptions KnowledgeBase::State::read_options_for(const TableMeaning& meaning,
                                                   const RunControl& control) const {
  ReadOptions read = read_options;
  read.control = control;
  read.table = meaning;
  return read;
}

KnowledgeBase::State::State(const BaseOptions& base_options)
    : space(std::make_shared<GuardedSpace>(base_options.k)),
      options(base_options),
      read_options(read_options_of(base_options)),
      reader(*space) {}

std::shared_lock<FairSharedMutex> KnowledgeBase::State::hold_atoms() const {
  std::shared_lock reading(space->evidence_mutex);
  space->intern_rows();
  return reading;
}

std::vector<Warning> KnowledgeBase::State::read_aged(const Options& run_options,
                                                     const std::function<void()>& read) {
  const std::optional<Ageing> ageing = ageing_of(run_options);
  if (!ageing) {
    const auto reading = hold_atoms();
    read();
    return {};
  }
  const std::unique_lock alone(space->evidence_mutex);
  space->intern_rows();
  const bool has_times = age(ageing);
  const std::unique_ptr<State, void (*)(State*)> restore(this,
                                                         [](State* state) { state->age(std::nullopt); });
  read();
  return has_times ? std::vector<Warning>() : std::vector<Warning>{{nothing_ages}};
}

bool KnowledgeBase::State::age(const std::optional<Ageing>& ageing) {
  chainer_.reset();
  index_.forget();
  return space->age(ageing);
}

void KnowledgeBase::State::note_change(const LoadReport& report) {
  chainer_.reset();
  if (report.rows > 0) index_.forget();
  index_.note_change(report.retracted);
  index_.note_change(report.stated);
}

Loaded KnowledgeBase::State::change(const std::function<LoadReport()>& change) {
  std::unique_lock alone(space->evidence_mutex);
  LoadReport report = change();
  if (report.stopped) return {.stopped = report.stopped};
  note_change(report);
  kept.reset();
  loaded_conclusions = std::move(report.conclusions);
  loaded_derivations = std::move(report.derivations);
  for (const std::string& relation : stored_relations(report.settings))
    mapped_relations_.insert(relation_name(relation));
  mapped_relations_.merge(report.mapped_relations);
  report.mapped_relations = mapped_relations_;
  alone.unlock();

  const std::scoped_lock lock(changes.mutex);
  ++changes.count;
  changes.advanced.notify_all();
  return {.statements = report.stated.size() + report.rows,
          .warnings = std::move(report.warnings),
          .mapped_relations = std::move(report.mapped_relations)};
}

std::shared_ptr<const Chainer> KnowledgeBase::State::chainer_for(const std::vector<std::string>& rule_names) {
  const std::scoped_lock lock(chainer_mutex_);
  if (!chainer_ || chainer_rules_ != rule_names) {
    auto rules = std::make_shared<Rulebook>(rulebook);
    rules->choose(rule_names);
    chainer_ = std::make_shared<Chainer>(index_, std::move(rules));
    chainer_rules_ = rule_names;
    if (const auto sets = chainer_->class_sets()) fits_.keep_only(*sets);
  }
  return chainer_;
}

KnowledgeBase::State::Moment::Moment(State& state, const Options& options, const RunControl& control,
                                     Rows rows)
    : state_(state), writing_beliefs_(state.beliefs_mutex) {
  credence::validate(Settings{{}, options});
  const std::optional<Ageing> ageing = ageing_of(options);
  if (options.assume.empty() && !ageing) {
    reading_ = std::shared_lock(state.space->evidence_mutex);
  } else {
    assuming_ = std::unique_lock(state.space->evidence_mutex);
  }
  if (rows == Rows::Interned || options.all || !options.report.empty()) state.space->intern_rows();
  try {
    const std::string source(assumed_source);
    ReadOptions read{.default_confidence = state.options.default_confidence, .transient = true};
    std::vector<std::string> slips;
    for (const std::string& assumption : options.assume) {
      if (std::string slip = slip_in(*state.space, state.reader, assumption); !slip.empty())
        slips.push_back(std::move(slip));
      const LoadReport told = state.reader.tell(assumption, source, read);
      state.note_change(told);
      if (std::ranges::none_of(told.stated,
                               [&](AtomId atom) { return has_assumed_value(*state.space, atom); })) {
        throw Error(
            Error::Kind::Usage,
            R"(this asserts nothing; give it a truth value with a confidence above 0, as in (Predicate "rain" (stv 1 0.9)))",
            {source, read.first_line});
      }
      ++read.first_line;
    }
    if (ageing) {
      is_aged_ = true;
      if (!state.age(ageing)) slips.emplace_back(nothing_ages);
    }
    run_.emplace(state.space, state.chainer_for(options.rules), options, control, state.fits_);
    for (std::string& slip : slips) run_->warn(std::move(slip));
    if (!options.report.empty()) {
      page_.emplace(options.report, *state.space);
      run_->cite_all_grounds();
    }
    if (!options.given.empty()) {
      const std::scoped_lock lock(state.reader_mutex);
      run_->observe(read_given(options.given, *state.space, state.reader, state.read_options));
    }
    if (!options.focus.empty()) run_->focus_on(parse({.texts = options.focus}));
  } catch (...) {
    drop_assumptions();
    throw;
  }
}

KnowledgeBase::State::Moment::~Moment() { drop_assumptions(); }

std::vector<AtomId> KnowledgeBase::State::Moment::parse(const Questions& questions, Reader::Values values) {
  std::vector<AtomId> atoms;
  const auto add = [&](const std::vector<AtomId>& more) {
    atoms.insert(atoms.end(), more.begin(), more.end());
  };
  const std::scoped_lock lock(state_.reader_mutex);
  const std::string origin = "<question>";
  for (const std::string& text : questions.texts) add(state_.reader.parse_questions(text, origin, values));
  for (const std::string& path : questions.files) add(state_.reader.read_questions(path, values));
  if (questions.texts.empty() && questions.files.empty()) {
    for (const auto& [source, own] : state_.own_questions) add(own);
    if (run_->ask_stated_questions()) return atoms;
  }
  if (atoms.empty() && questions.files.empty()) {
    throw Error(Error::Kind::Usage,
                R"(there is no question; give one such as (Inheritance (Concept "cat") (Variable "$x")))");
  }
  return atoms;
}

void KnowledgeBase::State::Moment::release_evidence() {
  if (reading_ && !page_) reading_.unlock();
}

Answers KnowledgeBase::State::Moment::finish(SweepMemory* memory) {
  Answers answers = run_->finish(memory);
  if (page_) page_->write(*run_, answers);
  return answers;
}

void KnowledgeBase::State::Moment::drop_assumptions() {
  if (!assuming_) return;
  if (is_aged_) state_.age(std::nullopt);
  state_.note_change({.retracted = state_.reader.retract(assumed_source)});
}

}  // namespace credence
