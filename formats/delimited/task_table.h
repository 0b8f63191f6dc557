#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "formats/delimited/sample.h"
#include "formats/delimited/table_decoder.h"

namespace mrclean {

// A table as people save it for one of the tasks: any usual separator, and perhaps a header with
// titles above it. The task says how to know its header and its rows.
class TaskTable {
 public:
  using Test = std::function<bool(const Sample::Record&)>;

  TaskTable(std::string_view head, const SyntaxOptions& options, const Test& is_header,
            const Test& is_data);

  // The header that names the columns, if there is one.
  const Sample::Record* header() const { return header_; }
  // The first rows below it.
  std::span<const Sample::Record> rows() const { return rows_; }
  const Syntax& syntax() const { return sample_.syntax(); }

  // Completes a layout that has its width, its columns and its judge of names.
  std::unique_ptr<Decoder> make_decoder(TableLayout layout) const;

 private:
  Sample sample_;
  const Sample::Record* header_ = nullptr;
  std::span<const Sample::Record> rows_;
};

// A header's name as it is looked up: in lower case, without spaces and punctuation.
std::string name_key(std::string_view name);

}  // namespace mrclean
