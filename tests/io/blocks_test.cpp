// The blocks of a stored base: large bases, which open in bulk, and streams that another program wrote.
#include <fmt/ranges.h>

#include <random>
#include <thread>

#include "base.hpp"
#include "catch.hpp"

namespace credence::testing {
namespace {

/// Enough atoms for several blocks at each height, of every shape and both tiers.
std::string large_export() {
  std::mt19937 random(5);
  const auto node = [&] { return fmt::format("(Concept \"{}\")", random() % 30000); };
  std::string text =
      "(Implication (stv 1 0.5) (Member (Variable \"$x\") (Concept \"1\")) (Variable \"$x\"))\n(List)\n";
  for (int fact = 0; fact < 16000; ++fact) {
    const std::array<std::string, 3> nodes{node(), node(), node()};
    const std::array<const char*, 6> shapes{
        "(Evaluation (Predicate \"p\") {0} {1})", "(Similarity {0} {1} (htv 0.5 1 3))",
        "(Odd {0} {1} {2} {0} (Not {2}))",        "(Not {0} (stv 0 0.5))",
        "(Member {0} {0} (stv 1 0.1))",           "(Inheritance {0} (Not {1}) (stv 1 0.5)) ;@conclusion"};
    text += fmt::format(fmt::runtime(shapes[fact % shapes.size()]), nodes[0], nodes[1], nodes[2]) + "\n";
  }
  return text;
}

/// By atom, a sum over all that its record and the indexes say of it, in terms that do not depend on ids.
std::map<std::uint64_t, std::uint64_t> index_digests(const Base& base) {
  const AtomSpace& space = base.space;
  std::map<std::uint64_t, std::uint64_t> digests;
  base.for_each_atom([&](AtomId atom) {
    const AtomId found = space.is_node(atom) ? space.find_node(space.type(atom), space.name(atom))
                                             : space.find_link(space.type(atom), space.children(atom));
    std::uint64_t& digest = digests[space.hash(atom)];
    digest += (found == atom ? 1 : 0) + 2 * index_of(space.tier(atom)) + (space.has_variables(atom) ? 4 : 0) +
              (space.has_evidence(atom) ? 8 : 0) + 16 * space.height(atom);
    for (const Tier tier : {Tier::Stated, Tier::Derived}) {
      for (const Side side : {Side::First, Side::Later}) {
        for (const AtomId link : space.incoming(atom, side, tier))
          digest += space.hash(link) * (1 + 2 * index_of(side) + 4 * index_of(tier));
      }
    }
  });
  for (std::size_t type = 1; type < space.type_limit(); ++type) {
    for (const AtomId atom : space.atoms_of_type(static_cast<Type>(type)))
      digests[space.hash(atom)] += space.count_of_type(static_cast<Type>(type)) << 16U;
  }
  return digests;
}

// Protobuf's wire format, written by hand as another program might.

std::string wire_varint(std::size_t number) {
  return number < 128 ? std::string(1, static_cast<char>(number))
                      : static_cast<char>(number % 128 + 128) + wire_varint(number / 128);
}

std::string wire_field(std::size_t number, const std::string& bytes) {
  return wire_varint(8 * number + 2) + wire_varint(bytes.size()) + bytes;
}

template <class Number>
std::string wire_fixed(const std::vector<Number>& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)};
}

/// A block whose nodes have one type, and whose one link, if it has members, has another.
std::string wire_block(const std::string& node_type, const std::vector<std::string>& names,
                       const std::string& link_type = "List",
                       const std::vector<std::uint32_t>& members = {}) {
  std::string sizes;
  for (const std::string& name : names) sizes += wire_varint(name.size());
  std::string atoms = wire_field(1, std::string(names.size(), '\0')) + wire_field(2, sizes) +
                      wire_field(3, fmt::format("{}", fmt::join(names, "")));
  if (!members.empty())
    atoms +=
        wire_field(4, "\1") + wire_field(5, wire_varint(members.size())) + wire_field(6, wire_fixed(members));
  return wire_field(1, node_type) + wire_field(1, link_type) + wire_field(3, atoms);
}

/// The fields by which a block states one atom.
std::string wire_statement(std::size_t atom, const std::string& picks = "") {
  const std::string zero(1, '\0');
  return wire_field(2, wire_field(1, "other")) +
         wire_field(4, wire_field(1, wire_varint(2 * atom)) +
                           wire_field(2, wire_field(1, wire_fixed<double>({1})) + wire_field(2, picks)) +
                           wire_field(3, wire_field(1, wire_fixed<double>({1}))) + wire_field(4, zero) +
                           wire_field(5, zero));
}

constexpr const char* wire_continues = "\x38\x01";

std::string wire_stream(const std::vector<std::string>& blocks) {
  std::string stream;
  const auto add = [&](const std::string& record) { stream += wire_varint(record.size()) + record; };
  add(wire_field(1, wire_field(1, "credence") + "\x10\x01"));
  for (const std::string& block : blocks) add(wire_field(2, block));
  add(wire_field(3, ""));
  return stream;
}

}  // namespace

TEST_CASE("A large stored base opens with the indexes that its text gives") {
  Base text;
  for (const Conclusion& conclusion : text.load(large_export()).conclusions)
    text.space.set_primary(conclusion.atom, conclusion.value);
  const auto digests = index_digests(text);
  const Lines statements = text.statements();
  const Format format = GENERATE(Format::Store, Format::Protobuf);
  const std::string stored = text.exported(format);

  Base opened;
  SECTION("In an empty space") { opened.load(stored, format); }
  SECTION("Beside some of its atoms") {
    opened.atom("(List)");
    opened.load(stored, format);
  }
  SECTION("While another thread adds some of its atoms") {
    std::vector<std::string> names;
    for (const AtomId node : text.space.atoms_of_type(Type::Concept))
      names.emplace_back(text.space.name(node));
    const std::jthread adder([&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(3));
      for (const std::string& name : names) opened.space.add_node(Type::Concept, name, Tier::Derived);
    });
    opened.load(stored, format);
  }
  CHECK((index_digests(opened) == digests));
  CHECK((opened.statements() == statements));

  // The indexes go on growing from there.
  for (int node = 0; node < 100'000; ++node) opened.space.add_node(Type::Predicate, std::to_string(node));
  opened.load(large_export());
  CHECK(opened.space.size() == digests.size() + 100'000);
}

TEST_CASE("A large stream may list an atom twice") {
  std::vector<std::string> names;
  for (int node = 0; node < 20000; ++node) names.push_back(std::to_string(node % 19999));
  Base base;
  base.load(wire_stream({wire_block("Concept", names, "List", {19999, 0}) + wire_statement(20000)}),
            Format::Protobuf);
  Base expected;
  for (const std::string& name : names) expected.space.add_node(Type::Concept, name, Tier::Derived);
  expected.load(R"((List (stv 1 0.5) (Concept "0") (Concept "0")))");
  CHECK(base.facts() == expected.facts());
  CHECK((index_digests(base) == index_digests(expected)));
}

TEST_CASE("A block may continue the one before it, and no other") {
  const std::string first = wire_block("Number", {"1.0", "1e2"});
  const std::string second = wire_block("Concept", {"a"}, "List", {2, 1, 0}) + wire_statement(3, {0, 0});
  CHECK(facts_of(wire_stream({first, second + wire_continues}), Format::Protobuf) ==
        Lines{R"((List (Concept "a") (Number "100") (Number "1")) 1 0.5)"});

  const auto [blocks, message] = GENERATE_COPY(table<std::vector<std::string>, std::string>({
      {{first, second}, "does not fit"},
      {{first + wire_continues}, "does not fit"},
      {{first, wire_block("Concept", {"a"}), second + wire_continues}, "does not fit"},
      {{wire_block("Concept", {"a"}, "List", {1})}, "does not fit"},
      {{first + wire_statement(2)}, "does not fit"},
      {{first + wire_statement(0, {1, 0})}, "does not fit"},
      {{first + wire_statement(0, "x")}, "does not fit"},
      {{wire_block("Number", {"one"})}, "not a number"},
      {{wire_block("Concept", {"\xFF"})}, "not UTF-8"},
      {{wire_block("Predicate", {"p"}, "Evaluation", {0, 0})}, "one List"},
  }));
  CHECK_THAT(refusal_of(wire_stream(blocks), Format::Protobuf), ContainsSubstring(message));
}

}  // namespace credence::testing
