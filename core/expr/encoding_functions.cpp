#include <algorithm>

#include "core/base/percent_escapes.h"
#include "core/base/sha256.h"
#include "core/expr/functions.h"
#include "core/json/json_check.h"
#include "core/json/json_path.h"
#include "core/json/json_text.h"

// The functions that take a text out of an encoding, or hash it.

namespace mrclean::expr {
namespace {

Field url_decoded(RowContext context, const Field& field) {
  if (!holds_any(field.text(), [](Lanes bytes) { return (bytes == '%') | (bytes == '+'); }))
    return text_from(field, field.text());
  std::string text(field.text());
  std::ranges::replace(text, '+', ' ');
  text = without_percent_escapes(text);
  return text_from(field, is_utf8(text) ? context.arena().copy(text) : field.text());
}

Term make_url_decode(Operands operands) {
  return term_of(per_row<url_decoded>(as_text(operands[0])));
}

Field in_hexadecimal(const Sha256Digest& digest, Arena& arena) {
  static constexpr auto pairs = [] {
    constexpr std::string_view digits = "0123456789abcdef";
    std::array<std::array<char, 2>, 256> all{};
    for (size_t byte = 0; byte < all.size(); ++byte)
      all[byte] = {digits[byte / 16], digits[byte % 16]};
    return all;
  }();
  char* out = arena.room(2 * digest.size());
  for (const unsigned char byte : digest) out = store(out, pairs[byte]);
  return Field(arena.keep(out));
}

// Compiles a hash that leaves nulls alone. `digest_of` is given the text, and then a field for each
// of the `keys`.
template <typename DigestOf, typename... Keys>
Term hashing(Term& text, DigestOf digest_of, Keys&... keys) {
  const auto hash = [digest_of, type = text.text_type()](RowContext context, const Field& field,
                                                         const auto&... key) {
    if (type.is_null(field)) return text_from(field, field.text());
    return in_hexadecimal(digest_of(field.text(), key...), context.arena());
  };
  audit_codes(text);
  Term term = term_of(per_row(hash, as_text(text), as_text(keys)...));
  term.added_bytes = 2 * sizeof(Sha256Digest);
  return term;
}

Term make_sha256(Operands operands) {
  if (operands.size() == 1) return hashing(operands[0], sha256_of);
  if (operands[1].literal) {
    return hashing(operands[0], [hmac = Hmac(*operands[1].literal)](std::string_view text) {
      return hmac.of(text);
    });
  }
  const auto with_key = [](std::string_view text, const Field& key) {
    return Hmac(key.text()).of(text);
  };
  return hashing(operands[0], with_key, operands[1]);
}

Term make_json(Operands operands) {
  const std::string& path = text_constant(operands[1], "the path");
  if (path.empty() || path.starts_with("$.") || path.starts_with("$[") || path.ends_with(']'))
    throw Mistake(operands[1].at, R"(write the path as "a.b", or as "a.0" for a first element)");
  auto find = [place = std::make_shared<JsonPath>(path), type = operands[0].text_type(),
               source = first_source(operands[0])](RowContext context, Field json) {
    if (type.is_null(json)) return Field(FieldKind::null);
    if (json.is_string()) {
      if (!is_json(json.text())) {
        context.reject(Reason::bad_json, source);
        return Field(FieldKind::null);
      }
      json = finish_json(Field(json.text(), FieldKind::literal), context.arena());
    }
    const Field found = place->get(json, context.arena());
    return found.kind == FieldKind::absent ? Field(FieldKind::null) : found;
  };
  return {ValueType::field, per_row(std::move(find), as_text(operands[0]))};
}

}  // namespace

const std::vector<Function> encoding_functions{
    {"json", "text, \"path\"", 2, 2, make_json},
    {"sha256", "text[, key]", 1, 2, make_sha256},
    {"url_decode", "text", 1, 1, make_url_decode},
};

}  // namespace mrclean::expr
