#include "formats/json/object_reader.h"

#include <algorithm>

#include "core/base/error.h"

namespace mrclean {

ObjectReader::ObjectReader(const JsonLayout& layout, std::string_view chunk, Batch& batch)
    : layout_(layout), batch_(batch), scanner_(chunk), parser_(layout.options.is_lenient) {
  places_.reserve(layout.places.size());
  for (const InputPlace& place : layout.places)
    places_.push_back({place.key, place.path, batch.column(place.slot)});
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
  route.places.clear();
  route.missing.clear();
  route.others.clear();
  is_filled_.assign(layout_.columns.size(), 0);
  for (size_t i = 0; i < members.size(); ++i) {
    const KeyTable::Handle named = column_by_name_.find({members[i].key, hash_of(members[i].key)});
    if (named == KeyTable::absent) {
      refuse_late_key(members[i].key, false, line);
      route.others.push_back(i);
      continue;
    }
    const auto column = load<size_t>(column_by_name_.value(named));
    if (column >= layout_.known_columns) refuse_late_key(members[i].key, true, line);
    is_filled_[column] = 1;
    if (const Slot slot = layout_.columns[column].slot; slot != no_slot)
      route.fills.emplace_back(i, batch_.column(slot));
  }
  for (size_t i = 0; i < is_filled_.size(); ++i) {
    if (is_filled_[i] == 0 && layout_.columns[i].slot != no_slot) plan_unmatched(members, i, route);
  }
  for (Place& place : places_) plan_place(members, place, route);
}

void ObjectReader::plan_place(const Members& members, Place& place, Route& route) {
  const auto last = std::ranges::find(members.rbegin(), members.rend(), place.key, &Member::key);
  if (last == members.rend()) {
    route.missing.push_back(place.column);
  } else {
    route.places.emplace_back(static_cast<size_t>(members.rend() - last) - 1, &place);
  }
}

// A column that no key has the whole name of may lie within one.
void ObjectReader::plan_unmatched(const Members& members, size_t column, Route& route) {
  const std::string_view name = layout_.columns[column].name;
  Field* fields = batch_.column(layout_.columns[column].slot);
  MemberChoice choice(name);
  if (name.find('.') != std::string_view::npos &&
      std::ranges::count(layout_.plain_keys, name) == 0) {
    for (const Member& member : members) choice.takes(member.key);
  }
  if (!choice.has_any()) return route.missing.push_back(fields);
  const std::string_view key = name.substr(0, name.size() - choice.below().size() - 1);
  auto known = column_places_.find({column, key.size()});
  if (known == column_places_.end())
    known =
        column_places_.emplace(std::pair(column, key.size()), Place{key, choice.below(), fields})
            .first;
  plan_place(members, known->second, route);
}

// `is_wanted` if the job has a column of that name.
void ObjectReader::refuse_late_key(std::string_view key, bool is_wanted, uint32_t line) const {
  if (!is_wanted && layout_.other_keys == OtherColumns::break_schema)
    throw LineError(line, wrong_input("the key {} is not in the schema", in_quotes(key)));
  for (const KeyObjection& objection : layout_.objections) {
    if (const std::string text = objection(key); !text.empty())
      throw LineError(line, Error(ExitStatus::usage, text));
  }
  if (is_wanted || layout_.other_keys != OtherColumns::would_be_lost) return;
  throw LineError(line, usage_error("the key {} is not among those of the first rows, and would be "
                                    "lost. To keep it, name it and the others with --columns, or "
                                    "write --to jsonl. To leave it out, --select the others",
                                    in_quotes(key)));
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
  for (Field* column : route.missing) column[row] = Field(FieldKind::absent);
  if (!route.places.empty()) fill_places(members, route);
  if (layout_.other_members != no_slot) fill_others(members, route);
}

void ObjectReader::fill_places(const Members& members, const Route& route) {
  Arena& arena = batch_.arena();
  const bool is_scanned = &route == &scanned_route_;
  for (const auto& [member, place] : route.places) {
    const Member* found = is_scanned ? scanner_.find(member, place->path, place->trail) : nullptr;
    const Field value = found != nullptr
                            ? found->finished(arena)
                            : place->plain_path.get(members[member].finished(arena), arena);
    place->column[batch_.size()] = layout_.style(value);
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
