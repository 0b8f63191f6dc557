#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/error.h"
#include "core/input/stream.h"
#include "core/input/workbook/xml_scanner.h"

struct XML_ParserStruct;

namespace mrclean {

// Reads one XML part of a workbook, a little at a time and in bounded memory.
//
// expat reads the document. But nearly all of a large part is one element that repeats, the
// "record", and XmlScanner is several times as fast on those. So whenever expat has just ended a
// record, and holds nothing more, the scanner takes the elements that follow for as long as it can.
// They are balanced, so expat can go on after them as if they had not been there.
class XmlReader {
 public:
  // Errors call the part `name`. With no `record`, expat reads it all. The handler must outlive it.
  XmlReader(std::unique_ptr<Stream> bytes, std::string name, XmlHandler& handler,
            std::string_view record = {});
  XmlReader(const XmlReader&) = delete;
  XmlReader& operator=(const XmlReader&) = delete;
  ~XmlReader();

  // Gives the handler about one record more. Returns false at the end of the document.
  bool advance();
  void read_all();
  uint64_t bytes_read() const { return bytes_read_; }

 private:
  bool fill();
  size_t size_of_next_piece(std::string_view text) const;
  void parse(std::string_view piece, bool is_last);

  void on_start(const char* name, const char** attributes);
  void on_end(const char* name);
  void on_text(const char* text, int size);
  void on_declaration(const char* version, const char* encoding, int standalone);
  void on_document_type(const char* name, const char* system, const char* identifier, int inner);
  template <auto method, typename... Arguments>
  static void call(void* self, Arguments... arguments);

  std::unique_ptr<Stream> bytes_;
  std::string name_;
  XmlHandler& handler_;
  std::string record_;
  std::string record_tag_end_;  // such as "row>"

  Bytes buffer_;  // a NUL follows its text, as the scanner requires
  size_t taken_ = 0;
  uint64_t bytes_read_ = 0;
  bool has_ended_ = false;

  XML_ParserStruct* parser_;
  int64_t bytes_parsed_ = 0;  // by expat
  int64_t last_event_ = 0;    // the end of the piece in which expat last found something
  size_t depth_ = 0;
  std::vector<XmlAttribute> attributes_;
  std::exception_ptr failure_;

  XmlScanner scanner_;
  bool is_utf8_ = true;
  bool is_after_record_ = false;  // expat's last piece ended just where a record did
};

Error damaged_workbook(const std::string& name, std::string_view how);

}  // namespace mrclean
