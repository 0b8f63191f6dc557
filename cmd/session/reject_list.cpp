#include "cmd/session/reject_list.h"

#include "core/value/json_text.h"
#include "formats/json/account.h"

namespace mrclean {

void RejectList::append_line(const Discard& discard, Bytes& out) {
  const uint32_t input = discard.origin.input;
  if (input != Origin::none && input != named_input_) {
    const std::string& name = inputs_[input].name;
    file_ = is_utf8(name) ? name : printable(name);
    named_input_ = input;
  }
  const Slot blamed = discard.verdict.blamed;
  append_discard_json(out, file_, discard, blamed == no_slot ? nullptr : &job_.slots[blamed].name,
                      job_.watch.rules);
}

void RejectList::write_lines() {
  if (lines_.empty()) return;
  escape_controls_in_json(lines_);
  output_.write(lines_.view());
  lines_.clear();
}

void RejectList::add(std::span<const Discard> all) {
  constexpr size_t write_size = size_t{256} << 10;
  Bytes line;
  for (const Discard& discard : all) {
    if (discard.section == 0) {
      append_line(discard, lines_);
      if (lines_.size() >= write_size) write_lines();
    } else {
      line.clear();
      append_line(discard, line);
      escape_controls_in_json(line);
      later_.add({discard.section, discard.origin, discard.position}, line.view());
    }
  }
  write_lines();
}

}  // namespace mrclean
