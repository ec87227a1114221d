// The verbs. Each reads its keywords under the interpreter lock, and then works without it.
#include "binding.hpp"
#include "credence/atomspace/parallel.hpp"
#include "keywords.hpp"
#include "long_call.hpp"
#include "table.hpp"

namespace credence::python {
namespace {

using Path = std::filesystem::path;
using Texts = std::vector<std::string>;
using enum Setting::Stage;

/// The keywords of a call, of which these two are no settings of the table.
struct Call {
  Call(const nb::dict& given, const Offer& offer, const Settings& defaults = {}) {
    const auto keywords = nb::borrow<nb::dict>(given.attr("copy")());
    progress = keywords.attr("pop")("progress", nb::none());
    const bool draws = offer.verb == "infer" || offer.verb == "ask" || offer.verb == "sweep";
    const nb::object count = draws ? keywords.attr("pop")("draws", nb::none()) : nb::none();
    settings = read_keywords(keywords, offer, defaults);
    if (!count.is_none() && !nb::try_cast(count, settings.draws))
      throw Error(Error::Kind::Usage, "draws must be a whole number from 0");
  }

  template <class Work>
  [[nodiscard]] Result run(const Work& work) const {
    return {released(progress, [&](const RunControl& control) { return work(settings, control); })};
  }

  nb::object progress;
  Settings settings;
};

/// How many statements, the warnings, the relations that were mapped, and whether the load was stopped.
nb::tuple report_of(const Loaded& loaded) {
  return nb::make_tuple(loaded.statements, to_python(loaded.warnings), loaded.mapped_relations,
                        loaded.stopped.has_value());
}

/// Keywords about tables hold for this call, beside those of the base that they do not replace.
nb::tuple load_by(const KnowledgeBase& base, std::string_view verb, const nb::dict& keywords,
                  const std::function<Loaded(const TableMeaning&, const RunControl&)>& load) {
  const Call call(keywords, {verb, {}, {"threads", "fact", "key", "strength", "time", "header", "missing"}},
                  {released([&] { return base.options(); }), {}});
  Loaded loaded;
  run_released(call.progress, [&](const RunControl& control) {
    with_threads(static_cast<unsigned>(call.settings.threads.value_or(0)),
                 [&] { loaded = load(table_meaning_of(call.settings), control); });
  });
  return report_of(loaded);
}

Questions questions_of(Texts texts, const std::vector<Path>& files) {
  return {std::move(texts), {files.begin(), files.end()}};
}

Loaded adopt(KnowledgeBase& base, const Result& result, const std::string& source) {
  if (const auto* unpickled = std::get_if<Unpickled>(&result.value)) {
    if (const auto& fit = unpickled->replaced_and_replacements)
      return base.adopt(LearnedStrengths{.replaced = fit->first, .replacements = fit->second}, source);
    return base.load_bytes(unpickled->texts.at(OutputFormat::Scm), Format::Atomese, source);
  }
  return std::visit(
      [&](const auto& learned) -> Loaded {
        if constexpr (requires { base.adopt(learned, source); }) return base.adopt(learned, source);
        throw nb::type_error("not the result of a learner");
      },
      result.value);
}

void bind_life(nb::class_<KnowledgeBase>& base) {
  base.def("__init__",
           [](KnowledgeBase* self, const nb::dict& keywords) {
             new (self) KnowledgeBase(read_keywords(keywords, {"KnowledgeBase", {Loading}}));
           })
      .def_static("open",
                  [](const Path& path, const nb::dict& keywords) {
                    const Settings settings = read_keywords(keywords, {"open", {Loading}});
                    return released([&] { return KnowledgeBase::open(path, settings); });
                  })
      .def("options",
           [](const KnowledgeBase& self) {
             const BaseOptions options = released([&] { return self.options(); });
             return to_keywords({options, {}}, Loading);
           })
      .def("set_options",
           [](KnowledgeBase& self, const nb::dict& keywords) {
             const Settings settings = read_keywords(keywords, {"set_options", {Loading}},
                                                     {released([&] { return self.options(); }), {}});
             run_released(nb::none(), [&](const RunControl& /*control*/) { self.set_options(settings); });
           })
      .def("to_bytes",
           [](KnowledgeBase& self) {
             std::string bytes;
             run_released(nb::none(), [&](const RunControl& /*control*/) {
               self.save([&](std::string_view part) { bytes += part; }, Format::Protobuf);
             });
             return nb::bytes(bytes.data(), bytes.size());
           })
      .def("load_bytes",
           [](KnowledgeBase& self, const nb::bytes& bytes) {
             const std::string_view view(bytes.c_str(), bytes.size());
             released([&] { return self.load_bytes(view, Format::Protobuf, "<pickle>"); });
           })
      .def("keep",
           [](KnowledgeBase& self, const Answers& answers) {
             run_released(nb::none(), [&](const RunControl& /*control*/) { self.keep(answers); });
           })
      .def("save", [](KnowledgeBase& self, const Path& path, const std::string& name) {
        const std::optional<Format> format = format_named(name);
        if (!format && !name.empty())
          throw Error(Error::Kind::Usage,
                      "'" + name + "' names no format: use scm, tsv, csv, jsonl, pb or kb");
        std::vector<Warning> losses;
        run_released(nb::none(), [&](const RunControl& /*control*/) {
          self.save(path, format, [&](const Warning& loss) { losses.push_back(loss); });
        });
        return to_python(losses);
      });
}

void bind_evidence(nb::class_<KnowledgeBase>& base) {
  base.def("load",
           [](KnowledgeBase& self, const Path& path, const nb::dict& keywords) {
             return load_by(self, "load", keywords,
                            [&](const auto&... how) { return self.load_table(path, how...); });
           })
      .def("tell_table",
           [](KnowledgeBase& self, const nb::list& columns, nb::handle spell, const std::string& source,
              const nb::dict& keywords) {
             const std::vector<TableColumn> table = view_columns(columns, spell);
             return load_by(self, "tell_table", keywords,
                            [&](const TableMeaning& meaning, const RunControl& control) {
                              return self.tell_table(table, meaning, source, control);
                            });
           })
      .def(
          "tell",
          [](KnowledgeBase& self, std::string_view text, const std::string& source, const std::string& time) {
            return report_of(
                released([&] { return self.tell(text, Origin{.source = source, .time = time}); }));
          })
      .def("tell_belief",
           [](KnowledgeBase& self, std::string_view atom, double strength, double confidence,
              const std::string& source, const std::string& time) {
             return report_of(released([&] {
               return self.tell(atom, Belief{strength, confidence}, {.source = source, .time = time});
             }));
           })
      .def("adopt",
           [](KnowledgeBase& self, const Result& result, const std::string& source) {
             return report_of(released([&] { return adopt(self, result, source); }));
           })
      .def("retract", [](KnowledgeBase& self,
                         const Path& source) { return released([&] { return self.retract(source); }); })
      .def("retract_atoms",
           [](KnowledgeBase& self, std::string_view text) {
             return released([&] { return self.retract_atoms(text); });
           })
      .def("sources",
           [](const KnowledgeBase& self) { return released([&] { return Result{self.sources()}; }); })
      .def("rules", [](const KnowledgeBase& self) { return released([&] { return Result{self.rules()}; }); })
      .def("stats", [](const KnowledgeBase& self) { return released([&] { return Result{self.stats()}; }); });
}

Call run_call(std::string_view verb, const nb::dict& keywords, Setting::Stage own) {
  return {keywords, {verb, {Chaining, Sampling, Listing, own}, {"threads"}}};
}

void bind_inference(nb::class_<KnowledgeBase>& base) {
  base.def("infer",
           [](KnowledgeBase& self, const nb::dict& keywords) {
             return run_call("infer", keywords, Inferring).run([&](const auto&... how) {
               return self.infer(how...);
             });
           })
      .def("sweep",
           [](KnowledgeBase& self, const nb::dict& keywords) {
             return run_call("sweep", keywords, Inferring).run([&](const auto&... how) {
               return self.sweep(how...);
             });
           })
      .def("ask",
           [](KnowledgeBase& self, Texts texts, const std::vector<Path>& files, const nb::dict& keywords) {
             return run_call("ask", keywords, Asking).run([&](const auto&... how) {
               return self.ask(questions_of(std::move(texts), files), how...);
             });
           })
      .def("explain",
           [](KnowledgeBase& self, Texts texts, const std::vector<Path>& files, const nb::dict& keywords) {
             return run_call("explain", keywords, Asking).run([&](const auto&... how) {
               return self.explain(questions_of(std::move(texts), files), how...);
             });
           })
      .def("check", [](KnowledgeBase& self, const nb::dict& keywords) {
        return Call(keywords, {"check", {Chaining, Listing}, {"threads"}}).run([&](const auto&... how) {
          return self.check(how...);
        });
      });
}

Call learner_call(std::string_view verb, const nb::dict& keywords, Offer offer = {}) {
  offer.verb = verb;
  offer.names.insert(offer.names.end(), {"seed", "timeout", "threads"});
  return {keywords, offer};
}

/// For a learner that reads the base's evidence.
Call base_learner_call(std::string_view verb, const nb::dict& keywords, Offer offer = {}) {
  offer.names.insert(offer.names.end(), {"half-life", "at"});
  return learner_call(verb, keywords, std::move(offer));
}

void bind_learners(nb::class_<KnowledgeBase>& base) {
  base.def("learn_rules",
           [](KnowledgeBase& self, const nb::dict& keywords) {
             return base_learner_call("learn_rules", keywords, {.stages = {LearningRules}})
                 .run([&](const auto&... how) { return self.learn_rules(how...); });
           })
      .def("learn_strengths",
           [](KnowledgeBase& self, const std::vector<Path>& files, std::vector<Texts> examples,
              const nb::dict& keywords) {
             const StrengthTask task{{files.begin(), files.end()}, std::move(examples)};
             return base_learner_call("learn_strengths", keywords,
                                      {.stages = {Fitting}, .names = {"given", "method", "max-atoms"}})
                 .run([&](const auto&... how) { return self.learn_strengths(task, how...); });
           })
      .def("learn_sources",
           [](KnowledgeBase& self, const nb::dict& keywords) {
             return base_learner_call("learn_sources", keywords, {.names = {"given", "iterations"}})
                 .run([&](const auto&... how) { return self.learn_sources(how...); });
           })
      .def("learn_concept",
           [](KnowledgeBase& self, const std::vector<std::pair<std::string, bool>>& examples,
              const Texts& ask, bool typical, bool trace, const std::string& name, const nb::dict& keywords) {
             ConceptTask task{.ask = ask, .typical = typical, .trace = trace, .name = name};
             for (const auto& [item, positive] : examples) task.examples.push_back({item, positive});
             return base_learner_call("learn_concept", keywords).run([&](const auto&... how) {
               return self.learn_concept(task, how...);
             });
           })
      .def("learn_causes",
           [](KnowledgeBase& self, Texts texts, const std::vector<Path>& files, const nb::dict& keywords) {
             return base_learner_call("learn_causes", keywords, {.names = {"assume"}})
                 .run([&](const auto&... how) {
                   return self.learn_causes(questions_of(std::move(texts), files), how...);
                 });
           })
      .def_static(
          "learn_sequence",
          [](const nb::bytes& text, bool bytes, const Texts& candidates, const std::string& name,
             const nb::dict& keywords) {
            const SequenceTask task{
                .text = {text.c_str(), text.size()}, .name = name, .bytes = bytes, .candidates = candidates};
            return learner_call("learn_sequence", keywords).run([&](const auto&... how) {
              return KnowledgeBase::learn_sequence(task, how...);
            });
          })
      .def_static("learn_grammar", [](const Texts& strings, const Texts& ask, bool tokens,
                                      const std::string& name, const nb::dict& keywords) {
        const GrammarTask task{.strings = strings, .ask = ask, .tokens = tokens, .name = name};
        return learner_call("learn_grammar", keywords).run([&](const auto&... how) {
          return KnowledgeBase::learn_grammar(task, how...);
        });
      });
}

void bind_dealing(nb::class_<KnowledgeBase>& base) {
  base.def("table_relations",
           [](const KnowledgeBase& self, std::string_view key) {
             nb::list rows;
             for (const TableRelation& relation : released([&] { return self.table_relations(key); }))
               rows.append(nb::make_tuple(relation.type, relation.predicate, relation.holds_key));
             return rows;
           })
      .def("check_split",
           [](KnowledgeBase& self, const Texts& texts, std::string_view key, const nb::dict& keywords) {
             const Call call = run_call("ask_by_key", keywords, Asking);
             run_released(nb::none(), [&](const RunControl& /*control*/) {
               self.check_split({.texts = texts}, key, call.settings);
             });
           })
      .def("effort_by_relation", [](const KnowledgeBase& self, const nb::dict& keywords) {
        const Call call = learner_call("learn_rules", keywords, {.stages = {LearningRules}});
        return released([&] { return self.effort_by_relation(call.settings); });
      });
}

}  // namespace

void bind_knowledge_base(nb::module_& module) {
  nb::class_<KnowledgeBase> base(module, "KnowledgeBase");
  bind_life(base);
  bind_evidence(base);
  bind_inference(base);
  bind_learners(base);
  bind_dealing(base);
}

}  // namespace credence::python
