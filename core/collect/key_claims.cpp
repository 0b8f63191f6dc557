#include "core/collect/key_claims.h"

#include <charconv>

#include "core/base/varint.h"
#include "core/data/packing.h"

namespace mrclean {
namespace {

constexpr uint64_t no_value = 0;

uint64_t number_in(const Field& field) {
  uint64_t number = 0;
  std::from_chars(field.data, field.data + field.size, number);
  return number;
}

// The rows are sorted, and the shards take turns to settle their claims in a bitmap for each key.
//
//   key    | sort keys | position |
//   value  | is eligible: 1 byte | a varint for each key | packed row |
//
// Each varint is 1 more than the key's value, or no_value.
class KeyClaimsCollector final : public Collector {
 public:
  KeyClaimsCollector(KeyClaims claims, std::vector<SortKey> order, Carried carried)
      : claims_(std::move(claims)),
        order_(std::move(order)),
        carried_(std::move(carried)),
        taken_(claims_.keys.size()) {}

  void start(Workspace space) override {
    verdicts_.resize(space.pool.size());
    start_sorter(space, nullptr);
  }

  void add(size_t worker, Batch& batch) override {
    Sorter::Lane& lane = sorter().lane(worker);
    const std::span<const std::string_view> ranks = make_row_keys(batch, order_);
    const Field* is_eligible = batch.text(claims_.is_eligible);
    std::vector<const Field*> values;
    for (const KeyClaims::Key& key : claims_.keys) values.push_back(batch.text(key.value));
    const Packer packer(batch, *carried_);
    for (const Row row : batch.rows()) {
      const size_t longest =
          ranks[row].size() + 1 + values.size() * longest_varint + packer.longest(row);
      char* next = copy_padded(lane.room(longest), ranks[row]);
      next = store(next, static_cast<char>(number_in(is_eligible[row])));
      for (const Field* column : values) {
        next = write_varint(next, column[row].size == 0 ? no_value : number_in(column[row]) + 1);
      }
      lane.add(ranks[row], packer.pack(next, row));
    }
  }

  void carry_over(size_t worker, const Shard& shard) override {
    std::vector<bool>& verdicts = verdicts_[worker];
    verdicts.clear();
    std::vector<uint64_t> values(taken_.size());
    for_each_record(shard.entries, [&](SortRecord record) {
      const char* next = record.value().data();
      bool takes_keys = *next != 0;
      ++next;
      for (size_t key = 0; key < values.size(); ++key) {
        values[key] = read_varint(next);
        if (values[key] >= taken_[key].size()) taken_[key].resize(values[key] + 1);
        const bool is_taken = taken_[key][values[key]];
        verdicts.push_back(is_taken);
        if (is_taken) takes_keys = false;
      }
      if (!takes_keys) return;
      for (size_t key = 0; key < values.size(); ++key) {
        if (values[key] != no_value) taken_[key][values[key]] = true;
      }
    });
  }

  void emit(size_t worker, const Shard& shard, Batch& batch, const Flush& flush) override {
    auto verdict = verdicts_[worker].cbegin();
    uint64_t position = shard.first_position;
    for_each_record(shard.entries, [&](SortRecord record) {
      const char* next = record.value().data() + 1;  // past the eligibility
      for (const KeyClaims::Key& key : claims_.keys) {
        read_varint(next);
        const Bytes& digit = *verdict ? one_ : zero_;
        ++verdict;
        batch.column(key.is_taken)[batch.size()] = Field(digit.view(), FieldKind::computed);
      }
      unpack_row(next, *carried_, batch);
      batch.add_row({position++});
      if (batch.room() == 0) flush();
    });
  }

  // Any two rows may claim one key, so all of them are one unit.
  std::string_view unit_of(SortRecord record) const override { return record.key().substr(0, 0); }

 private:
  KeyClaims claims_;
  std::vector<SortKey> order_;
  Carried carried_;
  std::vector<std::vector<bool>> taken_;     // by key and value
  std::vector<std::vector<bool>> verdicts_;  // of each worker's shard, by row and key
  const Bytes zero_{"0"};
  const Bytes one_{"1"};
};

}  // namespace

std::unique_ptr<Collector> make_key_claims(KeyClaims claims, std::vector<SortKey> order,
                                           Carried carried) {
  return std::make_unique<KeyClaimsCollector>(std::move(claims), std::move(order),
                                              std::move(carried));
}

}  // namespace mrclean
