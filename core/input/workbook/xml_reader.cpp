#include "core/input/workbook/xml_reader.h"

#include <expat.h>

#include <new>
#include <utility>

#include "core/data/decoder.h"

namespace mrclean {
namespace {

// A block is small enough to stay in the second-level cache.
constexpr size_t block_size = size_t{128} << 10;
// A piece for expat is short, since a few bytes can stand for a long shared string.
constexpr size_t longest_piece = 4096;
constexpr size_t deepest = 256;

}  // namespace

Error damaged_workbook(const std::string& name, std::string_view how) {
  return failure("{} is a damaged workbook: {}; fetch or save the file again", name, how);
}

// No exception may pass through expat, so it is kept for parse().
template <auto method, typename... Arguments>
void XmlReader::call(void* self, Arguments... arguments) {
  auto& reader = *static_cast<XmlReader*>(self);
  if (reader.failure_) return;
  reader.last_event_ = reader.bytes_parsed_;
  try {
    (reader.*method)(arguments...);
  } catch (...) {
    reader.failure_ = std::current_exception();
    XML_StopParser(reader.parser_, XML_FALSE);
  }
}

XmlReader::XmlReader(std::unique_ptr<Stream> bytes, std::string name, XmlHandler& handler,
                     std::string_view record)
    : bytes_(std::move(bytes)),
      name_(std::move(name)),
      handler_(handler),
      record_(record),
      record_tag_end_(record_ + '>'),
      parser_(XML_ParserCreate(nullptr)) {
  if (parser_ == nullptr) throw std::bad_alloc();
  XML_SetUserData(parser_, this);
  XML_SetElementHandler(parser_, call<&XmlReader::on_start>, call<&XmlReader::on_end>);
  XML_SetCharacterDataHandler(parser_, call<&XmlReader::on_text>);
  XML_SetXmlDeclHandler(parser_, call<&XmlReader::on_declaration>);
  XML_SetStartDoctypeDeclHandler(parser_, call<&XmlReader::on_document_type>);
}

XmlReader::~XmlReader() { XML_ParserFree(parser_); }

void XmlReader::on_start(const char* name, const char** attributes) {
  ++depth_;
  if (depth_ > deepest) throw damaged_workbook(name_, "its XML is nested too deep");
  attributes_.clear();
  // expat gives names and values by turns, and then a null.
  for (; *attributes != nullptr; attributes += 2) {
    attributes_.push_back({attributes[0], attributes[1]});
  }
  handler_.start(without_prefix(name), XmlAttributes(attributes_));
}

// Newer versions of Expat have 64-bit names for these two calls, which older ones lack.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
void XmlReader::on_end(const char* name) {
  --depth_;
  const std::string_view local = without_prefix(name);
  handler_.end(local);
  if (local != record_ || depth_ == 0 || !is_utf8_) return;
  is_after_record_ =
      XML_GetCurrentByteIndex(parser_) + XML_GetCurrentByteCount(parser_) == bytes_parsed_;
}
#pragma GCC diagnostic pop

void XmlReader::on_text(const char* text, int size) {
  handler_.text({text, static_cast<size_t>(size)});
}

void XmlReader::on_declaration(const char* /*version*/, const char* encoding, int /*standalone*/) {
  if (encoding != nullptr && !means_utf8(encoding)) is_utf8_ = false;
}

// Entities can be declared nowhere else, and no workbook has a use for them.
void XmlReader::on_document_type(const char* /*name*/, const char* /*system*/,
                                 const char* /*identifier*/, int /*inner*/) {
  throw failure(
      "{} has an XML document type, whose entities could expand without end. No spreadsheet "
      "program writes one; ask for the file again",
      name_);
}

void XmlReader::parse(std::string_view piece, bool is_last) {
  bytes_parsed_ += std::ssize(piece);
  is_after_record_ = false;
  const XML_Status status = XML_Parse(parser_, piece.data(), static_cast<int>(piece.size()),
                                      is_last ? XML_TRUE : XML_FALSE);
  if (failure_) std::rethrow_exception(failure_);
  if (status != XML_STATUS_OK) {
    const XML_Error code = XML_GetErrorCode(parser_);
    if (code == XML_ERROR_NO_MEMORY) throw std::bad_alloc();
    throw damaged_workbook(name_, fmt::format("its XML is not valid ({})", XML_ErrorString(code)));
  }
  // expat holds a tag or a comment until it ends.
  if (std::cmp_greater(bytes_parsed_ - last_event_, record_limit)) {
    throw damaged_workbook(name_,
                           fmt::format("its XML has a tag of over {} MiB", record_limit >> 20));
  }
}

bool XmlReader::fill() {
  buffer_.clear();
  taken_ = 0;
  char* room = buffer_.room(block_size + 1);
  const size_t count = bytes_->read(room, block_size, true);
  room[count] = '\0';
  buffer_.end_at(room + count);
  // UTF-16 needs no declaration, but shows itself by a NUL beside the first bracket.
  constexpr size_t first_bracket_end = 4;
  if (bytes_read_ == 0 && buffer_.view().find('\0') < first_bracket_end) is_utf8_ = false;
  bytes_read_ += count;
  return count > 0;
}

// A piece for expat goes up to the likely end of a record, so that the scanner may take over there.
size_t XmlReader::size_of_next_piece(std::string_view text) const {
  // An older expat searches an unfinished tag anew with each piece.
  if (std::cmp_greater(bytes_parsed_ - last_event_, longest_piece)) return text.size();
  text = text.substr(0, longest_piece);
  const size_t found = record_.empty() ? text.npos : text.find(record_tag_end_);
  return found == text.npos ? text.size() : found + record_tag_end_.size();
}

bool XmlReader::advance() {
  if (has_ended_) return false;
  if (taken_ == buffer_.size() && !fill()) {
    has_ended_ = true;
    parse({}, true);
    return false;
  }
  const std::string_view text = buffer_.view().substr(taken_);
  size_t size = is_after_record_ ? scanner_.scan_element(text, handler_) : 0;
  if (size == 0) {
    size = size_of_next_piece(text);
    parse(text.substr(0, size), false);
  }
  taken_ += size;
  return true;
}

void XmlReader::read_all() {
  while (advance()) {
  }
}

}  // namespace mrclean
