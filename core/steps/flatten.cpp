#include "core/steps/flatten.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/base/error.h"
#include "core/data/decoder.h"
#include "core/data/names.h"
#include "core/expr/quoting.h"
#include "core/json/json_text.h"

// The known keys form a tree, in which each leaf has a slot. One walk through a row's objects
// fills them all. What the tree lacks is called late, and is gathered as the members of one flat
// object. An earlier --flatten, or the decoder, may have left such members too.
namespace mrclean {
namespace {

using Names = std::set<std::string, std::less<>>;

// Keys and names are escaped, as they stand in JSON.
struct KeyNode {
  std::string key;
  std::string name;     // the whole path
  Slot slot = no_slot;  // takes any value but an object with members
  std::vector<KeyNode> children{};
  std::map<std::string, size_t, std::less<>> child_by_key{};
};

struct Flattening {
  std::vector<std::pair<Slot, KeyNode>> roots;
  Slots leaves;
  Names chosen;  // places that are columns already
  FieldStyle style;
  // The keys without a column travel in two forms: as members, each followed by a comma, and as an
  // object of those that the user has not chosen to lose. These are the slots before the step.
  Slot old_members = no_slot;
  Slot old_late_leaves = no_slot;
  bool are_old_members_late = false;
  // These are the slots after it.
  Slot members = no_slot;
  Slot late_leaves = no_slot;
};

bool has_members(std::string_view json) { return json.front() == '{' && json.size() > 2; }

// Walks through the objects in the rows of one batch.
class RowFlattener {
 public:
  RowFlattener(const Flattening& flattening, Batch& batch)
      : flattening_(flattening), batch_(batch), late_(batch.new_buffer()) {}

  Verdict take_row(Row row, std::span<const Field* const> roots) {
    row_ = row;
    late_.clear();
    take_old_members();
    const size_t own_start = late_.size();
    for (size_t i = 0; i < roots.size(); ++i) take_root(flattening_.roots[i].second, roots[i][row]);
    if (late_.size() > record_limit) return {Reason::out_of_range};
    store_late(own_start);
    return {};
  }

 private:
  void take_old_members() {
    if (flattening_.old_members == no_slot) return;
    const Field& members = batch_.column(flattening_.old_members)[row_];
    if (members.size == 0) return;
    const std::string_view object = as_object({}, members.text());
    for_each_json_item(object, [&](std::string_view key, std::string_view value) {
      std::string name(key);
      take_late(name, value);
      return true;
    });
  }

  void take_root(const KeyNode& node, const Field& field) {
    if (is_json_object(field) && has_members(field.text())) return take(node, field.text());
    if (node.slot != no_slot) {
      batch_.column(node.slot)[row_] = field;
    } else if (field.kind != FieldKind::absent) {
      begin_late_member(node.name);
      append_json_value(late_, field);
      late_.push_back(',');
    }
  }

  void take(const KeyNode& node, std::string_view json) {
    if (has_members(json)) return take_members(node, json);
    if (node.slot != no_slot) {
      batch_.column(node.slot)[row_] = flattening_.style(json_field(json, batch_.arena()));
    } else {
      std::string name = node.name;
      take_late(name, json);
    }
  }

  void take_members(const KeyNode& node, std::string_view object) {
    size_t next = 0;  // keys mostly come in the order of the first rows
    for_each_json_item(object, [&](std::string_view key, std::string_view value) {
      if (next >= node.children.size() || node.children[next].key != key) {
        const auto known = node.child_by_key.find(key);
        if (known == node.child_by_key.end()) {
          std::string name = fmt::format("{}.{}", node.name, key);
          take_late(name, value);
          return true;
        }
        next = known->second;
      }
      take(node.children[next], value);
      ++next;
      return true;
    });
  }

  // Adds each leaf of a value that the tree lacks. `name` is its path, and is left as it was.
  void take_late(std::string& name, std::string_view json) {
    if (late_.size() > record_limit || flattening_.chosen.contains(name)) return;
    if (!has_members(json)) {
      begin_late_member(name);
      append_json_value(late_, flattening_.style(json_field(json, batch_.arena())));
      late_.push_back(',');
      return;
    }
    const size_t size = name.size();
    for_each_json_item(json, [&](std::string_view key, std::string_view value) {
      take_late(name.append(".").append(key), value);
      name.resize(size);
      return true;
    });
  }

  void begin_late_member(std::string_view name) {
    late_.push_back('"');
    late_.append(name);
    late_.append("\":");
  }

  // Adds members, each followed by a comma, to `earlier`, which is an object or empty.
  std::string_view as_object(std::string_view earlier, std::string_view members) {
    if (members.empty()) return earlier;
    char* out = batch_.arena().room(earlier.size() + members.size() + 1);
    if (earlier.empty()) {
      out = store(out, '{');
    } else {
      out = store(copy_padded(out, earlier.substr(0, earlier.size() - 1)), ',');
    }
    out = store(copy_padded(out, members.substr(0, members.size() - 1)), '}');
    return batch_.arena().keep(out);
  }

  // The late members from `own_start` on are from this step's own columns.
  void store_late(size_t own_start) {
    const std::string_view members = late_.view();
    batch_.column(flattening_.members)[row_] =
        members.empty() ? Field() : Field(batch_.arena().copy(members));
    const std::string_view earlier = flattening_.old_late_leaves == no_slot
                                         ? std::string_view()
                                         : batch_.column(flattening_.old_late_leaves)[row_].text();
    const std::string_view leaves = flattening_.are_old_members_late
                                        ? as_object({}, members)
                                        : as_object(earlier, late_.view().substr(own_start));
    batch_.column(flattening_.late_leaves)[row_] =
        leaves.empty() ? Field() : Field(leaves, FieldKind::literal);
  }

  const Flattening& flattening_;
  Batch& batch_;
  Bytes& late_;
  Row row_ = 0;
};

void flatten(const Flattening& flattening, Batch& batch) {
  for (const Slot slot : flattening.leaves)
    std::fill_n(batch.column(slot), batch.size(), Field(FieldKind::absent));
  std::vector<const Field*> roots;
  roots.reserve(flattening.roots.size());
  for (const auto& [slot, node] : flattening.roots) roots.push_back(batch.text(slot));
  RowFlattener flattener(flattening, batch);
  batch.sift([&](Row row) { return flattener.take_row(row, roots); });
}

// Gives the leaves their slots.
class FlatteningBuilder {
 public:
  FlatteningBuilder(Schema& schema, Flattening& flattening)
      : schema_(schema), flattening_(flattening) {}

  void add_column(const Column& column) {
    const Type type = schema_.type_of(column.slot);
    if (type != ValueType::field) return columns_.push_back(column);
    schema_.use(column.slot);
    KeyNode root{{}, escaped_for_json(column.name)};
    // A column that stays is still blamed under the name that it was read or made with.
    const std::string blamed = schema_.name_of(column.slot);
    add_nodes(root, {column.name, blamed}, type.keys() != nullptr ? *type.keys() : KeyTree(), type);
    if (root.slot == no_slot) objects_.insert(column.name);
    flattening_.roots.emplace_back(column.slot, std::move(root));
  }

  // A leaf may have the name of a key with dots, and is then numbered as a repeat.
  std::vector<Column> columns() const {
    std::vector<Column> named = columns_;
    const std::vector<std::string> names = distinct_names(named);
    for (size_t i = 0; i < named.size(); ++i) {
      if (!named[i].name.empty()) named[i].name = names[i];
    }
    return named;
  }

  // The columns that gave way to their leaves.
  const Names& objects() const { return objects_; }

 private:
  struct Naming {
    std::string column;
    std::string blamed;
  };

  void add_nodes(KeyNode& node, const Naming& naming, const KeyTree& keys, const Type& type) {
    const std::string& name = naming.column;
    const auto is_member = [](const KeyTree& child) { return !child.key.empty(); };
    if (keys.has_plain_values || std::ranges::none_of(keys.children, is_member)) {
      node.slot = schema_.add_slot(naming.blamed);
      schema_.use(node.slot);
      schema_.inherit(node.slot, type);
      flattening_.leaves.push_back(node.slot);
      columns_.push_back({name, node.slot});
    }
    for (const KeyTree& child : keys.children) {
      const std::string whole = name + '.' + child.key;
      KeyNode inner{escaped_for_json(child.key), escaped_for_json(whole)};
      if (!is_member(child) || flattening_.chosen.contains(inner.name)) continue;
      Type inner_type = schema_.type(ValueType::field);
      inner_type.inherit_place(type, child.key);
      add_nodes(inner, {whole, whole}, child, inner_type);
      node.child_by_key.emplace(inner.key, node.children.size());
      node.children.push_back(std::move(inner));
    }
  }

  Schema& schema_;
  Flattening& flattening_;
  std::vector<Column> columns_;
  Names objects_;
};

// Naming a nested key makes it a column. No name can do that for a whole column's odd value.
KeyObjection remedy_for_leaves(Names objects) {
  return [objects = std::move(objects)](std::string_view key) {
    if (objects.contains(key)) return std::string();
    if (key.find('.') == std::string_view::npos)
      return std::string(". To keep it, name it and the others with --columns");
    return message(". To make it a column, put --select '*,{}' before --flatten",
                   expr::quoted_name(key));
  };
}

}  // namespace

std::unique_ptr<Step> make_flatten(Schema& schema, FieldStyle style, bool has_given_columns) {
  Flattening flattening;
  flattening.style = style;
  for (const Column& column : schema.columns()) {
    if (schema.is_place(column.slot) && schema.name_of(column.slot) == column.name)
      flattening.chosen.insert(escaped_for_json(column.name));
  }
  FlatteningBuilder builder(schema, flattening);
  for (const Column& column : schema.columns()) builder.add_column(column);

  flattening.old_members = schema.unknown_members();
  flattening.are_old_members_late = !has_given_columns;
  flattening.old_late_leaves = schema.late_leaves();
  flattening.members = schema.add_slot();
  flattening.late_leaves = schema.add_slot();
  for (const Slot slot : {flattening.old_late_leaves, flattening.members, flattening.late_leaves}) {
    if (slot != no_slot) schema.use(slot);
  }
  schema.set_columns(builder.columns());
  schema.set_late_leaves(flattening.late_leaves, flattening.members,
                         remedy_for_leaves(builder.objects()));
  return make_step(
      [flattening = std::move(flattening)](Batch& batch) { flatten(flattening, batch); });
}

}  // namespace mrclean
