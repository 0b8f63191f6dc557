#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/data/audit.h"
#include "core/data/late_keys.h"
#include "core/json/json_path.h"

namespace mrclean {

// A slot that is made from JSON in another. No option asks for its step, so whoever builds the job
// adds that, as soon as `after` is written.
struct NestedSlot {
  // A decoded slot needs no step, since the decoder fills it as an InputPlace.
  enum class Action : uint8_t { decoded, get, set, drop };

  Action action;
  Slot slot;
  Slot after;
  Slot parent;
  std::string path;
  Slot value = no_slot;  // what Action::set puts at the path
  Counter seen{};        // see NestedName

  bool is_read() const { return action == Action::decoded || action == Action::get; }
};

// A column whose values are all looked at as soon as it is written, whatever becomes of their rows.
struct Census {
  Reading* numbers = nullptr;
  Reading* times = nullptr;
  bool keeps_values = false;       // since a step will want them
  std::optional<Counter> spacing;  // see SpacedKey
};

// What the first rows show of the input's columns.
struct InputColumns {
  std::vector<std::string> names;  // empty if they show none
  bool is_json = false;
  std::map<std::string, KeyTree, std::less<>> keys{};  // within each column of JSON
  std::set<std::string> holding_times{};
  std::vector<std::string> other_names{};  // the first row, if that was not taken for the header
  std::map<std::string, ColumnTraits, std::less<>> traits{};
  bool may_vary = false;         // a later input may well spell its dates or numbers in another way
  bool are_names_given = false;  // by --columns, so one with a dot may be a place and not a key
};

// A column, and the item of a list that stands for it. The item is a view of the list.
struct ListedColumn {
  Column column;
  std::string_view item;
};

// The named columns of a job while it is being planned. Names come and go as steps are added, but
// a slot is never given away twice.
//
// The members that take lists of columns are in schema_lists.cpp and schema_choice.cpp, and those
// that follow the keys of JSON in schema_nested.cpp.
class Schema {
 public:
  // The input's columns get the first slots, in order. Input that shows none, being empty, is taken
  // to have every column that is asked for.
  explicit Schema(const InputColumns& input, const Dialect& dialect = {});

  // Returns the visible columns, in output order.
  const std::vector<Column>& columns() const { return columns_; }
  bool has(std::string_view name) const { return places_.contains(name); }

  // Marks the column as used, or throws a usage error. In JSON input, `a.b` is a hidden
  // column if `a` is a visible one. A name that none has may differ from one in case or spaces.
  Column find_column(std::string_view name);
  Slot find(std::string_view name) { return find_column(name).slot; }
  // Tells whether a name was not found, and is one of the input's other_names.
  bool has_missed_other_name() const { return has_missed_other_name_; }
  // Finds the columns of a list such as "a,`b c`,wk*,!wk2,d..f,user.*". Repeats are left out.
  std::vector<Column> find_columns(std::string_view list);
  Slots find_all(std::string_view list);
  // Finds the columns of a list that the caller has split into items. Repeats stay.
  std::vector<ListedColumn> find_items(std::string_view list,
                                       std::span<const std::string_view> items);
  std::vector<ListedColumn> without_repeats(std::vector<ListedColumn> listed) const;
  // Tells whether the text names a single column, known or not, and is no list or pattern.
  bool is_one_name(std::string_view item) const;
  // Tells whether the name is that of a place within a column.
  bool is_nested(std::string_view name) const { return !is_visible(name) && parent_of(name); }
  // Tells whether the slot holds what stands at such a place.
  bool is_place(Slot slot) const;
  // Says that the step which is being bound reads a slot.
  void use(Slot slot) {
    slots_[slot].used = true;
    uses_.push_back(slot);
  }
  // These return the slots that were used, and those that were made for steps to write, since the
  // last call.
  Slots take_uses() { return std::exchange(uses_, {}); }
  Slots take_new_slots() { return std::exchange(new_slots_, {}); }
  // Names the step that is bound next, for the message on a column that it removes.
  void begin_step(std::string label) {
    step_label_ = std::move(label);
    step_takes_all_ = false;
  }

  // Adds a slot that is no visible column. Its name serves only in messages.
  Slot add_slot(std::string name = {}, ValueType kind = ValueType::field);
  // Points `name` at a new slot. A new name becomes the last column, unless it lies within one.
  Slot set(const std::string& name, ValueType kind = ValueType::field);
  // Works like set(), but never takes the name for another spelling of a column.
  Slot add(const std::string& name, ValueType kind = ValueType::field) {
    return replace({name, visible_slot(name)}, kind);
  }
  // Points a column that was found at a new slot, though others may share its name.
  Slot replace(const Column& column, ValueType kind);
  // Chooses, orders and renames, by a list such as "a,new=b".
  void select(std::string_view list);
  // drop() takes a list such as "a,b.c", and rename() one such as "new=old". The other columns stay
  // in their places.
  void drop(std::string_view list);
  void rename(std::string_view list);
  // Removes columns that were found. Unlike drop(), it may leave none.
  void remove(std::span<const Column> columns);
  // Makes these the visible columns. Late keys still belong to the row.
  void set_columns(std::vector<Column> columns);
  // Leaves only these columns. Whatever else the input has is then no loss.
  void choose(std::vector<Column> columns);

  // Tells whether the keys and columns that the first rows lack still belong to the row.
  bool keeps_unknown() const { return keeps_unknown_; }
  // Returns a slot with the late members of each JSON record as text, each followed by a comma. It
  // is no_slot if the input is no JSON, or late keys no longer belong to the row.
  Slot unknown_members();

  // These say which late keys the present step would have acted on: those that a test holds for,
  // any if its lists took all columns, and those with a name that it gives to a column.
  void refuse_late_keys(const std::function<bool(std::string_view key)>& concerns);
  void refuse_late_keys_under_all();
  void reserve_names(std::set<std::string, std::less<>> names);
  // After --flatten, late keys are the leaves that have no column. They travel as one object, and
  // `members` takes the place of unknown_members(). `remedy` ends a message about one.
  void set_late_leaves(Slot leaves, Slot members, KeyObjection remedy);
  Slot late_leaves() const { return late_leaves_; }
  // Call this after binding the job's last step. Unless that uses unknown_members(), a late leaf
  // ends the run.
  void refuse_lost_leaves();
  // The decoder must check the objections, and the guards must be checked before the next step.
  const std::vector<KeyObjection>& late_key_objections() const { return late_key_objections_; }
  std::vector<KeyGuard> take_key_guards() { return std::exchange(key_guards_, {}); }

  // These do as Type's members of the same names, and also update the objects that hold the slot.
  void inherit(Slot slot, const Type& source);
  void inherit_place(Slot slot, const Type& parent, std::string_view path);
  // Tells whether a text has one meaning, whichever column and input it is from.
  bool is_spelled_alike() const { return is_spelled_alike_; }
  // Tells whether the first rows have made some column day-first.
  bool has_day_first_column() const { return has_day_first_column_; }
  // Says that columns may hold JSON, though the input is none.
  void allow_nesting() { may_nest_ = true; }
  const KeyTree* keys_of(Slot slot) const { return type_of(slot).keys(); }
  bool is_json() const { return is_json_; }

  // Says that a column's text is read as numbers or times, or is ordered as those where it is.
  const Reading& read_as(ValueType kind, Slot slot);
  void order_by(Slot slot);
  // Says that rows are matched by a column's text.
  void match_by(Slot slot);

  // These return what binding has asked for, from which the plan adds its implied steps.
  std::span<const NestedSlot> nested_slots() const { return nested_; }
  const std::map<Slot, Census>& censuses() const { return censuses_; }
  Audit& audit() { return audit_; }
  size_t slot_count() const { return slots_.size(); }

  const std::vector<SlotInfo>& slots() const { return slots_; }

  // These return what a decoder must fill, under the names that the input has for them.
  std::vector<Column> used_inputs() const;
  std::vector<InputPlace> used_places() const;
  // Returns each slot that a decoder can fill, except for the places.
  Slots input_slots() const;
  Slot used_unknown_members() const { return unknown_members_; }
  bool is_used(Slot slot) const { return slots_[slot].used; }
  const std::string& name_of(Slot slot) const { return slots_[slot].name; }
  size_t& added_bytes(Slot slot) { return slots_[slot].added_bytes; }
  const Type& type_of(Slot slot) const { return slots_[slot].type; }
  // From here on, new slots and expressions spell their values so. Returns the way before.
  std::shared_ptr<const Dialect> change_dialect(std::shared_ptr<const Dialect> dialect) {
    return std::exchange(dialect_, std::move(dialect));
  }
  bool is_dialect_changed() const { return dialect_ != input_dialect_; }
  Type type(ValueType kind) const { return Type(kind, dialect_); }

 private:
  struct SlotFacts {
    bool is_input = false;          // the decoder fills it
    bool is_named_exactly = false;  // the job has spelled its name just as the column does
  };

  // Tells columns apart, however their names were spelled. It is the place of a visible column, or
  // else the name of a nested one.
  using Identity = std::pair<size_t, std::string>;

  struct Matches {
    std::vector<ListedColumn> columns;
    bool takes_all = false;  // by *, or by beginning with !
  };

  // Adds a slot that the decoder or an implied step writes.
  Slot add_implied_slot(std::string name);
  Slot replace_with(const Column& column, Slot slot);
  Slot add_patched(const Column& parent);
  void append(Column column);
  void note_spelling(const ColumnTraits& traits);
  void learn_input_traits(Slot slot);
  // Returns the index in columns_, or their number if the column is not among them.
  size_t place_of(const Column& column) const;
  Identity identity_of(const Column& column) const;
  void drop_nested(const Column& parent, const std::string& path);
  Slot visible_slot(std::string_view name) const;
  std::optional<Column> loosely_named(std::string_view name) const;
  bool is_visible(std::string_view name) const { return has(name) || loosely_named(name); }
  // These find columns without marking them as used.
  Column locate(std::string_view name);
  Matches match_list(std::string_view list, std::span<const std::string_view> items);
  std::vector<Column> match_item(std::string_view list, std::string_view item);
  std::vector<Column> match_pattern(std::string_view item);
  std::vector<Column> match_range(std::string_view item);
  std::vector<Column> match_nested(std::string_view item);
  bool names_another_place(const KeyTree& keys, std::string_view key, std::string_view whole) const;
  std::vector<ListedColumn> selection_of(std::vector<ListedColumn> renamed,
                                         std::vector<ListedColumn> matched,
                                         std::span<const std::string_view> items) const;
  KeyTree& keys_to_change(Slot slot);
  // Tells the objects that a slot is set into what is known of it.
  void update_keys_above(Slot slot);
  void guard_keys(KeyGuard guard);
  void forget_late_keys();
  std::string shown_columns() const;
  Slot add_input(const std::string& name, bool holds_times);
  // Returns the visible column that a nested name lies within, and the path from there.
  std::optional<std::pair<Column, std::string>> parent_of(std::string_view name) const;
  Slot nested_slot(const Column& parent, const std::string& path);
  Counter count_nested_name(const Column& parent, const std::string& path);
  Reading& census_of(Slot slot, ValueType kind);
  [[noreturn]] void fail_unknown(std::string_view name) const;

  std::shared_ptr<const Dialect> dialect_;
  std::shared_ptr<const Dialect> input_dialect_ = dialect_;
  std::vector<SlotInfo> slots_;
  std::vector<SlotFacts> facts_;
  std::vector<Column> columns_;
  std::multimap<std::string, size_t, std::less<>> places_;  // in columns_, by name
  std::string step_label_;
  std::map<std::string, std::string, std::less<>> removed_by_;  // labels, by column
  Slots uses_;
  Slots new_slots_;
  std::shared_ptr<const decltype(InputColumns::keys)> input_keys_;
  std::shared_ptr<const decltype(InputColumns::traits)> input_traits_;
  std::vector<NestedSlot> nested_;
  std::map<Slot, Census> censuses_;
  Audit audit_;
  std::vector<std::string> other_names_;
  bool has_missed_other_name_ = false;
  bool is_json_;
  bool are_names_given_;
  bool may_nest_ = is_json_;
  bool takes_any_name_;  // since the input is empty, and shows no columns
  bool keeps_unknown_ = true;
  bool is_spelled_alike_;
  bool has_day_first_column_ = false;
  Slot unknown_members_ = no_slot;
  bool step_takes_all_ = false;
  std::vector<KeyObjection> late_key_objections_;
  std::vector<KeyGuard> key_guards_;
  Slot late_leaves_ = no_slot;
  Slot flat_members_ = no_slot;
  KeyObjection late_leaf_remedy_;
};

}  // namespace mrclean
