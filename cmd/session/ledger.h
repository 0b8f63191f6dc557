#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cmd/session/misreadings.h"
#include "cmd/session/row_lists.h"
#include "core/engine/engine.h"

namespace mrclean {

// Keeps the account as inputs are read: writes the lists, and tells a wrong file from a dirty one.
class Ledger final : public Observer {
 public:
  // A list's output may be null. All the arguments must outlive it.
  Ledger(const Settings& settings, const Plan& plan, std::span<const Input> inputs,
         PerList<Output*> lists)
      : settings_(settings),
        plan_(plan),
        inputs_(inputs),
        lists_(settings, plan.job, inputs, lists),
        misreadings_(plan, settings, [this](const Occurrence& each) { return first_of(each); }) {}

  std::string_view input_name(uint32_t input) const override { return inputs_[input].name; }
  bool wants_discards() const override { return lists_.has(List::rejects); }
  void render(ChunkResult& result) const override { lists_.render(result); }
  PendingWrite on_result(const ChunkResult& result) override { return lists_.add(result); }
  void on_input(size_t input, const Tally& tally, std::span<const std::string> notes) override;

  RowLists& lists() { return lists_; }

  // After any stage. Throws a usage error for a name that no record has.
  void check_names(const Tally& total) const;
  // After any stage: why no output may be published, if that is so.
  std::optional<Error> refusal(const Tally& total) const;
  // The same after the last stage, when the rows that are written are known too.
  std::optional<Error> final_refusal(const Tally& total) const;

  bool says_assumptions() const { return plan_.says_assumptions; }
  std::string report(const Tally& total) const;
  std::string summary(const Tally& total) const;
  // What had to be assumed, a line each.
  std::vector<std::string> assumptions(const Tally& total) const;
  // One line on the rejected lines.
  std::string warning(const Tally& total) const;

  bool replaces_data = false;

 private:
  struct Note {
    std::string text;
    size_t first_input;
    size_t inputs;
  };

  struct InputCounts {
    uint64_t rows;
    uint64_t rejected;
  };

  std::optional<Error> judge_input(std::string_view name, InputCounts counts,
                                   const Tally& tally) const;
  std::optional<Error> judge_encoding(const Tally& tally) const;
  void judge_totals(size_t input, const Tally& tally);
  // What the rejected text itself suggests. It may be empty.
  std::string particular_advice(Reason reason, const Tally& tally) const;
  void add_note(const std::string& text, size_t input);
  std::string first_of(const Occurrence& occurrence) const;
  Lines diagnosis(const Tally& tally) const;

  const Settings& settings_;
  const Plan& plan_;
  std::span<const Input> inputs_;
  RowLists lists_;
  Misreadings misreadings_;
  std::vector<Note> notes_;
  std::vector<InputCounts> counts_;
  std::optional<Error> wrong_input_;
};

// Throws unless read = written + merged + dropped + rejected.
void check_balance(const Tally& total);

}  // namespace mrclean
