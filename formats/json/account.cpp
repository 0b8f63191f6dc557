#include "formats/json/account.h"

#include <fmt/format.h>

#include "core/profile/profile.h"
#include "core/value/json_text.h"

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

}  // namespace

std::string report_json(const Tally& tally, std::span<const Rule> rules) {
  Bytes more;
  if (tally.events.contains(events::unmatched))
    more.append(fmt::format(R"(,"unmatched":{})", tally.event(events::unmatched).count));
  if (!rules.empty()) more.append(R"(,"rules":{)");
  for (const auto& [name, broken] : rules) {
    if (tally.event(broken).count == 0) continue;
    if (!more.view().ends_with('{')) more.push_back(',');
    append_json_string(more, Bytes(name).view());
    more.append(fmt::format(":{}", tally.event(broken).count));
  }
  if (!rules.empty()) more.push_back('}');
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

void append_discard_json(Bytes& out, std::string_view file, const Discard& discard,
                         const std::string* column, std::span<const Rule> rules) {
  const auto member = [&](std::string_view lead, std::string_view text) {
    out.append(lead);
    append_json_string(out, Bytes(text).view());
  };
  const bool has_place = discard.origin.input != Origin::none;
  if (has_place) {
    member(R"({"file":)", file);
    out.append(R"(,"line":)");
    out.append(fmt::format_int(discard.origin.line + 1).c_str());
  }
  member(has_place ? R"(,"kind":)" : R"({"kind":)", kind_of(discard.verdict.reason));
  member(R"(,"reason":)", name_of(discard.verdict.reason));
  if (column != nullptr) member(R"(,"column":)", *column);
  for (size_t at = 0; at < discard.failed.size(); at += sizeof(uint32_t))
    member(at == 0 ? R"(,"failed":[)" : ",", rules[load<uint32_t>(&discard.failed[at])].name);
  if (!discard.failed.empty()) out.push_back(']');
  if (!has_place) {
    out.append(R"(,"row":)");
    out.append(discard.raw);
  } else if (is_utf8(discard.raw)) {
    member(R"(,"raw":)", discard.raw);
  } else {
    out.append(R"(,"raw_base64":")");
    append_base64(out, discard.raw);
    out.push_back('"');
  }
  out.append("}\n");
}

}  // namespace mrclean
