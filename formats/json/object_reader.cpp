#include "formats/json/object_reader.h"

#include <algorithm>

#include "core/base/error.h"
#include "formats/json/boundaries.h"

namespace mrclean {

ObjectReader::ObjectReader(const JsonLayout& layout, std::string_view chunk, Batch& batch)
    : layout_(layout), batch_(batch), scanner_(chunk), parser_(layout.options.is_lenient) {
  places_.reserve(layout.places.size());
  for (const InputPlace& place : layout.places) {
    places_.push_back({place.key, place.path, batch.column(place.slot)});
  }
  for (size_t i = 0; i < layout.columns.size(); ++i) {
    const Bytes name(layout.columns[i].name);
    const std::string_view index_as_bytes(reinterpret_cast<const char*>(&i), sizeof i);
    column_by_name_.find_or_add({name.view(), hash_of(name.view())}, index_as_bytes);
  }
}

ObjectParser::Result ObjectReader::read(std::string_view text, uint32_t line) {
  const size_t size = scan(text);
  if (size > 0 && (size == text.size() || without_json_spaces(text.substr(size)).empty())) {
    write_scanned(line);
    return ObjectParser::Result::ok;
  }
  const ObjectParser::Result result = parser_.parse(text, batch_.arena(), parsed_);
  if (result != ObjectParser::Result::ok) return result;

  // The scanner takes no object with a repeated key, so only this path need look for conflicts.
  const auto is_read = [&](std::string_view top_key, std::string_view path) {
    return reads_path(top_key, path);
  };
  if (layout_.refuses_conflicts && repeated_keys_.has_conflict(parsed_, batch_.arena(), is_read)) {
    return ObjectParser::Result::refused;
  }
  if (parsed_.empty() || !std::ranges::equal(parsed_, parsed_keys_, {}, &Member::key)) {
    plan(parsed_, line, parsed_route_);
    parsed_keys_.clear();
    for (const Member& member : parsed_) parsed_keys_.emplace_back(member.key);
  }
  fill(parsed_, parsed_route_);
  return result;
}

void ObjectReader::write_scanned(uint32_t line) {
  if (scanner_.take_keys_changed()) plan(scanner_.members(), line, scanned_route_);
  fill(scanner_.members(), scanned_route_);
}

// The key is padded. Of several columns of one name, this gives the first.
std::optional<size_t> ObjectReader::column_named(std::string_view key) const {
  const KeyTable::Handle found = column_by_name_.find({key, hash_of(key)});
  if (found == KeyTable::absent) return std::nullopt;
  return load<size_t>(column_by_name_.value(found));
}

// Whether the job reads the value at `path`, a part of it, or a value that holds it.
bool ObjectReader::reads_path(std::string_view top_key, std::string_view path) const {
  const auto overlaps = [&](std::string_view wanted) {
    return path_below(path, wanted).has_value() || path_below(wanted, path).has_value();
  };
  const auto is_read_by_column = [&](const Column& column) {
    return column.slot != no_slot && (column.name == top_key || overlaps(column.name));
  };
  const auto is_read_by_place = [&](const InputPlace& place) {
    return place.key == top_key && overlaps(place.key + '.' + place.path);
  };
  return (layout_.other_members != no_slot && !column_named(top_key)) ||
         std::ranges::any_of(layout_.columns, is_read_by_column) ||
         std::ranges::any_of(layout_.places, is_read_by_place);
}

void ObjectReader::plan(const Members& members, uint32_t line, Route& route) {
  route.whole_members.clear();
  route.nested.clear();
  route.missing.clear();
  route.others.clear();
  is_matched_.assign(layout_.columns.size(), 0);
  for (size_t i = 0; i < members.size(); ++i) {
    const std::optional<size_t> column = column_named(members[i].key);
    if (!column) {
      refuse_unknown_key(members[i].key, line);
      route.others.push_back(i);
      continue;
    }
    if (*column >= layout_.known_columns) hear_objections(members[i].key, line);
    is_matched_[*column] = 1;
    const Slot slot = layout_.columns[*column].slot;
    if (slot != no_slot) route.whole_members.emplace_back(i, batch_.column(slot));
  }
  for (size_t column = 0; column < is_matched_.size(); ++column) {
    const bool is_wanted = layout_.columns[column].slot != no_slot;
    if (is_wanted && is_matched_[column] == 0) plan_unmatched(members, column, route);
  }
  for (NestedColumn& place : places_) plan_nested(members, place, route);
}

// If no key has the whole name of a column such as a.b, its value may lie within the key a.
void ObjectReader::plan_unmatched(const Members& members, size_t column, Route& route) {
  const std::string_view name = layout_.columns[column].name;
  Field* fields = batch_.column(layout_.columns[column].slot);
  const bool may_be_nested =
      name.find('.') != name.npos && std::ranges::count(layout_.plain_keys, name) == 0;
  MemberChoice choice(name);
  if (may_be_nested) {
    for (const Member& member : members) choice.takes(member.key);
  }
  if (!choice.has_any()) {
    route.missing.push_back(fields);
    return;
  }
  const std::string_view key = name.substr(0, name.size() - choice.below().size() - 1);
  const std::pair id(column, key.size());
  if (!dotted_columns_.contains(id)) {
    dotted_columns_.emplace(id, NestedColumn{key, choice.below(), fields});
  }
  plan_nested(members, dotted_columns_.at(id), route);
}

void ObjectReader::plan_nested(const Members& members, NestedColumn& column, Route& route) {
  const auto last = std::ranges::find(members.rbegin(), members.rend(), column.key, &Member::key);
  if (last == members.rend()) {
    route.missing.push_back(column.fields);
  } else {
    route.nested.emplace_back(static_cast<size_t>(members.rend() - last) - 1, &column);
  }
}

// Throws if the job cannot pass over a key for which it has no column.
void ObjectReader::refuse_unknown_key(std::string_view key, uint32_t line) const {
  if (layout_.other_keys == OtherColumns::break_schema) {
    throw LineError(line, wrong_input("the key {} is not in the schema", in_quotes(key)));
  }
  hear_objections(key, line);
  if (layout_.other_keys != OtherColumns::would_be_lost) return;
  throw LineError(line, usage_error("the key {} is not among those of the first rows, and would be "
                                    "lost. To keep it, name it and the others with --columns, or "
                                    "write --to jsonl. To leave it out, --select the others. For "
                                    "a join's table, --to does not help; the others go in --with",
                                    in_quotes(key)));
}

// Throws if a step would have acted on this key, had the first rows shown it.
void ObjectReader::hear_objections(std::string_view key, uint32_t line) const {
  for (const KeyObjection& objection : layout_.objections) {
    const std::string text = objection(key);
    if (!text.empty()) throw LineError(line, Error(ExitStatus::usage, text));
  }
}

void ObjectReader::fill(const Members& members, const Route& route) {
  assert(batch_.room() > 0);
  const size_t row = batch_.size();
  const bool changes_nothing =
      layout_.style.trim == Trim::nothing && layout_.style.kind == FieldKind::text;
  if (changes_nothing) {
    for (const auto& [member, fields] : route.whole_members) {
      fields[row] = members[member].finished(batch_.arena());
    }
  } else {
    for (const auto& [member, fields] : route.whole_members) {
      fields[row] = layout_.style(members[member].finished(batch_.arena()));
    }
  }
  for (Field* fields : route.missing) fields[row] = Field(FieldKind::absent);
  if (!route.nested.empty()) fill_nested(members, route);
  if (layout_.other_members != no_slot) fill_others(members, route);
}

void ObjectReader::fill_nested(const Members& members, const Route& route) {
  Arena& arena = batch_.arena();
  const bool is_scanned = &route == &scanned_route_;
  for (const auto& [member, column] : route.nested) {
    const Member* found = is_scanned ? scanner_.find(member, column->path, column->cache) : nullptr;
    const Field value = found != nullptr
                            ? found->finished(arena)
                            : column->plain_path.get(members[member].finished(arena), arena);
    column->fields[batch_.size()] = layout_.style(value);
  }
}

void ObjectReader::fill_others(const Members& members, const Route& route) {
  others_.clear();
  for (const size_t index : route.others) {
    append_json_string(others_, members[index].key);
    others_.push_back(':');
    append_json_value(others_, layout_.style(members[index].finished(batch_.arena())));
    others_.push_back(',');
  }
  batch_.column(layout_.other_members)[batch_.size()] = Field(batch_.arena().copy(others_.view()));
}

}  // namespace mrclean
