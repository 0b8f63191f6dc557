#include "formats/json/account.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/json/json_text.h"
#include "core/profile/profile.h"

namespace mrclean {
namespace {

void append_base64(Bytes& out, std::string_view bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  for (size_t at = 0; at < bytes.size(); at += 3) {
    const std::string_view group = bytes.substr(at, 3);
    uint32_t bits = 0;
    for (size_t i = 0; i < group.size(); ++i) {
      bits |= uint32_t{static_cast<unsigned char>(group[i])} << (16 - 8 * i);
    }
    for (size_t i = 0; i < 4; ++i) {
      out.push_back(i <= group.size() ? digits[bits >> (18 - 6 * i) & 63] : '=');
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

}  // namespace

std::string report_json(const Tally& tally, std::span<const Rule> rules,
                        std::span<const ChangingStep> changing_steps) {
  Bytes more;
  if (tally.events.contains(events::unmatched))
    more.append(fmt::format(R"(,"unmatched":{})", tally.event(events::unmatched).count));
  if (!rules.empty()) more.append(R"(,"rules":{)");
  for (const auto& [name, broken] : rules) {
    if (tally.event(broken).count == 0) continue;
    if (!more.view().ends_with('{')) more.push_back(',');
    append_name(more, name);
    more.append(fmt::format(":{}", tally.event(broken).count));
  }
  if (!rules.empty()) more.push_back('}');
  if (!changing_steps.empty()) append_changed_cells(more, tally, changing_steps);
  escape_controls_in_json(more);
  std::vector<std::string> reasons;
  for (size_t i = 0; i < reason_count; ++i) {
    const uint64_t count = tally.count(static_cast<Reason>(i));
    if (count > 0) reasons.push_back(fmt::format(R"("{}":{})", reason_names[i], count));
  }
  return fmt::format(
      R"({{"read":{},{}"written":{},"merged":{},"dropped":{},"rejected":{},"reasons":{{{}}}{}}})"
      "\n",
      tally.read, tally.added() > 0 ? fmt::format(R"("added":{},)", tally.added()) : "",
      tally.written(), tally.merged, tally.dropped(), tally.rejected(), join(reasons, ","),
      more.view());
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
  const auto member = [&](std::string_view lead, std::string_view name) {
    out.append(lead);
    append_name(out, name);
  };
  member(R"("kind":)", kind_of(discard.verdict.reason));
  member(R"(,"reason":)", name_of(discard.verdict.reason));
  if (column != nullptr) member(R"(,"column":)", *column);
  for (size_t at = 0; at < discard.failed.size(); at += sizeof(uint32_t))
    member(at == 0 ? R"(,"failed":[)" : ",", rules[load<uint32_t>(&discard.failed[at])].name);
  if (!discard.failed.empty()) out.push_back(']');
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
