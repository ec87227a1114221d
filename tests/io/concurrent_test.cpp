// The store and its loaders under many threads at once.
#include <atomic>
#include <thread>

#include "credence/atomspace/parallel.hpp"
#include "model.hpp"

namespace credence::testing {

TEST_CASE("Threads that add, read and revise at once agree with a plain map") {
  AtomSpace space;
  std::vector<Model> models(4);
  std::atomic<bool> done = false;
  std::atomic<std::size_t> faults = 0;
  {
    const std::jthread reader([&] {
      while (!done) {
        for (const AtomId link : space.atoms_of_type(Type::List)) {
          const TruthValue value = space.primary(link);
          if (!(value.strength >= 0 && value.strength <= 1)) ++faults;
          for (const AtomId child : space.children(link)) faults += space.type(child) == Type::none ? 1 : 0;
        }
        std::this_thread::yield();
      }
    });
    {
      std::vector<std::jthread> writers;
      for (std::size_t writer = 0; writer < models.size(); ++writer) {
        // Two writers share each seed, so they race for the same atoms.
        writers.emplace_back([&, writer] {
          std::mt19937 random(writer / 2);
          for (int step = 0; step < 1500; ++step) models[writer].add_statement(space, random);
        });
      }
    }
    done = true;
  }
  CHECK(faults == 0);
  Model whole;
  for (const Model& model : models) whole.merge(model);
  whole.check(space);
}

TEST_CASE("Threads that race for the same atoms get one of each while the index grows") {
  AtomSpace space;
  constexpr std::size_t count = 60000;
  std::vector<std::vector<AtomId>> atoms(4);
  {
    std::vector<std::jthread> writers;
    for (std::vector<AtomId>& own : atoms) {
      writers.emplace_back([&] {
        for (std::size_t node = 0; node < count; ++node)
          own.push_back(space.add_node(Type::Concept, std::to_string(node)));
      });
    }
  }
  CHECK(space.size() == count);
  for (const std::vector<AtomId>& own : atoms) CHECK((own == atoms.front()));
}

TEST_CASE("A reader sees a whole belief, old or new") {
  AtomSpace space;
  const AtomId atom = space.add_node(Type::Concept, "a");
  const auto write = [&](float first) {
    for (float step = first; step < 8192; step += 2) {
      const Histogram bins(4, step);
      space.set_sampled(atom, {step / 8192, step}, bins, bins);
    }
  };
  const std::jthread odd(write, 1.0F);
  const std::jthread even(write, 2.0F);
  std::size_t torn = 0;
  Histogram primary;
  Histogram instantaneous;
  for (int look = 0; look < 20000; ++look) {
    const TruthValue value = space.primary(atom);
    if (value.strength * 8192 != value.count) ++torn;
    if (space.sampled_histograms(atom, primary, instantaneous) && primary.front() != instantaneous.back())
      ++torn;
  }
  CHECK(torn == 0);
}

TEST_CASE("A large file gives the same base on one thread as on all") {
  // Comments and names that look like the start of a statement mislead the guesses of where one starts.
  std::string atomese;
  std::string table;
  constexpr std::uint32_t facts = 36000;
  for (std::uint32_t fact = 0; fact < facts; ++fact) {
    if (fact == facts / 2) atomese += "#|" + repeated("\n(Concept \"hidden\" (stv 1 1))", 12000) + "|#";
    atomese += fmt::format("(Inheritance (Concept \"{}\") (Concept \"{}\"))\n", fact, fact / 7);
    table += fmt::format("{},r,\"{}\nx, y, z\nx, y, z\"\n", fact, fact / 7);
  }
  for (const auto& [text, format] : {std::pair(atomese, Format::Atomese), std::pair(table, Format::Csv)}) {
    Base alone;
    with_threads(1, [&, &text = text, &format = format] { alone.load(text, format); });
    Base together;
    const LoadReport report = together.load(text, format);
    REQUIRE(report.stated.size() == facts);
    CHECK(together.space.statements(report.stated.back()).at(0).line ==
          (format == Format::Csv ? 3 * facts - 2 : facts + 12000));
    const std::string stream = together.exported(Format::Protobuf);
    CHECK((stream == alone.exported(Format::Protobuf)));

    Base copy;
    copy.load(stream, Format::Protobuf);
    CHECK((copy.exported(Format::Protobuf) == stream));
  }
}

}  // namespace credence::testing
