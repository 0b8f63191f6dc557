#include "cmd/session/list_renderer.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/json/json_text.h"
#include "formats/json/account.h"

namespace mrclean {

ListRenderer::ListRenderer(const Job& job, std::span<const Input> inputs) : job_(job) {
  for (const Input& input : inputs) starts_.push_back(start_of_line_json(input.name));
}

void ListRenderer::append_start(Origin origin, Bytes& out) const {
  if (origin.input == Origin::none) return out.push_back('{');
  const fmt::format_int line(origin.line + 1);
  out.append(starts_[origin.input]);
  out.append({line.data(), line.size()});
  out.push_back(',');
}

// Adds a line to the listing. `rest` is its text after the start, and is left empty.
void ListRenderer::add(const ListPlace& place, bool comes_in_order, Bytes& rest,
                       Listing& listing) const {
  escape_controls_in_json(rest);
  if (!job_.reads_in_list_order) comes_in_order = false;
  if (comes_in_order && knows_origins_) {
    append_start(place.origin, listing.lines);
    listing.lines.append_padded(rest.view());
  } else {
    listing.add_entry({place, comes_in_order, rest.view()});
  }
  rest.clear();
}

void ListRenderer::render(ChunkResult& result) const {
  Bytes rest;
  for (const Discard& discard : result.discards) {
    if (!job_.lists_drops && !is_rejection(discard.verdict.reason)) continue;
    const Slot blamed = discard.verdict.blamed;
    append_discard_json(rest, discard, blamed == no_slot ? nullptr : &job_.slots[blamed].name,
                        job_.audit.rules);
    // Rows come in input order only until a step has gathered them.
    const bool comes_in_order = discard.section == 0;
    add({discard.section, discard.origin, 0, discard.position}, comes_in_order, rest,
        result.listings.rejects);
  }
  result.discards.clear();
  result.discarded_text.clear();

  // Steps work column by column, and the list goes row by row.
  std::ranges::stable_sort(result.changes, {}, &Change::position);
  for (const Change& change : result.changes) {
    const ChangingStep& step = *change.step;
    append_change_json(rest, change);
    // A sort that was put off may renumber a row between two steps, which would reorder its
    // changes. So the position is left out where the origin is enough, as it is for a line's only
    // row.
    const bool is_only_row = step.level == 0 && change.origin.input != Origin::none;
    const Position position = is_only_row ? Position{} : change.position;
    add({step.section, change.origin, step.level, position}, step.comes_in_order, rest,
        result.listings.changes);
  }
  result.changes.clear();
}

}  // namespace mrclean
