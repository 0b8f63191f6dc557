#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/base/arena.h"

namespace mrclean {

struct XmlAttribute {
  std::string_view name;  // with its prefix
  std::string_view value;
};

class XmlAttributes {
 public:
  explicit XmlAttributes(std::span<const XmlAttribute> all) : all_(all) {}

  std::span<const XmlAttribute> all() const { return all_; }
  // Empty if there is none of that name.
  std::string_view operator[](std::string_view name) const;

 private:
  std::span<const XmlAttribute> all_;
};

// A handler is told what a document holds, in order. Elements are named without their prefixes. All
// views live only during the call, and one text may come in several pieces.
class XmlHandler {
 public:
  virtual ~XmlHandler() = default;

  virtual void start(std::string_view name, XmlAttributes attributes) = 0;
  virtual void end(std::string_view /*name*/) {}
  virtual void text(std::string_view /*piece*/) {}
};

inline std::string_view without_prefix(std::string_view name) {
  return name.substr(name.find(':') + 1);
}

// The fast path for the rows and strings of a workbook, whose plain twin is expat. It knows only
// the XML that spreadsheets write there: tags, attributes without references, and text.
//
// An element is scanned whole before the handler hears of it. So wherever the scanner meets
// something else, be it a comment, a mistake or the end of the text, expat can take that element
// from its start.
class XmlScanner {
 public:
  // Gives `handler` all of `text` up to the end of its first element, and returns the size of that.
  // Returns 0, with nothing given, if it cannot. The text is padded UTF-8, and the first byte after
  // it is NUL.
  size_t scan_element(std::string_view text, XmlHandler& handler);

 private:
  struct Event {
    enum class Kind : uint8_t { start, end, text };

    std::string_view text;  // or the element's name
    uint32_t attribute_count;
    Kind kind;
  };

  // Each returns the end of what it has taken, or null to give up.
  const char* take_start_tag(const char* at);
  const char* take_attribute(const char* at);
  const char* take_end_tag(const char* at);
  const char* take_text(const char* at);
  const char* take_reference(const char* at);

  // The event is written in place, since to copy one that was just built stalls the processor.
  void add(Event::Kind kind, std::string_view text, uint32_t attribute_count = 0) {
    Event& event = events_.emplace_back();
    event.text = text;
    event.attribute_count = attribute_count;
    event.kind = kind;
  }
  void add_text(std::string_view text) { add(Event::Kind::text, text); }
  void replay(XmlHandler& handler) const;

  struct Name {
    std::string_view whole;
    std::string_view local;
  };
  std::vector<Name> open_;  // the elements that have yet to end
  std::vector<Event> events_;
  std::vector<XmlAttribute> attributes_;
  Arena characters_;  // what numeric references stand for
};

}  // namespace mrclean
