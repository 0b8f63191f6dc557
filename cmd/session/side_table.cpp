#include "cmd/session/side_table.h"

#include "cmd/session/ledger.h"

namespace mrclean {
namespace {

const std::string where_options_go =
    "An option for reading the table goes in --with, without its dashes, as in --with 'skip 2'.";

bool advises_option(std::string_view text) { return text.find(" --") != text.npos; }

}  // namespace

Error empty_table() {
  return wrong_input("it is empty, without even a header, as a failed export is");
}

Error about_table(const std::string& name, const Error& error) {
  std::string text = message("in the table {}: {}", name, error.lines());
  if (advises_option(error.what())) text += '\n' + where_options_go;
  return {error.status(), text};
}

void judge_table(SideTable& table, const Ledger& ledger, const Tally& total) {
  if (total.read == total.count(Reason::blank) + total.count(Reason::comment))
    throw about_table(table.name, empty_table());
  ledger.check_names(total);
  if (const std::optional<Error> refusal = ledger.refusal(total))
    throw about_table(table.name, *refusal);
  table.notes = ledger.assumptions(total);
  for (std::string& note : table.notes) {
    if (advises_option(note)) note += ' ' + where_options_go;
  }
  if (total.rejected() == 0) return;
  const std::string rejections = message("in the table {}: {}", table.name, ledger.warning(total));
  if (!table.settings.max_rejects) {
    throw wrong_input(
        "{}\nMend the table, say how to read it with --with, or go on without such lines by giving "
        "--max-rejects {}.",
        rejections, total.rejected());
  }
  table.notes.push_back(rejections);
}

void read_table(SideTable& table, size_t memory, Output* rejects) {
  Job& job = table.plan.job;
  Resources& resources = *table.resources;
  ThreadPool& pool = *table.pool;
  resources.fit_to(job, *table.inputs, table.settings);
  pool.shrink_to(std::min(resources.threads, pool.size()));

  Ledger ledger(table.settings, table.plan, table.inputs->list(), {rejects, nullptr});
  Progress progress;
  ResultWriter nowhere;
  Engine engine(job, {pool, memory, resources.spill_folder}, ledger, progress);
  try {
    engine.read(*table.inputs, nowhere);
  } catch (const Error& error) {
    throw about_table(table.name, error);
  }
  ledger.lists().finish();
  judge_table(table, ledger, engine.tally());
  if (table.rows->fits_memory() && !table.needs_sorter) table.rows->build_index(pool);
}

}  // namespace mrclean
