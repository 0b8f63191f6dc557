#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/data/encoder.h"

namespace mrclean {

// What is known of a value before any row is read. A `field` is whatever its use needs it to be.
enum class ValueType : uint8_t { field, text, number, time, boolean, null };

// The named columns of a job while it is being planned. Names come and go as steps are added, but
// a slot is never given away twice, and only one step writes it.
class Schema {
 public:
  // The input's columns get the first slots, in order. Input that shows none, being empty, is taken
  // to have every column that is asked for.
  Schema(const std::vector<std::string>& input_names, bool is_json);

  // The visible columns, in output order.
  const std::vector<Column>& columns() const { return columns_; }
  bool has(std::string_view name) const;

  // Marks the column as used, or throws a usage error. In JSON input, `a.b` is a hidden input
  // column if `a` is a visible one.
  Slot find(std::string_view name);
  // The same for a list such as "a,`b c`", in which * is all columns. Repeats are left out.
  std::vector<Column> find_columns(std::string_view list);
  std::vector<Slot> find_all(std::string_view list);

  void use(Slot slot) { slots_[slot].used = true; }
  // What a decoder must fill, under the names that the input has for them.
  std::vector<Column> used_inputs() const;

  // A slot that is no visible column. The name is only for blame.
  Slot add_slot(std::string name = {}, ValueType type = ValueType::field);
  // Points `name` at a new slot. A new name becomes the last column.
  Slot set(const std::string& name, ValueType type = ValueType::field);
  // The same for a column that was found, though others may share its name.
  Slot replace(const Column& column, ValueType type);
  // Chooses, orders and renames, by a list such as "a,new=b".
  void select(std::string_view list);
  void replace_columns(std::vector<Column> columns) {
    columns_ = std::move(columns);
    takes_any_name_ &= columns_.empty();
  }

  size_t slot_count() const { return slots_.size(); }
  std::vector<std::string> slot_names() const;
  bool is_input(Slot slot) const { return slots_[slot].is_input; }
  const std::string& name_of(Slot slot) const { return slots_[slot].name; }
  ValueType type_of(Slot slot) const { return slots_[slot].type; }

 private:
  struct SlotFacts {
    std::string name;
    ValueType type = ValueType::field;
    bool is_input = false;
    bool used = false;
  };

  Slot visible_slot(std::string_view name) const;
  std::vector<Column> find_part(std::string_view list, std::string_view part);
  Slot add_input(const std::string& name);
  Slot nested_slot(std::string_view name);
  [[noreturn]] void fail_unknown(std::string_view name) const;

  std::vector<SlotFacts> slots_;
  std::vector<Column> columns_;
  bool is_json_;
  bool takes_any_name_;
};

}  // namespace mrclean
