#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/data/slot.h"

namespace mrclean {

// The named columns of a job while it is being planned. Names come and go as steps are added, but
// a slot is never given away twice.
class Schema {
 public:
  // The input's columns get the first slots, in order. Input that shows none, being empty, is taken
  // to have every column that is asked for.
  Schema(const std::vector<std::string>& input_names, bool is_json, const Dialect& dialect = {});

  // The visible columns, in output order.
  const std::vector<Column>& columns() const { return columns_; }
  bool has(std::string_view name) const { return places_.contains(name); }

  // Marks the column as used, or throws a usage error. In JSON input, `a.b` is a hidden input
  // column if `a` is a visible one.
  Slot find(std::string_view name);
  // The same for a list such as "a,`b c`", in which * is all columns. Repeats are left out.
  std::vector<Column> find_columns(std::string_view list);
  Slots find_all(std::string_view list);
  void use(Slot slot) { facts_[slot].last_use = carried_.size() + 1; }
  // Until the next call, to name one of these is a usage error with that message.
  void refuse_names(std::map<std::string, std::string, std::less<>> messages) {
    refused_ = std::move(messages);
  }

  // A slot that is no visible column. The name is only for blame.
  Slot add_slot(std::string name = {}, ValueType kind = ValueType::field);
  // Points `name` at a new slot. A new name becomes the last column.
  Slot set(const std::string& name, ValueType kind = ValueType::field);
  // The same for a column that was found, though others may share its name.
  Slot replace(const Column& column, ValueType kind);
  // Chooses, orders and renames, by a list such as "a,new=b".
  void select(std::string_view list);
  // Leaves only these. Whatever else the input has is then no loss.
  void choose(std::vector<Column> columns);

  // Whether the keys and columns that the first rows lack still belong to the row.
  bool keeps_unknown() const { return keeps_unknown_; }
  // If so, and the input is JSON: a slot with those members as text, each followed by a comma.
  Slot unknown_members();

  // Marks a point where rows leave their batch.
  Carried carry();
  // Once all is planned. Fills in what carry() has returned.
  std::vector<SlotInfo> finish();

  // What a decoder must fill, under the names that the input has for them.
  std::vector<Column> used_inputs() const;
  Slot used_unknown_members() const { return unknown_members_; }
  bool is_used(Slot slot) const { return facts_[slot].last_use > 0; }
  const std::string& name_of(Slot slot) const { return slots_[slot].name; }
  const Type& type_of(Slot slot) const { return slots_[slot].type; }
  Type type(ValueType kind) const { return Type(kind, dialect_); }

 private:
  // Time is counted in calls of carry().
  struct Facts {
    bool is_input = false;
    size_t born = 0;
    size_t last_use = 0;  // from 1
  };

  void append(Column column);
  Slot visible_slot(std::string_view name) const;
  std::vector<Column> find_part(std::string_view list, std::string_view part);
  Slot add_input(const std::string& name);
  Slot nested_slot(std::string_view name);
  [[noreturn]] void fail_unknown(std::string_view name) const;

  std::shared_ptr<const Dialect> dialect_;
  std::vector<SlotInfo> slots_;
  std::vector<Facts> facts_;
  std::vector<Column> columns_;
  std::multimap<std::string, size_t, std::less<>> places_;  // in columns_, by name
  std::map<std::string, std::string, std::less<>> refused_;
  std::vector<std::shared_ptr<Slots>> carried_;
  bool is_json_;
  bool takes_any_name_;
  bool keeps_unknown_ = true;
  Slot unknown_members_ = no_slot;
};

}  // namespace mrclean
