#include "formats/json/object_reader.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/value/json_text.h"

namespace mrclean {

ObjectReader::ObjectReader(const JsonLayout& layout, std::string_view chunk, Batch& batch)
    : layout_(layout), batch_(batch), scanner_(chunk), parser_(layout.options.is_lenient) {
  for (size_t i = 0; i < layout.columns.size(); ++i)
    column_by_name_.emplace(layout.columns[i].name, i);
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
  std::vector<bool> filled(layout_.columns.size());
  for (size_t i = 0; i < members.size(); ++i) {
    const auto named = column_by_name_.find(members[i].key);
    if (named == column_by_name_.end()) {
      route.others.push_back(i);
    } else if (const Slot slot = layout_.columns[named->second].slot; slot != no_slot) {
      route.fills.emplace_back(i, batch_.column(slot));
      filled[named->second] = true;
    }
  }
  for (size_t i = 0; i < filled.size(); ++i) {
    if (!filled[i] && layout_.columns[i].slot != no_slot) route.missing.push_back(i);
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
  for (const auto& [member, column] : route.fills)
    column[row] = layout_.style(members[member].value);
  for (const size_t index : route.missing) {
    const Column& column = layout_.columns[index];
    batch_.column(column.slot)[row] = layout_.style(find_nested(members, column.name));
  }
  if (layout_.other_members != no_slot) fill_others(members, route);
}

void ObjectReader::fill_others(const Members& members, const Route& route) {
  others_.clear();
  for (const size_t index : route.others) {
    append_json_string(others_, members[index].key);
    others_.push_back(':');
    append_json_value(others_, layout_.style(members[index].value));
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
      value = JsonPath(path.substr(dot + 1)).get(outer->value, batch_.arena());
  }
  return value;
}

}  // namespace mrclean
