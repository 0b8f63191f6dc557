#include "formats/json/account.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/data/change.h"
#include "core/json/json_text.h"

namespace mrclean {
namespace {

void append_base64(Bytes& out, std::string_view bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  // Three bytes give four digits of six bits. A short last group is filled up with equals signs.
  constexpr size_t group_size = 3;
  constexpr size_t digits_per_group = 4;
  constexpr size_t digit_bits = 6;
  for (size_t at = 0; at < bytes.size(); at += group_size) {
    const std::string_view group = bytes.substr(at, group_size);
    uint32_t bits = 0;
    for (size_t i = 0; i < group_size; ++i) {
      const uint32_t byte = i < group.size() ? static_cast<unsigned char>(group[i]) : 0;
      bits = bits << 8 | byte;
    }
    for (size_t i = 0; i < digits_per_group; ++i) {
      const size_t digit = (bits >> digit_bits * (digits_per_group - 1 - i)) % digits.size();
      out.push_back(i <= group.size() ? digits[digit] : '=');
    }
  }
}

// Appends a name, which need be neither padded nor UTF-8, as a JSON string.
void append_name(Bytes& out, std::string_view name) {
  // Most names need no escape, and so no padded copy.
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (std::ranges::all_of(name, is_plain)) {
    out.push_back('"');
    out.append(name);
    out.push_back('"');
    return;
  }
  const Bytes padded = is_utf8(name) ? Bytes(name) : Bytes(printable(name));
  append_json_string(out, padded.view());
}

// Appends a comma and a member for padded text. Text that is not UTF-8 goes under KEY_base64.
void append_text_member(Bytes& out, std::string_view key, std::string_view text) {
  out.append(",\"");
  out.append(key);
  if (is_utf8(text)) {
    out.append("\":");
    append_json_string(out, text);
    return;
  }
  out.append(R"(_base64":")");
  append_base64(out, text);
  out.push_back('"');
}

void append_changed_cells(Bytes& out, const Tally& tally, std::span<const ChangingStep> steps) {
  out.append(R"(,"changes":[)");
  for (const ChangingStep& step : steps) {
    if (&step != steps.data()) out.push_back(',');
    out.append(R"({"step":)");
    append_json_string(out, step.label.view());
    out.append(fmt::format(R"(,"cells":{}}})", tally.event(step.changed).count));
  }
  out.push_back(']');
}

// Appends a comma and a member that counts the rows which broke each rule.
void append_broken_rules(Bytes& out, const Tally& tally, std::span<const Rule> rules) {
  out.append(R"(,"rules":{)");
  for (const auto& [name, broken] : rules) {
    const uint64_t count = tally.event(broken).count;
    if (count == 0) continue;
    if (!out.view().ends_with('{')) out.push_back(',');
    append_name(out, name);
    out.append(fmt::format(":{}", count));
  }
  out.push_back('}');
}

void append_reasons(Bytes& out, const Tally& tally) {
  std::vector<std::string> reasons;
  for (size_t i = 0; i < reason_count; ++i) {
    const uint64_t count = tally.count(static_cast<Reason>(i));
    if (count > 0) reasons.push_back(fmt::format(R"("{}":{})", reason_names[i], count));
  }
  out.append(fmt::format(R"(,"reasons":{{{}}})", join(reasons, ",")));
}

// `failed` holds the index of each rule that a row broke, in four bytes.
void append_failed_rules(Bytes& out, std::string_view failed, std::span<const Rule> rules) {
  assert(failed.size() % sizeof(uint32_t) == 0);
  out.append(R"(,"failed":[)");
  for (size_t at = 0; at < failed.size(); at += sizeof(uint32_t)) {
    if (at > 0) out.push_back(',');
    append_name(out, rules[load<uint32_t>(&failed[at])].name);
  }
  out.push_back(']');
}

}  // namespace

std::string report_json(const Tally& tally, std::span<const Rule> rules,
                        std::span<const ChangingStep> changing_steps) {
  Bytes out(fmt::format(R"({{"read":{})", tally.read));
  const auto append_count = [&](std::string_view key, uint64_t count) {
    out.append(fmt::format(R"(,"{}":{})", key, count));
  };
  if (tally.added() > 0) append_count("added", tally.added());
  append_count("written", tally.written());
  append_count("merged", tally.merged);
  append_count("dropped", tally.dropped());
  append_count("rejected", tally.rejected());
  append_reasons(out, tally);
  if (tally.events.contains(events::unmatched)) {
    append_count("unmatched", tally.event(events::unmatched).count);
  }
  if (!rules.empty()) append_broken_rules(out, tally, rules);
  if (!changing_steps.empty()) append_changed_cells(out, tally, changing_steps);
  out.append("}\n");
  escape_controls_in_json(out);
  return std::string(out.view());
}

std::string start_of_line_json(std::string_view file) {
  Bytes start(R"({"file":)");
  append_name(start, file);
  start.append(R"(,"line":)");
  escape_controls_in_json(start);
  return std::string(start.view());
}

void append_discard_json(Bytes& out, const Discard& discard, const std::string* column,
                         std::span<const Rule> rules) {
  out.append(R"("kind":)");
  append_name(out, kind_of(discard.verdict.reason));
  out.append(R"(,"reason":)");
  append_name(out, name_of(discard.verdict.reason));
  if (column != nullptr) {
    out.append(R"(,"column":)");
    append_name(out, *column);
  }
  if (!discard.failed.empty()) append_failed_rules(out, discard.failed, rules);
  // A group's row has no record in an input, so `raw` holds the row itself, as JSON.
  if (discard.origin.input == Origin::none) {
    out.append(R"(,"row":)");
    out.append(discard.raw);
  } else {
    append_text_member(out, "raw", discard.raw);
  }
  out.append("}\n");
}

void append_change_json(Bytes& out, const Change& change) {
  out.append(R"("column":)");
  append_name(out, change.column);
  out.append(R"(,"step":)");
  append_json_string(out, change.step->label.view());
  append_text_member(out, "before", change.before);
  append_text_member(out, "after", change.after);
  if (change.origin.input == Origin::none) {
    out.append(R"(,"row":)");
    out.append(change.row);
  }
  out.append("}\n");
}

}  // namespace mrclean
