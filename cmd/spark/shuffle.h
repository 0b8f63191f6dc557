#pragma once

#include <span>
#include <string>
#include <vector>

#include "cmd/spark/channel.h"
#include "cmd/spark/messages.h"
#include "core/engine/collector.h"

// Each collector is one shuffle. Its records, sorted and reduced, go to Spark in blocks that are
// tagged by range of keys, and the task of each range takes them into a collector of its own.
// The collectors here have one worker.
namespace mrclean::spark {

// Empties the collector into the outcome's sample.
void sample_records(Collector& collector, Outcome& outcome);
// Cuts the keys into at most `ranges` ranges of about equal weight. Returns the least key of each
// range but the first.
std::vector<std::string> choose_splitters(std::vector<SampleKey> sample, size_t ranges);

// Empties the collector into the shuffle.
void export_records(Collector& collector, std::span<const std::string> splitters, Channel& channel,
                    Outcome& outcome);
// Fills the collector with the records of this task's range.
void import_records(Channel& channel, Collector& collector);

}  // namespace mrclean::spark
