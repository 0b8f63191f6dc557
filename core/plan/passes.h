#pragma once

#include <set>

#include "core/data/schema.h"
#include "core/engine/job.h"
#include "core/plan/node.h"
#include "core/value/field_style.h"

// The passes that turn a bound plan into stages, in the order in which they run.
namespace mrclean::plan {

// Where a plan's first rows come from: the inputs, or the group that ended the plan before it.
struct Source {
  Slots slots;
  uint32_t section = 0;
  std::optional<NewRows> new_rows{};
};

// Replaces each Choice. Returns whether the rows of section 0 still all come in input order.
bool make_choices(Nodes& nodes, Schema& schema);

// Adds the steps that the schema has asked for: nested values, and the census of a column. Each
// comes as soon as what it reads is written, and so sees rows that later steps discard.
void add_implied_steps(Nodes& nodes, const Source& source, const Schema& schema, FieldStyle style);

// Adds steps that trim and list what they change. With both --trim and --changes, the decoders and
// the implied steps leave the trimming to these. A place within JSON has its changes listed only if
// it is among `cells`.
void add_trimming_steps(Nodes& nodes, const Schema& schema, const ChangingStep& step,
                        const std::set<Slot>& cells);

// Tells each step that lists changes where its lines belong in the list.
void place_changes(const Nodes& nodes);

// Removes each Ordering. Its keys go to the gatherings that can compare them, and rows are sorted
// only where something must see them in order. A gathering that can stream does so if its rows
// already come in order.
void settle_order(Nodes& nodes, Schema& schema);

// Has rows carry their origins to the later stages that need them, and with `lists_discards` their
// records too. Returns whether the input's lines must be numbered.
bool add_origins(Nodes& nodes, const Source& source, Schema& schema, bool lists_discards);

// Tells each gathering and expansion which slots are written before it and read after it.
void find_carried_slots(Nodes& nodes, const Source& source, size_t slot_count);

// Turns the nodes into steps and sinks, which go on from the job's last stage.
void add_stages(Nodes nodes, bool lists_discards, Job& job);

}  // namespace mrclean::plan
