#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/bytes.h"

// RE2 decides \b and \B by the byte on each side, so they know only ASCII, and its syntax has no
// lookaround by which to spell them out. So for other text, each character is put between two ASCII
// marks that say what it is:
//
//   | mark | \x01 | the character | mark |
//
// The mark is _ for a word character, a line feed for a line feed, and otherwise a space. The
// pattern is rewritten to match such a unit wherever it matched a character. Between two units,
// RE2's own \b, \B, ^ and $ then see the right thing. The byte \x01 is no mark, so a match can
// begin within a unit only if it is empty.
namespace mrclean {

// Rewrites a pattern that RE2 accepts, for searching a MarkedText.
std::string for_marked_text(std::string_view pattern);

class MarkedText {
 public:
  // The original must be padded, and outlive this.
  explicit MarkedText(std::string_view original);

  // The result is padded.
  std::string_view text() const { return marked_.view(); }
  // Returns the offset in text() of the first unit whose character is at or after this offset in
  // the original.
  size_t unit_from_original(size_t offset) const;
  // Returns the offset of the first unit that begins at or after this offset in text().
  size_t unit_from(size_t offset) const;
  // Takes a view of whole units of text(), and returns the view of the original that it stands for.
  std::string_view original_of(std::string_view units) const;

 private:
  // A unit's index is the number of characters before it.
  size_t offset_of_unit(size_t index) const;
  size_t index_of_unit_from(size_t offset) const;

  std::string_view original_;
  Bytes marked_;
  std::vector<uint32_t> starts_;  // the offset of each character in the original, and of its end
};

}  // namespace mrclean
