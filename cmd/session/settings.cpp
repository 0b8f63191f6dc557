#include "cmd/session/settings.h"

#include <algorithm>
#include <iterator>

#include "core/base/error.h"
#include "core/input/source.h"
#include "core/output/extensions.h"

namespace mrclean {
namespace {

bool is_in_range(const RejectLimit& limit) {
  if (limit.amount < Decimal(0)) return false;
  if (limit.is_percent) return limit.amount <= Decimal(100);
  int64_t whole = 0;
  return to_integer(limit.amount, whole);
}

RejectLimit parse_reject_limit(const std::string& text) {
  RejectLimit limit{text, {}, text.ends_with('%')};
  const Bytes number(std::string_view(text).substr(0, text.size() - (limit.is_percent ? 1 : 0)));
  const bool is_number =
      !number.empty() && parse_decimal(number.view(), '.', limit.amount) == NumberStatus::ok;
  if (!is_number || !is_in_range(limit)) {
    throw usage_error("{} is neither a number of lines nor a share such as 0.5%", in_quotes(text));
  }
  return limit;
}

auto take_target(std::string& target) {
  return [&target](const Argument& path) {
    if (path.text.empty()) throw usage_error("its value is empty");
    refuse_foreign_format(path.text);
    target = path.text;
  };
}

}  // namespace

bool RejectLimit::is_exceeded(uint64_t rejected, uint64_t read) const {
  Decimal allowed = amount;
  const Decimal hundredth_of_read(read, 2);
  if (is_percent) multiply(amount, hundredth_of_read, allowed);
  return Decimal(rejected, 0) > allowed;
}

void Settings::add_options(Options& options, bool changes_cells) {
  options.begin_group("Files");
  options.add("o,output PATH", "a file, or a folder for split output (default: stdout)",
              take_target(output));
  options.add("encoding NAME", "of the input, such as gb18030 or utf-16 (default: UTF-8)",
              [this](const Argument& name) {
                check_encoding(name.text);
                encoding = name.text;
              });
  options.add("sync", "flush new output to disk before exiting", sync);

  options.begin_group("The account");
  options.add("rejects FILE", "write each dropped or rejected line, as JSON lines",
              take_target(rejects));
  if (changes_cells) {
    options.add("changes FILE", "write each changed cell, as JSON lines", take_target(changes));
  }
  options.add("report FILE", "write the counts, as JSON", take_target(report));
  options.add("max-rejects N|P%", "fail with status 3 past this many rejected lines",
              [this](const Argument& limit) { max_rejects = parse_reject_limit(limit.text); });
  options.add("min-rows N", "fail with status 3 if fewer rows would be written",
              [this](const Argument& count) { min_rows = parse_count(count.text, 0); });
  options.add("q,quiet", "report only rejected lines and what was assumed", quiet);
  options.add("v,verbose", "add timings, peak memory and the serial share", verbose);

  options.begin_group("The machine");
  options.add("j,threads N", "how many (default: one for each usable core)",
              [this](const Argument& count) { threads = parse_count(count.text, 1); });
  options.add("memory SIZE", "spill past this, such as 64M (default: half of RAM)",
              [this](const Argument& size) {
                memory = parse_size(size.text);
                if (*memory < least_memory) throw usage_error("the least is 8M");
              });
  options.add("tmp-dir DIR", "where to spill (default: $TMPDIR, or /var/tmp)", spill_folder);

  options.begin_group("A cluster");
  options.add("spark MASTER", "run on Apache Spark: yarn, spark://HOST:PORT, local[4]",
              spark_master);
  options.add("spark-conf KEY=VALUE", "a setting for Spark; repeatable",
              [this](const Argument& setting) {
                if (const size_t equals = setting.text.find('=');
                    equals == 0 || equals == std::string::npos) {
                  throw usage_error("write it as KEY=VALUE, such as spark.executor.instances=20");
                }
                spark_settings.push_back(setting.text);
              });
}

std::vector<NamedTarget> Settings::targets() const {
  std::vector<NamedTarget> all{{"-o", output}};
  if (!rejects.empty()) all.push_back({"--rejects", rejects});
  if (!changes.empty()) all.push_back({"--changes", changes});
  if (!report.empty()) all.push_back({"--report", report});
  return all;
}

std::vector<Input> Settings::list_table(std::span<const std::string> paths) const {
  if (!find_table) return list_inputs(paths);
  std::vector<Input> all;
  for (const std::string& path : paths)
    std::ranges::move(find_table(path), std::back_inserter(all));
  return all;
}

const std::string& Settings::side_path(const std::string& original) const {
  const auto found = std::ranges::find(side_copies, original, &SideCopy::original);
  return found == side_copies.end() ? original : found->copy;
}

}  // namespace mrclean
