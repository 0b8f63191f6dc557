#include "core/steps/change_steps.h"

#include <algorithm>
#include <utility>

#include "core/base/characters.h"
#include "core/json/json_path.h"
#include "core/json/json_text.h"

namespace mrclean {
namespace {

// A step that lists changes, by which changing_steps_of() finds it.
class ListingStep : public Step {
 public:
  explicit ListingStep(std::shared_ptr<const ChangingStep> step) : step_(std::move(step)) {}
  const ChangingStep& changing_step() const { return *step_; }

 private:
  std::shared_ptr<const ChangingStep> step_;
};

class ComparingStep final : public ListingStep {
 public:
  ComparingStep(std::shared_ptr<const ChangingStep> step, std::vector<Replacement> replacements)
      : ListingStep(std::move(step)), replacements_(std::move(replacements)) {
    for (const Replacement& replacement : replacements_) paths_.emplace_back(replacement.path);
  }

  void apply(Batch& batch) const override {
    for (size_t i = 0; i < replacements_.size(); ++i) compare(batch, replacements_[i], paths_[i]);
  }

 private:
  void compare(Batch& batch, const Replacement& replacement, const JsonPath& path) const {
    const Field* olds = batch.text(replacement.before);
    const Field* news = batch.text(replacement.after);
    for (const Row row : batch.rows()) {
      const Field old = replacement.path.empty() ? olds[row] : path.get(olds[row], batch.arena());
      if (replacement.is_new && old.kind == FieldKind::absent) continue;
      if (old.text() == news[row].text()) continue;
      if (replacement.is_only_trimmed && trim_white_space(old.text()) != news[row].text()) continue;
      batch.add_change(row, changing_step(), replacement.column, old.text(), news[row].text());
    }
  }

  std::vector<Replacement> replacements_;
  std::vector<JsonPath> paths_;
};

// A JSON value is trimmed only if it is a string.
Field trimmed(const Field& field) {
  return field.is_string() ? Field(trim_white_space(field.text()), field.kind) : field;
}

class TrimmingStep final : public ListingStep {
 public:
  TrimmingStep(std::shared_ptr<const ChangingStep> step, Trimmings trimmings)
      : ListingStep(std::move(step)), trimmings_(std::move(trimmings)) {}

  void apply(Batch& batch) const override {
    for (const Column& column : trimmings_.listed) {
      Field* fields = batch.column(column.slot);
      for (const Row row : batch.rows()) trim_cell(batch, row, column.name, fields[row]);
    }
    for (const Slot slot : trimmings_.unlisted) {
      Field* fields = batch.column(slot);
      for (const Row row : batch.rows()) fields[row] = trimmed(fields[row]);
    }
    if (trimmings_.unknown_members != no_slot) trim_members(batch);
  }

 private:
  void trim_cell(Batch& batch, Row row, std::string_view column, Field& cell) const {
    const Field before = cell;
    cell = trimmed(before);
    if (cell.size != before.size)
      batch.add_change(row, changing_step(), column, before.text(), cell.text());
  }

  // Trims the keys of JSON that have no column, which travel together as the text of members.
  void trim_members(Batch& batch) const {
    Field* all_members = batch.column(trimmings_.unknown_members);
    Arena& arena = batch.arena();
    Bytes& json = batch.new_buffer();
    for (const Row row : batch.rows()) {
      const std::string_view members = all_members[row].text();
      if (members.empty()) continue;
      // A comma follows each member, and the last one makes way for the brace.
      json.clear();
      json.push_back('{');
      json.append(members.substr(0, members.size() - 1));
      json.push_back('}');
      const std::string_view object = arena.copy(json.view());

      json.clear();
      for_each_json_item(object, [&](std::string_view escaped_key, std::string_view text) {
        const std::string_view key = unescape_json(escaped_key, arena);
        Field value = json_field(text, arena);
        trim_cell(batch, row, key, value);
        append_json_string(json, key);
        json.push_back(':');
        append_json_value(json, value);
        json.push_back(',');
        return true;
      });
      all_members[row] = Field(arena.copy(json.view()));
    }
  }

  Trimmings trimmings_;
};

}  // namespace

std::unique_ptr<Step> make_comparing_step(std::shared_ptr<const ChangingStep> step,
                                          std::vector<Replacement> replacements) {
  return std::make_unique<ComparingStep>(std::move(step), std::move(replacements));
}

std::unique_ptr<Step> make_trimming_step(std::shared_ptr<const ChangingStep> step,
                                         Trimmings trimmings) {
  return std::make_unique<TrimmingStep>(std::move(step), std::move(trimmings));
}

std::vector<ChangingStep> changing_steps_of(const Job& job) {
  std::vector<ChangingStep> all;
  for (const Stage& stage : job.stages) {
    for (const std::unique_ptr<Step>& step : stage.steps) {
      const auto* listing = dynamic_cast<const ListingStep*>(step.get());
      if (listing == nullptr) continue;
      // --trim may take several steps, which share their count.
      const ChangingStep& own = listing->changing_step();
      if (std::ranges::count(all, own.changed, &ChangingStep::changed) == 0) all.push_back(own);
    }
  }
  return all;
}

}  // namespace mrclean
