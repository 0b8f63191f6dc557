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

  // Throws a usage error for a nested name that no record has. Call it after any stage.
  void check_names(const Tally& total) const;
  // Why no output may be published, if that is so. Call it after any stage.
  std::optional<Error> refusal(const Tally& total) const;
  // Adds to refusal() what can be judged only after the last stage: how many rows were written.
  std::optional<Error> final_refusal(const Tally& total) const;

  bool says_assumptions() const { return plan_.says_assumptions; }
  // The text of --report.
  std::string report(const Tally& total) const;
  // What a run prints when it ends.
  std::string summary(const Tally& total) const;
  // What had to be assumed, a line each.
  std::vector<std::string> assumptions(const Tally& total) const;
  // One line about the rejected lines, which stands in for the summary under --quiet.
  std::string warning(const Tally& total) const;

  // Whether the output's target holds data, which an empty input must not wipe out.
  bool replaces_data = false;

 private:
  // One note stands for all the inputs that gave rise to the same text.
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
  // Says where something first occurred, as in "first at a.csv:7".
  std::string first_of(const Occurrence& occurrence) const;
  // The commonest reason for rejection, its first example, and what to do about it.
  Lines diagnosis(const Tally& tally) const;
  // The parts of the summary below its first line.
  std::string count_lines(const Tally& total) const;
  std::vector<std::string> remarks(const Tally& total) const;
  std::optional<std::string> note_on_unmatched(const Unmatched& join, const Tally& total) const;

  const Settings& settings_;
  const Plan& plan_;
  std::span<const Input> inputs_;
  RowLists lists_;
  Misreadings misreadings_;
  std::vector<Note> notes_;
  std::vector<InputCounts> counts_;   // of each input that has been read
  std::optional<Error> wrong_input_;  // the first refusal that a single input has given rise to
};

// Throws unless read + added = written + merged + dropped + rejected.
void check_balance(const Tally& total);

}  // namespace mrclean
