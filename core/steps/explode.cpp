#include "core/steps/explode.h"

#include <algorithm>
#include <array>

#include "core/expr/functions.h"
#include "core/json/json_text.h"
#include "core/steps/expander.h"

namespace mrclean {
namespace {

template <typename Take>
void for_each_part(const Field& list, std::string_view separator, Take take) {
  std::string_view rest = list.text();
  while (!separator.empty()) {
    const size_t end = separator.size() == 1 ? rest.find(separator[0]) : rest.find(separator);
    if (end == std::string_view::npos) break;
    take(expr::text_from(list, rest.substr(0, end)));
    rest.remove_prefix(end + separator.size());
  }
  take(expr::text_from(list, rest));
}

// An item is the first group if there is one, and otherwise the whole match.
template <typename Take>
void for_each_match(const Field& list, const Regex& regex, Take take) {
  const size_t wanted = std::min<size_t>(regex.group_count(), 1);
  std::array<std::string_view, 2> groups;
  regex.for_each_match(list.text(), std::span(groups).first(wanted + 1), [&] {
    if (groups[0].empty()) return true;
    take(groups[wanted].empty() ? Field(FieldKind::null) : expr::text_from(list, groups[wanted]));
    return true;
  });
}

// One list's items in the rows of one batch.
class Items {
 public:
  Items(const ExplodedList& list, Batch& batch, FieldStyle style)
      : lists_(batch.text(list.list)),
        separators_(list.separator == no_slot ? nullptr : batch.text(list.separator)),
        regex_(list.regex ? &*list.regex : nullptr),
        style_(style) {}

  // An item is a view of the list or of `arena`.
  template <typename Take>
  void for_each(Row row, Arena& arena, Take take) const {
    const Field& list = lists_[row];
    if (list.size == 0) return;
    if (separators_ != nullptr) return for_each_part(list, separators_[row].text(), take);
    if (regex_ != nullptr) return for_each_match(list, *regex_, take);
    for_each_json_item(list.text(), [&](std::string_view /*key*/, std::string_view element) {
      take(style_(json_field(element, arena)));
      return true;
    });
  }

 private:
  const Field* lists_;
  const Field* separators_;
  const Regex* regex_;
  FieldStyle style_;
};

class Explode final : public Step {
 public:
  Explode(std::vector<ExplodedList> lists, Carried carried, FieldStyle style)
      : lists_(std::move(lists)), carried_(std::move(carried)), style_(style) {}

  void apply(Batch& /*batch*/) const override {}

  bool pass_on(Batch& batch, Downstream& next) const override {
    // Only an input without rows has no columns to match.
    if (lists_.empty()) return false;
    Expander expander(batch, next, *carried_);
    if (lists_.size() == 1) {
      explode_one(batch, expander);
    } else {
      explode_in_step(batch, expander);
    }
    expander.finish();
    return true;
  }

 private:
  // A single list needs no buffer for its items.
  [[gnu::flatten]] void explode_one(Batch& batch, Expander& expander) const {
    const Items items(lists_.front(), batch, style_);
    Field* const column = expander.column(lists_.front().item);
    const auto add = [&](const Field& item) {
      column[expander.next_row()] = item;
      expander.add();
    };
    for (const Row row : batch.rows()) {
      expander.begin(row);
      items.for_each(row, expander.arena(), add);
      if (expander.count() == 0) add(Field(FieldKind::null));
      expander.end();
    }
  }

  void explode_in_step(Batch& batch, Expander& expander) const {
    struct ListInStep {
      Items items;
      Field* column;
      std::vector<Field> row_items{};
    };
    std::vector<ListInStep> lists;
    lists.reserve(lists_.size());
    for (const ExplodedList& list : lists_)
      lists.push_back({Items(list, batch, style_), expander.column(list.item)});

    for (const Row row : batch.rows()) {
      size_t longest = 1;
      for (ListInStep& each : lists) {
        each.row_items.clear();
        each.items.for_each(row, batch.arena(),
                            [&](const Field& item) { each.row_items.push_back(item); });
        longest = std::max(longest, each.row_items.size());
      }
      expander.begin(row);
      for (size_t i = 0; i < longest; ++i) {
        for (const ListInStep& each : lists) {
          each.column[expander.next_row()] =
              i < each.row_items.size() ? each.row_items[i] : Field(FieldKind::null);
        }
        expander.add();
      }
      expander.end();
    }
  }

  std::vector<ExplodedList> lists_;
  Carried carried_;
  FieldStyle style_;
};

}  // namespace

std::unique_ptr<Step> make_explode(std::vector<ExplodedList> lists, Schema& schema, Carried carried,
                                   FieldStyle style) {
  for (ExplodedList& list : lists) {
    schema.use(list.list);
    if (list.separator != no_slot) schema.use(list.separator);
    list.item = list.target.slot == no_slot ? schema.set(list.target.name)
                                            : schema.replace(list.target, ValueType::field);
    const bool is_array = list.separator == no_slot && !list.regex;
    if (!is_array) continue;
    schema.allow_nesting();
    if (list.source) schema.inherit_place(list.item, *list.source, "0");
  }
  return std::make_unique<Explode>(std::move(lists), std::move(carried), style);
}

}  // namespace mrclean
