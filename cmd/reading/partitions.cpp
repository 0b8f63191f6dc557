#include "cmd/reading/partitions.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "core/base/hive_names.h"
#include "core/data/names.h"
#include "core/input/prescan.h"
#include "core/value/time.h"

namespace mrclean {
namespace {

// Lists a path's partitions from the outermost folder in. The file's own name is no partition.
std::vector<HivePartition> partitions_in(std::string_view inner_path, std::string_view input) {
  std::vector<HivePartition> partitions;
  const std::string_view folders = inner_path.substr(0, inner_path.rfind('/'));
  if (folders.find('=') == folders.npos) return partitions;
  for (const std::string& folder : split(folders, '/')) {
    std::optional<HivePartition> partition = parse_hive_folder(folder);
    if (!partition) continue;
    if (!is_utf8(partition->column) || !is_utf8(partition->value)) {
      throw wrong_input("{}: the name of its folder {} is not UTF-8; rename the folder", input,
                        in_quotes(folder));
    }
    partitions.push_back(std::move(*partition));
  }
  return partitions;
}

// The folders' values, by the loose names of their columns. Where two folders name one column,
// the inner counts.
std::map<std::string, std::string> values_of(const Head& head) {
  std::map<std::string, std::string> values;
  for (HivePartition& partition : partitions_in(head.inner_path, head.name)) {
    values[loose_name(partition.column)] = std::move(partition.value);
  }
  return values;
}

// The value that a folder gives to one slot.
struct FolderColumn {
  Slot slot;
  Bytes text;
  FieldKind kind;
  bool is_unread;  // the inner decoder leaves in the slot whatever an earlier batch had there
};

// Fills in the folders' columns before each batch is passed on, and leaves all else to another
// decoder.
class PartitionDecoder final : public Decoder, public Prescanner {
 public:
  PartitionDecoder(std::unique_ptr<Decoder> inner, std::vector<FolderColumn> columns)
      : Decoder(*inner), inner_(std::move(inner)), columns_(std::move(columns)) {}

  uint64_t decode(const Chunk& chunk, Batch& batch, const Flush& flush) const override {
    const uint64_t lines = inner_->decode(chunk, batch, [&] {
      fill(batch);
      flush();
    });
    fill(batch);
    return lines;
  }

  size_t whole_records(std::string_view text, bool first) const override {
    return inner_->whole_records(text, first);
  }
  RecordFinder prescan(std::string_view block) const override {
    return prescan_block(*inner_, block);
  }
  size_t sure_record_start(std::string_view text, bool begins_at_record) const override {
    return inner_->sure_record_start(text, begins_at_record);
  }
  size_t start_of_last_record(std::string_view text) const override {
    return inner_->start_of_last_record(text);
  }
  size_t size_without_empty_rows(std::string_view text) const override {
    return inner_->size_without_empty_rows(text);
  }
  size_t lines_if_quote_is_open(std::string_view text) const override {
    return inner_->lines_if_quote_is_open(text);
  }
  std::optional<bool> closes_quote(std::string_view text) const override {
    return inner_->closes_quote(text);
  }
  uint64_t count_lines(std::string_view text) const override { return inner_->count_lines(text); }

 private:
  void fill(Batch& batch) const {
    for (const FolderColumn& column : columns_) {
      const Field value =
          column.text.empty() ? Field(column.kind) : Field(column.text.view(), column.kind);
      for (Field& field : std::span(batch.column(column.slot), batch.size())) {
        if (column.is_unread || field.kind == FieldKind::absent) field = value;
      }
    }
  }

  std::unique_ptr<Decoder> inner_;
  std::vector<FolderColumn> columns_;
};

}  // namespace

void add_partition_columns(std::span<const Input> inputs, InputColumns& columns) {
  std::vector<HivePartition> all;
  for (const Input& input : inputs) {
    std::ranges::move(partitions_in(input.inner_path, input.name), std::back_inserter(all));
  }
  // Inputs that show no columns are empty, and are taken to have any that the job names.
  if (all.empty() || columns.names.empty()) return;

  std::set<std::string> holding_other_text;
  for (const auto& [column, value] : all) {
    CivilTime time;
    if (!value.empty() && !parse_time(Bytes(value).view(), {}, time)) {
      holding_other_text.insert(loose_name(column));
    }
  }
  std::set<std::string> known;
  for (const std::string& name : columns.names) known.insert(loose_name(name));
  for (const HivePartition& partition : all) {
    const std::string key = loose_name(partition.column);
    if (!known.insert(key).second) continue;
    columns.names.push_back(partition.column);
    if (!holding_other_text.contains(key)) columns.holding_times.insert(partition.column);
  }
}

WantedColumns without_partition_columns(WantedColumns wanted, size_t own_count) {
  const size_t count = wanted.first.columns.names.size();
  wanted.first.columns.names.resize(own_count);
  std::erase_if(wanted.used, [&](const Column& column) {
    return column.slot >= own_count && column.slot < count;
  });
  return wanted;
}

bool has_partition(const Head& head, std::string_view column) {
  return values_of(head).contains(loose_name(column));
}

std::unique_ptr<Decoder> with_partitions(std::unique_ptr<Decoder> decoder, const Head& head,
                                         const WantedColumns& wanted, size_t first_unread,
                                         FieldStyle style) {
  const std::map<std::string, std::string> values = values_of(head);
  const size_t count = wanted.first.columns.names.size();
  if (values.empty() && first_unread >= count) return decoder;

  std::vector<FolderColumn> columns;
  for (const Column& column : wanted.used) {
    const bool is_unread = column.slot >= first_unread && column.slot < count;
    if (const auto found = values.find(loose_name(column.name)); found != values.end()) {
      const std::string_view value = style.trimmed(found->second);
      columns.push_back(
          {column.slot, Bytes(value), value.empty() ? FieldKind::null : style.kind, is_unread});
    } else if (is_unread) {
      columns.push_back({column.slot, {}, FieldKind::absent, true});
      decoder->notes.push_back(fmt::format("no folder gives it the column {}, which was left empty",
                                           in_quotes(column.name)));
    }
  }
  if (columns.empty()) return decoder;
  return std::make_unique<PartitionDecoder>(std::move(decoder), std::move(columns));
}

}  // namespace mrclean
