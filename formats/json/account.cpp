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

std::string report_json(const Tally& tally) {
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
      tally.events.contains(events::unmatched)
          ? fmt::format(R"(,"unmatched":{})", tally.event(events::unmatched).count)
          : "");
}

void append_discard_json(Bytes& out, std::string_view file, const Discard& discard,
                         const std::string* column) {
  const auto member = [&](std::string_view lead, std::string_view text) {
    out.append(lead);
    append_json_string(out, text);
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
