#include "tests/support/decoder_twins.h"

#include "core/base/error.h"
#include "core/profile/profile.h"
#include "formats/delimited/table_decoder.h"
#include "formats/json/boundaries.h"
#include "formats/json/decoder.h"

namespace mrclean {
namespace {

// Padded, with bytes after its end that would mislead a reader that heeds them.
Bytes with_litter(std::string_view text) {
  Bytes bytes(text);
  for (size_t i = 0; i < padding / 8; ++i) bytes.append("\n\"},\t\" 1");
  bytes.resize(text.size());
  return bytes;
}

class Listing {
 public:
  Listing(const Decoder& decoder, Slot slots)
      : decoder_(decoder), slots_(slots), infos_(slots), batch_(infos_) {
    result_.lists_discards = true;
    batch_.report_to(result_);
  }

  std::string of(std::string_view text, size_t block) {
    try {
      size_t done = 0;
      for (size_t end = block; end <= text.size(); end += block) {
        const Bytes arrived = with_litter(text.substr(done, end - done));
        const size_t size = decoder_.whole_records(arrived.view(), done == 0);
        if (size > 0) decode({arrived.view().substr(0, size), done == 0, false});
        done += size;
      }
      decode({with_litter(text.substr(done)).view(), done == 0, true});
    } catch (const LineError& error) {
      return fmt::format("fails at line {}", lines_ + error.line);
    }
    return fmt::format("{}{}{} lines", rows_, skipped_, lines_);
  }

 private:
  void decode(const Chunk& chunk) {
    const uint64_t lines = decoder_.decode(chunk, batch_, [this] { flush(); });
    flush();
    lines_ += lines;
  }

  void flush() {
    for (Row row = 0; row < batch_.size(); ++row) {
      rows_ += fmt::format("{} <{}>", lines_ + batch_.record(row).line, batch_.record(row).raw());
      for (Slot slot = 0; slot < slots_; ++slot) {
        const Field& field = batch_.column(slot)[row];
        rows_ += fmt::format(" {}<{}>", static_cast<int>(field.kind), field.text());
      }
      rows_ += '\n';
    }
    batch_.settle_discards();
    for (const Discard& each : result_.discards) {
      skipped_ += fmt::format("{} {} <{}>\n", lines_ + each.origin.line,
                              name_of(each.verdict.reason), each.raw);
    }
    result_.clear();
    batch_.clear();
  }

  const Decoder& decoder_;
  Slot slots_;
  std::vector<SlotInfo> infos_;
  Batch batch_;
  ChunkResult result_;
  uint64_t lines_ = 0;
  std::string rows_;
  std::string skipped_;
};

Decodings decode_with(const Decoder& plain, const Decoder& fast, Slot slots, std::string_view text,
                      size_t block) {
  return {Listing(plain, slots).of(text, SIZE_MAX), Listing(fast, slots).of(text, SIZE_MAX),
          Listing(fast, slots).of(text, block)};
}

size_t choose(uint32_t& choices, uint32_t count) {
  return std::exchange(choices, choices / count) % count;
}

}  // namespace

Decodings decode_table(std::string_view text, uint32_t choices, size_t block) {
  TableLayout layout;
  layout.syntax.separator = twin_separators[choose(choices, 5)];
  layout.width = 1 + choose(choices, 4);
  layout.syntax.quoting = static_cast<Quoting>(choose(choices, 3));
  layout.syntax.quote = choose(choices, 4) == 0 ? '\'' : '"';
  layout.syntax.escapes = static_cast<Escapes>(choose(choices, 3));
  layout.syntax.has_text_formulas = layout.syntax.quote == '"' &&
                                    layout.syntax.quoting != Quoting::none &&
                                    layout.syntax.escapes == Escapes::none;
  layout.syntax.skips_space = choose(choices, 4) == 0 && !is_space(layout.syntax.separator[0]);
  layout.syntax.is_cr_data = choose(choices, 2) == 0;
  layout.syntax.comment = choose(choices, 3) == 0 ? "b" : "";
  layout.most_spare = std::array<size_t, 3>{0, 1, SIZE_MAX}[choose(choices, 3)];
  layout.pads = choose(choices, 2) == 0;
  layout.extra = static_cast<TableLayout::Extra>(choose(choices, 3));
  layout.style.trim = static_cast<Trim>(choose(choices, 3));
  layout.drop_bare_separators = choose(choices, 2) == 1;
  if (choose(choices, 2) == 1) layout.header.emplace_back(layout.width, "a");
  layout.is_header_evident = layout.pads;
  for (Slot slot = 0; slot < layout.width; ++slot) layout.picks.push_back({slot, slot});
  const auto fast = make_table_decoder(layout);
  layout.scalar_only = true;
  return decode_with(*make_table_decoder(layout), *fast, layout.width, text, block);
}

Decodings decode_json(std::string_view text, uint32_t choices, size_t block) {
  JsonLayout layout{{{"a", 0}, {"b", 1}, {"a.b", 2}}};
  layout.style.trim = static_cast<Trim>(choose(choices, 3));
  layout.options.is_lenient = choose(choices, 2) == 1;
  if (choose(choices, 8) == 7) layout.options.records = "a";
  const size_t other_keys = choose(choices, 3);
  layout.places = {{"a", "b", 3}, {"b", "a.b", 4}, {"a", "0.a", 5}};
  if (other_keys == 1) layout.other_members = 6;
  if (other_keys == 2) layout.other_keys = OtherColumns::would_be_lost;
  const Bytes head(text);
  if (!layout.options.records.empty() && find_array(head.view(), "a").offset == text.npos)
    layout.options.records.clear();
  const auto fast = JsonFormat(layout).open({"", head.view()});
  layout.general_only = true;
  const auto plain = JsonFormat(layout).open({"", head.view()});
  return decode_with(*plain, *fast, other_keys == 1 ? 7 : 6, text, block);
}

}  // namespace mrclean
