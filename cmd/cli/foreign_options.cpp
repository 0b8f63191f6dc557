#include "cmd/cli/foreign_options.h"

#include <algorithm>
#include <array>

#include "core/base/words.h"

namespace mrclean {

std::span<const ForeignOption> foreign_options() {
  static constexpr auto options = std::to_array<ForeignOption>({
      {"melt gather pivotlonger stack longer widetolong reshape", "unpivot",
       "--unpivot '!id' --into name,value"},
      {"spread pivotwider unstack wider longtowide pivottable crosstab dcast", "pivot",
       "--group id --pivot name --agg 'first(value)'"},
      {"filter query having subset if", "where", "--where 'n > 5'"},
      {"grep search match like", "where", R"(--where 'name ~ "regex"')"},
      {"mutate put assign withcolumn withcolumns compute eval apply transform map", "set",
       "--set 'm=n * 2'"},
      {"replace sub gsub", "set", R"(--set 'name=replace(name, "old", "new")')"},
      {"cut fields usecols project reorder relocate pick", "select", "--select name,id"},
      {"exclude omit remove delete", "drop", "--drop name"},
      {"label alias as", "rename", "--rename new=name"},
      {"distinct unique uniq dedup deduplicate dropduplicates", "dedupe", "--dedupe '*'"},
      {"dropna notnull nonnull", "require", "--require '*'"},
      {"fillna fillnull fillempty replacena", "fill", "--fill n=0"},
      {"filldown ffill", "window", "--window 'n=fill_down(n)'"},
      {"groupby by", "group", "--group name --agg 'count()'"},
      {"count valuecounts frequency freq tally", "group", "--group name --agg 'count()'"},
      {"aggregate summarize summarise stats stats1 sum", "agg", "--agg 'total=sum(n)'"},
      {"order orderby arrange sortby sortvalues desc reverse", "sort", "--sort n:desc"},
      {"head limit first take nrows", "top", "--top 10"},
      {"tail last", "top", "--window 'i=row_number()' --sort i:desc --top 10 --then --sort i"},
      {"merge innerjoin", "join", "--join table.csv:id"},
      {"leftjoin vlookup", "lookup", "--lookup table.csv:id"},
      {"unnest split separaterows", "explode", R"(--explode 'name=split(name, ";")')"},
      {"jsonnormalize normalize", "flatten", "--flatten"},
      {"safenames snakecase", "clean-names", "--clean-names"},
      {"validate assert", "check", "--check 'n >= 0'"},
      {"sep separator delim fs ifs", "delimiter", "--delimiter ';'"},
      {"skiprows", "skip", "--skip 1"},
      {"skipfooter", "skip-last", "--skip-last 1"},
      {"navalues nullvalue nullstr", "null", "--null=-"},
  });
  return options;
}

const ForeignOption* find_foreign_option(std::string_view name) {
  const auto all = foreign_options();
  const auto found = std::ranges::find_if(
      all, [&](const ForeignOption& option) { return is_among_words(name, option.names); });
  return found == all.end() ? nullptr : &*found;
}

}  // namespace mrclean
