#include "formats/json/object_reader.h"

#include <algorithm>

#include "core/base/error.h"

namespace mrclean {

ObjectReader::ObjectReader(const JsonLayout& layout, std::string_view chunk, Batch& batch)
    : layout_(layout), batch_(batch), scanner_(chunk), parser_(layout.options.is_lenient) {
  for (const InputPlace& place : layout.places) paths_.emplace_back(place.path);
  trails_.resize(paths_.size());
  for (size_t i = 0; i < layout.columns.size(); ++i) {
    const Bytes name(layout.columns[i].name);
    column_by_name_.find_or_add({name.view(), hash_of(name.view())},
                                {reinterpret_cast<const char*>(&i), sizeof i});
  }
}

ObjectParser::Result ObjectReader::read(std::string_view text, uint32_t line) {
  if (!layout_.general_only && scanner_.scan(text)) {
    if (scanner_.take_keys_changed()) plan(scanner_.members(), line, scanned_route_);
    fill(scanner_.members(), scanned_route_);
    return ObjectParser::Result::ok;
  }
  const ObjectParser::Result result = parser_.parse(text, batch_.arena(), parsed_);
  if (result != ObjectParser::Result::ok) return result;
  if (parsed_.empty() || !std::ranges::equal(parsed_, parsed_keys_, {}, &Member::key)) {
    plan(parsed_, line, parsed_route_);
    parsed_keys_.clear();
    for (const Member& member : parsed_) parsed_keys_.emplace_back(member.key);
  }
  fill(parsed_, parsed_route_);
  return result;
}

void ObjectReader::plan(const Members& members, uint32_t line, Route& route) {
  route.fills.clear();
  route.others.clear();
  route.missing.clear();
  route.parents.clear();
  for (const InputPlace& place : layout_.places) {
    const auto last = std::ranges::find(members.rbegin(), members.rend(), place.key, &Member::key);
    route.parents.push_back(static_cast<size_t>(members.rend() - last) - 1);
  }
  is_filled_.assign(layout_.columns.size(), 0);
  for (size_t i = 0; i < members.size(); ++i) {
    const KeyTable::Handle named = column_by_name_.find({members[i].key, hash_of(members[i].key)});
    if (named == KeyTable::absent) {
      route.others.push_back(i);
      continue;
    }
    const auto column = load<size_t>(column_by_name_.value(named));
    is_filled_[column] = 1;
    if (const Slot slot = layout_.columns[column].slot; slot != no_slot)
      route.fills.emplace_back(i, batch_.column(slot));
  }
  for (size_t i = 0; i < is_filled_.size(); ++i) {
    if (is_filled_[i] == 0 && layout_.columns[i].slot != no_slot) route.missing.push_back(i);
  }
  if (layout_.other_keys == OtherColumns::break_schema && !route.others.empty())
    throw LineError(line, wrong_input("the key {} is not in the schema",
                                      in_quotes(members[route.others.front()].key)));
  if (layout_.other_keys == OtherColumns::would_be_lost && !route.others.empty()) {
    throw LineError(line, usage_error("the key {} is not among those of the first rows, and would "
                                      "be lost; name the columns with --columns or --select, or "
                                      "write --to jsonl",
                                      in_quotes(members[route.others.front()].key)));
  }
}

void ObjectReader::fill(const Members& members, const Route& route) {
  const size_t row = batch_.size();
  if (layout_.style.trim == Trim::nothing && layout_.style.kind == FieldKind::text) {
    for (const auto& [member, column] : route.fills)
      column[row] = members[member].finished(batch_.arena());
  } else {
    for (const auto& [member, column] : route.fills)
      column[row] = layout_.style(members[member].finished(batch_.arena()));
  }
  for (const size_t index : route.missing) {
    const Column& column = layout_.columns[index];
    batch_.column(column.slot)[row] = layout_.style(find_nested(members, column.name));
  }
  if (!route.parents.empty()) fill_places(members, route);
  if (layout_.other_members != no_slot) fill_others(members, route);
}

void ObjectReader::fill_places(const Members& members, const Route& route) {
  Arena& arena = batch_.arena();
  for (size_t i = 0; i < route.parents.size(); ++i) {
    const InputPlace& place = layout_.places[i];
    Field value(FieldKind::absent);
    if (const size_t parent = route.parents[i]; parent < members.size()) {
      const Member* found =
          &route == &scanned_route_ ? scanner_.find(parent, place.path, trails_[i]) : nullptr;
      value = found != nullptr ? found->finished(arena)
                               : paths_[i].get(members[parent].finished(arena), arena);
    }
    batch_.column(place.slot)[batch_.size()] = layout_.style(value);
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

// For a column that no key has the whole name of.
Field ObjectReader::find_nested(const Members& members, std::string_view path) {
  Field value(FieldKind::absent);
  for (size_t dot = path.find('.'); dot != path.npos && value.kind == FieldKind::absent;
       dot = path.find('.', dot + 1)) {
    const auto outer =
        std::ranges::find(members.rbegin(), members.rend(), path.substr(0, dot), &Member::key);
    if (outer != members.rend())
      value = JsonPath(path.substr(dot + 1)).get(outer->finished(batch_.arena()), batch_.arena());
  }
  return value;
}

}  // namespace mrclean
