#include "cmd/run/steps/join.h"

#include <algorithm>
#include <array>

#include "cmd/run/steps/kinds.h"
#include "core/data/names.h"
#include "core/expr/quoting.h"
#include "formats/json/encoder.h"

// A join is bound before its table is read, and so before it is known whether that fits the memory.
// Its node is a choice, which is made once the table has been read.
namespace mrclean {
namespace {

struct JoinArgument {
  std::string file;
  std::vector<std::string> keys;        // as the job names them
  std::vector<std::string> table_keys;  // and as the table does
};

// The last colon that no name in backquotes holds, or npos.
size_t find_last_colon(std::string_view text) {
  bool is_quoted = false;
  for (size_t end = text.size(); end > 0; --end) {
    const size_t at = end - 1;
    if (text[at] == '`') is_quoted = !is_quoted;
    if (text[at] == ':' && !is_quoted) return at;
  }
  return text.npos;
}

// Splits "FILE:a=b,c".
JoinArgument parse_argument(const WrittenOption& lead) {
  const std::string_view text = lead.argument.text;
  const size_t colon = find_last_colon(text);
  const auto refuse = [&] {
    throw lead.blamed(
        usage_error("write it as FILE:KEYS, such as goods.csv:id or goods.csv:item=id"));
  };
  if (colon == text.npos || colon == 0 || colon + 1 == text.size()) refuse();
  JoinArgument parsed{std::string(text.substr(0, colon)), {}, {}};
  for (const std::string_view key : split_list(text.substr(colon + 1))) {
    const size_t equals = find_outside_backquotes(key, '=');
    const std::string_view own = key.substr(0, equals);
    const std::string_view of_table = equals == key.npos ? key : key.substr(equals + 1);
    if (trim(own).empty() || trim(of_table).empty()) refuse();
    parsed.keys.push_back(plain_name(own));
    parsed.table_keys.push_back(plain_name(of_table));
  }
  return parsed;
}

// The name for a table's column in the job: its own, or with a number if the job has that one.
std::string free_name(const std::string& name, const Schema& schema,
                      std::span<const JoinedTable::OtherColumn> table) {
  if (!schema.has(name)) return name;
  for (size_t number = 2;; ++number) {
    std::string numbered = fmt::format("{}_{}", name, number);
    if (!schema.has(numbered) &&
        std::ranges::count(table, numbered, &JoinedTable::OtherColumn::name) == 0)
      return numbered;
  }
}

// A full join puts the table's keys in the key columns, whatever those held before. So each becomes
// a plain field, in a slot that no other column shares.
Slot copy_key(const std::string& key, Binder& binder) {
  Schema& schema = binder.schema();
  const Column column = find_join_key(key, schema);
  if (std::ranges::count(schema.columns(), column.slot, &Column::slot) == 0) {
    throw usage_error(
        "a full join puts the table's keys in the key columns, and {} is a place within one. Make "
        "it a column first: --set key={}",
        in_quotes(key), expr::quoted_name(key));
  }
  const Slot copy = schema.replace(column, ValueType::field);
  schema.inherit(copy, schema.type_of(column.slot));
  const auto copy_fields = [from = column.slot, copy](Batch& batch) {
    std::copy_n(batch.text(from), batch.size(), batch.column(copy));
  };
  binder.add_step(make_step(copy_fields), /*needs_origins=*/false);
  return copy;
}

void note_unmatched_rows(Join& join, JoinedTable& table, Audit& audit) {
  join.unmatched = audit.add_events(1);
  // The search is made once, though the note may be wanted several times.
  struct Search {
    bool is_done = false;
    std::optional<std::string> found;
  };
  const auto search = std::make_shared<Search>();
  const auto near_match = [&table, search, count = join.keys.size()](std::string_view key) {
    if (!search->is_done) *search = {true, find_near_match(key, count, *table.rows, *table.pool)};
    return search->found;
  };
  audit.joins.push_back({table.name, *join.unmatched, join.kind == JoinKind::anti, near_match});
}

// A column that a join adds.
struct AddedColumn {
  Slot in_table;
  Slot in_job;
};

std::vector<AddedColumn> add_table_columns(const JoinedTable& table, Binder& binder) {
  Schema& schema = binder.schema();
  if (table.is_json()) schema.allow_nesting();
  std::vector<AddedColumn> columns;
  for (const auto& [name, slot, type] : table.other_columns()) {
    const std::string free = free_name(name, schema, table.other_columns());
    schema.reserve_names({free});
    const Slot added = schema.add(free, type.kind());
    schema.inherit(added, type);
    if (type.traits().has_slashed_dates) binder.date_sources().add_joined(added, table);
    columns.push_back({slot, added});
  }
  return columns;
}

// The two ways to run a join: by probing an index of its table, or through the sorter.
struct JoinChoice {
  Join join;
  JoinedTable* table;
  Slot rank;  // the rows' order before the sorter took them, by which it is restored
  std::shared_ptr<const Encoder> row_encoder;  // how lists show a row that only the table has
  Slots row_slots;

  // Has the table keep only the columns that later steps read. Call it before the table is read.
  void choose_columns(std::span<const AddedColumn> columns, const Binder& binder) {
    Slots kept;
    for (const auto& [in_table, in_job] : columns) {
      if (!binder.is_read(in_job)) continue;
      kept.push_back(in_table);
      join.added.push_back(in_job);
    }
    JoinTable& rows = *table->rows;
    if (join.kind == JoinKind::full) {
      kept.insert(kept.end(), rows.keys().begin(), rows.keys().end());
    }
    rows.keep(std::move(kept));
  }

  // Appends to `nodes` what stands for the join's `node`. Call it once the table has been read.
  void choose_method(plan::Node node, plan::Nodes& nodes, Schema& schema) const {
    if (!join.added.empty()) schema.added_bytes(join.added.front()) = table->rows->longest_row();
    if (table->rows->has_index()) {
      use_index(node);
      nodes.push_back(std::move(node));
    } else {
      use_sorter(std::move(node), nodes);
    }
  }

  void use_index(plan::Node& node) const {
    const std::optional<std::string> repeated = table->rows->repeated_key();
    if (repeated && join.refuses_repeats) join.refuse_repeated_key(*repeated);
    if (repeated && join.adds_columns()) {
      const auto carried = std::make_shared<Slots>();
      node.action =
          plan::Expansion{make_multiplying_index_join(join, *table->rows, carried), carried};
    } else {
      node.action = plan::RowStep{make_index_join(join, *table->rows)};
    }
  }

  // This takes three nodes: match the rows by key, restore their order, and drop the unwanted ones.
  void use_sorter(plan::Node node, plan::Nodes& nodes) const {
    using plan::Gathering;
    const auto make = [choice = *this](const std::vector<SortKey>& order, Carried carried) {
      return make_sorted_join(choice.join, *choice.table->rows, choice.rank, order,
                              std::move(carried));
    };
    const uint32_t section = node.section;
    node.action = Gathering{.input = Gathering::Input::by_keys,
                            .output = Gathering::Output::renumbered,
                            .make = make,
                            .added_rows = row_encoder,
                            .added_row_slots = row_slots};
    node.needs_origins = false;
    nodes.push_back(std::move(node));
    nodes.push_back({.action = plan::Ordering{{{rank, KeyOrder::verbatim}}}, .section = section});
    Slots reads = join.keys;
    reads.push_back(join.matched);
    nodes.push_back({.action = plan::RowStep{make_join_verdict(join)},
                     .reads = std::move(reads),
                     .section = section,
                     .needs_origins = true});
  }
};

void bind_join(const Operation& operation, Binder& binder) {
  const WrittenOption& lead = operation.lead();
  Join join{.kind = JoinKind::inner, .refuses_repeats = lead.name() == "lookup"};
  if (join.refuses_repeats) join.kind = JoinKind::left;
  operation.each("how", [&](const std::string& how) {
    constexpr std::array kinds{JoinKind::inner, JoinKind::left, JoinKind::full, JoinKind::semi,
                               JoinKind::anti};
    join.kind = kinds[parse_choice(how, {"inner", "left", "full", "semi", "anti"})];
  });
  const JoinArgument argument = parse_argument(lead);
  lead.blame([&](const std::string& /*text*/) {
    add_join(join, binder.side_files().table_of(operation), argument.keys, binder);
  });
}

std::vector<std::string> table_files(const Operation& operation) {
  return {parse_argument(operation.lead()).file};
}

}  // namespace

TableRequest request_for(const Operation& operation) {
  JoinArgument argument = parse_argument(operation.lead());
  TableRequest request{argument.file, {argument.file}, std::move(argument.table_keys)};
  for (const WrittenOption& written : operation.options) {
    if (written.name() == "with") request.lines.push_back(written.argument);
  }
  return request;
}

Slot add_join(Join join, JoinedTable& table, std::span<const std::string> keys, Binder& binder) {
  Schema& schema = binder.schema();
  join.table_name = table.name;
  for (const std::string& key : keys) {
    const bool is_full = join.kind == JoinKind::full;
    join.keys.push_back(is_full ? copy_key(key, binder) : find_join_key(key, schema).slot);
  }
  for (const Slot key : join.keys) {
    schema.use(key);
    schema.match_by(key);
  }
  if (join.kind != JoinKind::mark) note_unmatched_rows(join, table, schema.audit());

  std::vector<AddedColumn> columns;
  if (join.adds_columns()) columns = add_table_columns(table, binder);
  const auto choice = std::make_shared<JoinChoice>(
      JoinChoice{std::move(join), &table, schema.add_slot(), nullptr, {}});
  choice->join.matched = schema.add_slot({}, ValueType::boolean);
  schema.use(choice->rank);
  schema.use(choice->join.matched);
  table.may_add_rows = choice->join.adds_columns() && !choice->join.refuses_repeats;
  // Only when all the input has been seen is it known which table rows have no match.
  table.needs_sorter = choice->join.kind == JoinKind::full;
  if (table.needs_sorter) {
    std::vector<Column> shown;
    for (const Slot key : choice->join.keys) shown.push_back({schema.name_of(key), key});
    choice->row_encoder = make_json_encoder(shown, no_slot);
    choice->row_slots = choice->join.keys;
  }

  binder.await_table(
      {&table, [choice, columns](const Binder& bound) { choice->choose_columns(columns, bound); }});
  const auto choose = [choice](plan::Node node, plan::Nodes& nodes, Schema& of_job) {
    choice->choose_method(std::move(node), nodes, of_job);
  };
  binder.add(
      {.action = plan::Choice{choose}, .needs_origins = true, .may_multiply = table.may_add_rows});
  return choice->join.matched;
}

const OperationKind join_operation{
    .leads = {{.name = "join",
               .value = "FILE:KEYS",
               .help = "make a row of each match in a table; a=b if its key is b",
               .names_file = true},
              {.name = "lookup",
               .value = "FILE:KEYS",
               .help = "a left join that refuses a repeated key",
               .names_file = true}},
    .companions = {{"how", "inner|left|full|semi|anti",
                    "which rows the join keeps (default: inner)"},
                   {.name = "with",
                    .value = "LINE",
                    .help = "a recipe's line on how to read or mend the table",
                    .is_repeatable = true}},
    .bind = bind_join,
    .side_inputs = table_files};

}  // namespace mrclean
