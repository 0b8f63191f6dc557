#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cmd/run/alignment.h"
#include "cmd/run/reading.h"
#include "core/data/schema.h"
#include "core/engine/input_set.h"
#include "formats/delimited/user_table.h"
#include "formats/fixed_width.h"
#include "formats/json/object_reader.h"
#include "formats/regex_lines.h"

namespace mrclean {

// Reads the user's own data. It is made in two steps: the first input that has rows gives the
// columns, and once the job is planned on those, use() says which of them to fill.
class UserFormat final : public Format {
 public:
  UserFormat(ReadingOptions options, InputSet& inputs);

  // Of that first input.
  InputKind kind() const { return kind_; }
  bool had_header() const { return had_header_; }
  // False if no input shows any, so that no name can be checked.
  bool knows_columns() const { return !names_.empty(); }
  Schema make_schema() const { return {names_, kind_ == InputKind::jsonl}; }

  // Unless it is no_slot, `other_members` takes the late keys of JSON input.
  void use(const Schema& schema, LateColumns late, Slot other_members = no_slot);

  bool has_first_rows(std::string_view text) const override;
  std::unique_ptr<Decoder> open(const Head& head) const override;

 private:
  InputKind kind_of(const Head& head) const;
  TableHints hints_for(InputKind kind) const;
  std::vector<std::string> names_in(const UserTable& table) const;
  bool learn_columns(const Head& head);
  std::unique_ptr<Decoder> open_table(const Head& head, InputKind kind) const;

  ReadingOptions options_;
  std::vector<FixedColumn> fixed_columns_;
  std::optional<RegexLines> regex_;
  InputKind kind_ = InputKind::tsv;
  bool had_header_ = false;
  std::vector<std::string> names_;
  std::vector<Column> used_;
  LateColumns late_ = LateColumns::refused;
  JsonLayout json_;
};

}  // namespace mrclean
