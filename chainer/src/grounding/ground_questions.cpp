#include "grounding/ground_questions.hpp"

#include "grounding/answer_rows.hpp"

namespace credence::grounding {

void GroundQuestions::add(const logic::Question& question, std::size_t place) {
  const std::size_t key = keys_.size();
  for (const logic::Term& argument : question.arguments)
    keys_.push_back(database_.values().build(argument, {}));
  if (const Table* all = magic_.all_rows(question.relation)) return look_ups_.push_back({all, key, place});

  keys_.push_back(static_cast<Word>(place));
  Table*& batch = batches_[question.relation];
  if (batch == nullptr) batch = &database_.add_table(keys_.size() - key, false).table;
  batch->add(&keys_[key], never_event);
  keys_.resize(key);
}

void GroundQuestions::ask() {
  for (const auto& [relation, batch] : batches_) answers_.push_back(&magic_.want_each(relation, *batch));
}

Lists GroundQuestions::events(std::size_t places) const {
  return {places, [&](const auto& add) {
            for (const auto& [table, key, place] : look_ups_) {
              const std::optional<Word> event = event_in(*table, keys_.data() + key);
              if (event) add(place, static_cast<std::uint32_t>(*event));
            }
            for (const Table* table : answers_) {
              const AnswerRows rows{{table->row(0), table->size() * table->width()}, 1, table->width() > 1};
              for (std::size_t row = 0; row < rows.size(); ++row)
                add(index_of(rows.values(row)[0]), static_cast<std::uint32_t>(rows.event(row)));
            }
          }};
}

}  // namespace credence::grounding
