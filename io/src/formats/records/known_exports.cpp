// One function for each format. Nodes become memberships, labels and a fact for each property.
#include "formats/records/known_exports.hpp"

#include <algorithm>

#include "text/unicode.hpp"

namespace credence {
namespace {

class ExportRecogniser {
 public:
  explicit ExportRecogniser(TableLayout& layout) : layout_(layout), none_(layout.header.size()) {
    for (const std::string& name : layout.header) names_.push_back(letters_and_digits(name));
  }

  void run() {
    if (sssom() || apoc_table() || apoc_json() || kgx_edges()) return;
    if (layout_.has(Field::Head) && layout_.has(Field::Relation) && layout_.has(Field::Tail)) return;
    static_cast<void>(neo4j_relationships() || gephi_edges() || neo4j_nodes() || plain_nodes());
  }

 private:
  bool sssom() {
    const std::array ends{find("subjectid"), find("objectid")};
    const std::array labels{find("subjectlabel"), find("objectlabel")};
    const std::size_t predicate = find("predicateid");
    const bool is_marked = has(find("mappingjustification")) || has(find("matchtype")) || has(labels[0]);
    if (!is_marked || !has(predicate) || !has(std::min(ends[0], labels[0])) ||
        !has(std::min(ends[1], labels[1])))
      return false;
    clear_fields();
    // Its confidence is the probability that the mapping is right.
    assign(find("confidence"), Field::Strength);
    assign(find("predicatemodifier"), Field::Negated);
    assign(predicate, Field::Relation);
    assign(has(ends[0]) ? ends[0] : labels[0], Field::Head);
    assign(has(ends[1]) ? ends[1] : labels[1], Field::Tail);
    for (const std::size_t end : {0, 1}) {
      if (has(ends[end])) add_label(ends[end], labels[end]);
    }
    layout_.skips_partial_triples = true;
    return known();
  }

  /// Its `predicate` is from the Biolink model, and its `relation` only the term that the source used.
  bool kgx_edges() {
    const std::size_t predicate = has(find("predicate")) ? find("predicate") : find("edgelabel");
    const bool is_marked = has(find("relation")) || has(find("edgelabel")) || has(find("knowledgelevel")) ||
                           has(find("primaryknowledgesource"));
    if (!is_marked || !has(find("subject")) || !has(find("object")) || !has(predicate)) return false;
    assign(find("relation"), std::nullopt);
    assign(predicate, Field::Relation);
    return known();
  }

  bool neo4j_relationships() {
    const std::size_t start = find_opening("startid");
    const std::size_t end = find_opening("endid");
    const std::size_t typed_start = has(start) ? start : find_typed("START_ID");
    const std::size_t typed_end = has(end) ? end : find_typed("END_ID");
    if (layout_.has(Field::Head) || layout_.has(Field::Tail) || !has(typed_start) || !has(typed_end))
      return false;
    assign(typed_start, Field::Head);
    assign(typed_end, Field::Tail);
    if (!layout_.has(Field::Relation))
      assign(has(find_typed("TYPE")) ? find_typed("TYPE") : find("type"), Field::Relation);
    return true;
  }

  bool gephi_edges() {
    const std::size_t source = layout_.column_of(Field::Source);
    if (layout_.has(Field::Head) || !has(source) || !layout_.has(Field::Tail) ||
        !names_[layout_.column_of(Field::Tail)].starts_with("target"))
      return false;
    assign(source, Field::Head);
    if (layout_.has(Field::Relation)) return true;
    const std::size_t type = find("type");
    const std::size_t label = has(find("kind")) ? find("kind") : find("label");
    if (!has(type) && !has(label)) return true;
    assign(has(label) ? label : type, Field::Relation);
    layout_.edge_type = type;
    // Gephi's weights have no upper bound.
    assign(find("weight"), std::nullopt);
    return true;
  }

  bool neo4j_nodes() {
    const std::size_t id = find_typed("ID");
    if (!has(id) || none_ < 2) return false;
    clear_fields();
    for (std::size_t column = 0; column < none_; ++column) {
      const std::string_view heading = layout_.header[column];
      const std::string_view name = heading.substr(0, heading.find(':'));
      if (type_of(heading) == "LABEL") {
        add_classes(id, column, ';');
      } else if (column != id && type_of(heading) != "IGNORE" && !name.empty()) {
        add_property(name, id, column, heading.ends_with("[]") ? ';' : '\0');
      }
    }
    layout_.keys = {id};
    return without_triples();
  }

  /// Nodes and relationships share one table, in which each leaves the other's columns empty.
  bool apoc_table() {
    const auto exact = [&](std::string_view name) { return position_in(layout_.header, name); };
    const std::size_t id = exact("_id");
    const std::array edge{exact("_type"), exact("_start"), exact("_end")};
    const bool has_nodes = has(id) && has(exact("_labels"));
    const bool has_edges = has(std::ranges::max(edge));
    if (!has_nodes && !has_edges) return false;
    clear_fields();
    for (std::size_t column = 0; has_nodes && column < std::ranges::min(edge); ++column) {
      if (column == exact("_labels")) {
        add_classes(id, column, ':');
      } else if (column != id && !layout_.header[column].empty()) {
        add_property(layout_.header[column], id, column);
      }
    }
    if (has_edges) add_edge(edge);
    return without_triples();
  }

  /// Nested keys are joined by dots.
  bool apoc_json() {
    const auto exact = [&](std::string_view name) { return position_in(layout_.header, name); };
    const std::array edge{exact("label"), exact("start.id"), exact("end.id")};
    const std::size_t id = exact("id");
    const bool is_edge = has(std::ranges::max(edge));
    if (!has(exact("type")) || !(is_edge || (has(id) && has(exact("labels"))))) return false;
    clear_fields();
    if (is_edge) {
      add_edge(edge);
      return without_triples();
    }
    add_classes(id, exact("labels"), '\0');
    constexpr std::string_view properties = "properties.";
    for (std::size_t column = 0; column < none_; ++column) {
      if (const std::string_view name = layout_.header[column]; name.starts_with(properties))
        add_property(name.substr(properties.size()), id, column);
    }
    return without_triples();
  }

  /// The nodes of KGX have an id and a category, and those of Gephi open with an id and a label.
  bool plain_nodes() {
    const std::size_t id = find("id");
    const std::size_t category = find("category");
    const bool is_gephi = id == 0 && none_ > 1 && names_[1] == "label";
    const bool is_list_of_names = none_ == 2 && has(id) && has(find("name"));
    if (!has(id) || layout_.has(Field::Head) || layout_.has(Field::Atom) ||
        !(has(category) || is_gephi || is_list_of_names))
      return false;
    clear_fields();
    const bool is_kgx = has(category) && !is_gephi;
    for (std::size_t column = 0; column < none_; ++column) {
      if (column == category && is_kgx) {
        add_classes(id, column, '|');
      } else if (none_ == 2 && column != id) {
        add_label(id, column);
      } else if (column != id && !layout_.header[column].empty()) {
        const bool is_text = names_[column] == "name" || names_[column] == "description";
        add_property(layout_.header[column], id, column, is_kgx && !is_text ? '|' : '\0');
      }
    }
    layout_.keys = {id};
    return without_triples();
  }

  void add_edge(std::array<std::size_t, 3> columns) {
    layout_.facts.push_back({FactPattern::relation(
        {FactPattern::cell(columns[0]), FactPattern::cell(columns[1]), FactPattern::cell(columns[2])})});
  }

  void add_classes(std::size_t id, std::size_t column, char separator) {
    FactPattern member{.kind = FactPattern::Kind::Link,
                       .type = "Member",
                       .parts = {FactPattern::cell(id), FactPattern::cell(column)}};
    layout_.facts.push_back({.pattern = std::move(member), .list = column, .separator = separator});
  }

  /// The first that is called a name or a label also gives the label.
  void add_property(std::string_view name, std::size_t id, std::size_t column, char separator = '\0') {
    layout_.facts.push_back({.pattern = triple(name, id, column), .list = column, .separator = separator});
    const std::string word = lower_case(name);
    if ((word == "name" || word == "label") && !std::exchange(has_label_, true)) add_label(id, column);
  }

  void add_label(std::size_t id, std::size_t column) {
    if (has(column))
      layout_.facts.push_back({.pattern = triple(label_relation, id, column), .is_label = true});
  }

  static FactPattern triple(std::string_view relation, std::size_t head, std::size_t tail) {
    return FactPattern::relation(
        {FactPattern::name(relation), FactPattern::cell(head), FactPattern::cell(tail)});
  }

  /// Neo4j's columns are "name:TYPE(group)".
  static std::string_view type_of(std::string_view heading) {
    const std::string_view rest = heading.substr(std::min(heading.find(':'), heading.size() - 1) + 1);
    return rest.substr(0, rest.find_first_of("({"));
  }

  template <class Test>
  [[nodiscard]] static std::size_t position_of(const std::vector<std::string>& names, const Test& test) {
    return static_cast<std::size_t>(std::ranges::find_if(names, test) - names.begin());
  }
  [[nodiscard]] static std::size_t position_in(const std::vector<std::string>& names,
                                               std::string_view wanted) {
    return position_of(names, [&](const std::string& name) { return name == wanted; });
  }
  [[nodiscard]] std::size_t find(std::string_view name) const { return position_in(names_, name); }
  [[nodiscard]] std::size_t find_opening(std::string_view opening) const {
    return position_of(names_, [&](const std::string& name) { return name.starts_with(opening); });
  }
  [[nodiscard]] std::size_t find_typed(std::string_view type) const {
    return position_of(layout_.header, [&](const std::string& name) { return type_of(name) == type; });
  }
  [[nodiscard]] bool has(std::size_t column) const { return column < none_; }

  void assign(std::size_t column, std::optional<Field> field) {
    if (has(column)) layout_.columns[column] = field;
  }
  void clear_fields() { std::ranges::fill(layout_.columns, std::nullopt); }
  bool known() { return layout_.is_known_export = true; }
  bool without_triples() {
    layout_.has_triples = false;
    return known();
  }

  TableLayout& layout_;
  std::size_t none_;  ///< what looking for a column gives where there is none
  std::vector<std::string> names_;
  bool has_label_ = false;
};

}  // namespace

void lay_out_known_export(TableLayout& layout) { ExportRecogniser(layout).run(); }

std::optional<bool> is_undirected(std::string_view type) {
  const std::string word = lower_case(type);
  if (word == "directed") return false;
  return word == "undirected" || word == "mutual" ? std::optional(true) : std::nullopt;
}

}  // namespace credence
