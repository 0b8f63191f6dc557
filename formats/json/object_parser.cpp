#include "formats/json/object_parser.h"

#include <fmt/format.h>
#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include "core/base/text.h"

namespace mrclean {
namespace {

// Gathers the members of the outermost object, and writes what is nested in them as compact text.
// RapidJSON calls it for each part of the text in turn, and stops if it returns false.
class MemberHandler : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, MemberHandler> {
 public:
  MemberHandler(Arena& arena, Members& members, Bytes& nested)
      : arena_(arena), members_(members), nested_(nested) {}

  bool Null() { return value("null", FieldKind::null); }
  bool Bool(bool truth) { return value(truth ? "true" : "false", FieldKind::literal); }
  bool RawNumber(const char* text, unsigned size, bool /*copy*/) {
    const std::string_view magnitude = std::string_view(text, size).substr(*text == '-' ? 1 : 0);
    if (begins_with_digit(magnitude)) return value({text, size}, FieldKind::literal);
    // RapidJSON would also let these words through with a fraction or an exponent after them.
    return (magnitude == "NaN" || magnitude == "Inf" || magnitude == "Infinity") && Null();
  }
  bool String(const char* text, unsigned size, bool /*copy*/) {
    return is_unicode({text, size}) && value({text, size}, FieldKind::text);
  }
  bool Key(const char* text, unsigned size, bool /*copy*/) {
    if (depth_ == 1) {
      members_.push_back({arena_.copy({text, size}), {}});
    } else {
      append_json_string(nested_, arena_.copy({text, size}));
      nested_.push_back(':');
    }
    return is_unicode({text, size});
  }
  bool StartObject() { return open('{'); }
  bool StartArray() { return depth_ > 0 && open('['); }
  bool EndObject(unsigned count) { return close('}', count); }
  bool EndArray(unsigned count) { return close(']', count); }

 private:
  // RapidJSON lets a lone low surrogate through, as three bytes that begin with ED.
  static bool is_unicode(std::string_view text) {
    return text.find('\xED') == std::string_view::npos || is_utf8(text);
  }

  bool value(std::string_view text, FieldKind kind) {
    if (depth_ == 0) return false;  // the text is no object
    if (depth_ == 1) {
      members_.back().value =
          kind == FieldKind::null ? Field(kind) : Field(arena_.copy(text), kind);
      return true;
    }
    if (kind == FieldKind::text) {
      append_json_string(nested_, arena_.copy(text));
    } else {
      nested_.append(text);
    }
    nested_.push_back(',');
    return true;
  }

  bool open(char bracket) {
    if (depth_ == 1) nested_.clear();
    if (depth_ > 0) nested_.push_back(bracket);
    ++depth_;
    return depth_ <= ObjectParser::deepest;
  }

  bool close(char bracket, unsigned count) {
    --depth_;
    if (depth_ == 0) return true;
    if (count > 0) nested_.resize(nested_.size() - 1);  // the last comma
    nested_.push_back(bracket);
    if (depth_ == 1) return value(nested_.view(), FieldKind::literal);
    nested_.push_back(',');
    return true;
  }

  Arena& arena_;
  Members& members_;
  Bytes& nested_;     // the value of the present member, if that is an object or an array
  size_t depth_ = 0;  // 1 among the members of the outermost object
};

}  // namespace

struct ObjectParser::State {
  rapidjson::Reader reader;
  rapidjson::ParseResult outcome;
  Bytes nested;
};

ObjectParser::ObjectParser(bool takes_nan)
    : takes_nan_(takes_nan), state_(std::make_unique<State>()) {}
ObjectParser::~ObjectParser() = default;

ObjectParser::Result ObjectParser::parse(std::string_view text, Arena& arena, Members& members) {
  using namespace rapidjson;
  members.clear();
  MemberHandler handler(arena, members, state_->nested);
  MemoryStream stream(text.data(), text.size());
  ParseResult& outcome = state_->outcome;
  constexpr unsigned flags = kParseIterativeFlag | kParseNumbersAsStringsFlag;
  Reader& reader = state_->reader;
  outcome = takes_nan_ ? reader.Parse<flags | kParseNanAndInfFlag>(stream, handler)
                       : reader.Parse<flags>(stream, handler);
  // A NUL byte passes for the end of the text.
  if (outcome && stream.Tell() != text.size()) {
    outcome.Set(kParseErrorDocumentRootNotSingular, stream.Tell());
  }
  switch (outcome.Code()) {
    case kParseErrorNone: return Result::ok;
    case kParseErrorTermination:
    case kParseErrorNumberTooBig:
    case kParseErrorStringUnicodeSurrogateInvalid: return Result::refused;
    default: return Result::broken;
  }
}

std::string ObjectParser::fault() const {
  switch (state_->outcome.Code()) {
    case rapidjson::kParseErrorDocumentEmpty: return "An element is missing.";
    case rapidjson::kParseErrorDocumentRootNotSingular: return "A comma is missing.";
    default: return rapidjson::GetParseError_En(state_->outcome.Code());
  }
}

size_t ObjectParser::fault_offset() const { return state_->outcome.Offset(); }

Field parse_json_value(std::string_view text, Arena& arena) {
  thread_local ObjectParser parser(true);
  Members members;
  const std::string object = fmt::format(R"({{"":{}}})", text);
  const bool is_one_value =
      parser.parse(object, arena, members) == ObjectParser::Result::ok && members.size() == 1;
  return is_one_value ? members[0].value : Field(FieldKind::absent);
}

}  // namespace mrclean
