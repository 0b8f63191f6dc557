#include "cmd/run/splitting.h"

#include <algorithm>

#include "core/base/varint.h"
#include "core/output/extensions.h"

namespace mrclean {
namespace {

// Leaves the values of several columns in `key`, as OutputLayout takes them.
std::unique_ptr<Step> make_partition_key_step(Slots columns, Slot key) {
  return make_step([columns = std::move(columns), key](Batch& batch) {
    std::vector<const Field*> leading;
    for (const Slot slot : columns) leading.push_back(batch.text(slot));
    const Field* last = leading.back();
    leading.pop_back();
    Field* keys = batch.column(key);
    for (const Row row : batch.rows()) {
      size_t longest = last[row].size;
      for (const Field* column : leading) longest += longest_varint + column[row].size;
      char* next = batch.arena().room(longest);
      for (const Field* column : leading) next = write_leading_key_value(next, column[row].text());
      next = copy_padded(next, last[row].text());
      keys[row] = Field(batch.arena().keep(next));
    }
  });
}

Slot find_split_column(const std::string& list, Schema& schema) {
  const Slots slots = schema.find_all(list);
  if (slots.size() == 1) return slots.front();
  throw usage_error(
      "it takes one column; give --partition-by for nested folders, or join several with --set "
      "'key=concat(a, \"-\", b)'");
}

}  // namespace

void SplitOptions::add_options(Options& options) {
  options.add("split-by COLUMN", "write a file for each value, in -o DIR",
              [this](const Argument& column) { split_by_ = column; });
  options.add("partition-by COLUMNS", "or write DIR/a=1/b=x/part.csv, without those columns",
              [this](const Argument& list) {
                // A second one adds columns, but the command line replaces a recipe's.
                if (partition_by_ && partition_by_->origin.empty() == list.origin.empty()) {
                  partition_by_->text += ',' + list.text;
                } else {
                  partition_by_ = list;
                }
              });
  options.add("update", "with either, keep the files of keys that this run lacks", updates_);
}

void SplitOptions::check(const Settings& settings) const {
  if (split_by_ && partition_by_) {
    throw usage_error("--split-by and --partition-by each lay out the folder; give one of them");
  }
  if (updates_ && !splits()) {
    throw usage_error("--update keeps the files of other keys; give --split-by or --partition-by");
  }
  if (!splits()) return;
  const std::string_view option = split_by_ ? "--split-by" : "--partition-by";
  if (settings.output.empty() || settings.output == "-") {
    throw usage_error("{} writes a folder; name it with -o DIR", option);
  }
  if (const std::string ending = extension_of(settings.output); !compression_of(ending).empty()) {
    throw usage_error(
        "{} writes a folder, so the name {} would mislead; to compress its files, give it another "
        "name, and a format such as --to csv{}",
        option, in_quotes(settings.output), ending);
  }
}

Slot SplitOptions::bind(Binder& binder, OutputLayout& layout) const {
  Slot key = no_slot;
  if (splits()) layout.old_files = updates_ ? OldFiles::kept : OldFiles::removed_with_note;
  if (split_by_) {
    blaming("split-by", *split_by_,
            [&] { key = find_split_column(split_by_->text, binder.schema()); });
  }
  if (partition_by_) {
    blaming("partition-by", *partition_by_, [&] { key = bind_partitions(binder, layout); });
  }
  return key;
}

Slot SplitOptions::bind_partitions(Binder& binder, OutputLayout& layout) const {
  Schema& schema = binder.schema();
  Slots slots;
  for (const Column& column : schema.find_columns(partition_by_->text)) {
    if (column.name.empty()) throw usage_error("a column needs a name here; --rename it first");
    layout.partition_columns.push_back(column.name);
    slots.push_back(column.slot);
  }
  const auto is_partitioned = [&](const Column& column) {
    return std::ranges::count(slots, column.slot) > 0;
  };
  // Empty input shows no columns, and is taken to have just those that the job names.
  const bool shows_columns = !binder.input_shape().columns.names.empty();
  if (shows_columns && std::ranges::all_of(schema.columns(), is_partitioned)) {
    throw usage_error("no column would be left for the files; name fewer, or give --split-by");
  }

  Slot key = slots.front();
  if (slots.size() > 1) {
    key = schema.add_slot();
    schema.use(key);
    binder.add_step(make_partition_key_step(std::move(slots), key), /*needs_origins=*/false);
  }
  if (shows_columns) schema.drop(partition_by_->text);
  return key;
}

}  // namespace mrclean
