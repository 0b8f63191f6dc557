#include "core/expr/foreign_functions.h"

#include <algorithm>
#include <array>

#include "core/base/words.h"

namespace mrclean::expr {

// Our own aggregates are here too, for whoever writes one in an expression.
std::span<const ForeignFunction> foreign_functions() {
  using enum ForeignFunction::Use;
  static constexpr auto functions = std::to_array<ForeignFunction>({
      {"count n size nrow", "count()", aggregate},
      {"sum total", "sum(x)", aggregate},
      {"mean avg average", "mean(x)", aggregate},
      {"min minimum", "min(x)", aggregate},
      {"max maximum", "max(x)", aggregate},
      {"first firstvalue anyvalue", "first(x)", aggregate},
      {"last lastvalue", "last(x)", aggregate},
      {"median p50", "median(x)", aggregate},
      {"quantile percentile percentilecont quantilecont p25 p75 p90 p95 p99", "quantile(x, 0.9)",
       aggregate},
      {"stddev std sd stdev stddevsamp", "stddev(x)", aggregate},
      {"countdistinct nunique ndistinct distinctcount approxcountdistinct distinct unique uniq",
       "count_distinct(x)", aggregate},
      {"mode", "mode(x)", aggregate},
      {"join stringagg groupconcat listagg arrayagg collectlist list textjoin", R"(join(x, ", "))",
       aggregate},
      {"countif", "sum(if(x > 0, 1, 0))", aggregate},
      {"sumif", "sum(if(x > 0, x, 0))", aggregate},

      {"rownumber rownum cumcount nr", "row_number()", window},
      {"previous prev lag shift", "previous(x)", window},
      {"next lead", "next(x)", window},
      {"runningsum cumsum rsum", "running_sum(x)", window},
      {"filldown ffill", "fill_down(x)", window},

      {"length strlen charlength nchar", "len(s)"},
      {"tolower lcase lowercase casefold", "lower(s)"},
      {"toupper ucase uppercase", "upper(s)"},
      {"initcap proper capitalize", "title(s)"},
      {"strip btrim trimws", "trim(s)"},
      {"ltrim lstrip", R"x(regex_replace(s, "^\s+", ""))x"},
      {"rtrim rstrip", R"x(regex_replace(s, "\s+$", ""))x"},
      {"cleanwhitespace strsquish", "squeeze(s)"},
      {"substring mid left slice", "substr(s, 1, 3)"},
      {"right", R"x(extract(s, "(.{0,3})$"))x"},
      {"lpad zfill leftpad rjust", R"(pad(s, 5, "0"))"},
      {"splitpart", R"(split(s, ",", 1))"},
      {"paste paste0 concatenate concatws strcat", R"(concat(s, " ", s))"},
      {"sub gsub regexpreplace replaceregex", R"(regex_replace(s, "regex", "new"))"},
      {"substitute ssub gssub", R"(replace(s, "old", "new"))"},
      {"regexpextract regexextract regexpsubstr strextract", R"(extract(s, "regex"))"},
      {"like rlike match matches regexplike regexpmatches grepl strdetect", R"(s ~ "regex")"},
      {"includes strcontains", R"(contains(s, "part"))"},
      {"stripaccents unidecode", "unaccent(s)"},
      {"urldecode unquote", "url_decode(s)"},
      {"hash md5 sha sha1 sha2 sha512", "sha256(s)"},
      {"jsonextract jsonvalue getjsonobject", R"(json(s, "a.b"))"},
      {"filename inputfilename", "file()"},
      {"ifnull nvl fillna", "coalesce(x, 0)"},
      {"nullif", "if(x == 0, null, x)"},
      {"iif iff ifelse", "if(x > 0, 1, 0)"},
      {"casewhen when switch ifs", "case(x < 0, -1, x > 0, 1, 0)"},
      {"isna isnan isempty isblank", "is_null(x)"},
      {"notnull notna isnotnull", "not is_null(x)"},
      {"isin", "x in (1, 2)"},
      {"between", "x >= 1 and x <= 9"},
      {"trycast iferror", "try(num(x))"},
      {"cast float double number tonumber tonumeric asnumeric", "num(x)"},
      {"int trunc", "if(x < 0, ceil(x), floor(x))"},
      {"str string tostring", "concat(x)"},
      {"ceiling", "ceil(x)"},
      {"mod", "x % 2"},
      {"pmax", "greatest(x, 0)"},
      {"pmin", "least(x, 0)"},
      {"date todate todatetime totimestamp timestamp strptime parsedate", R"(time(t, "%Y-%m-%d"))"},
      {"strftime dateformat formatdate tochar datetrunc", R"(format_time(t, "%Y-%m"))"},
      {"year", R"(format_time(t, "%Y"))"},
      {"quarter", R"(format_time(t, "%q"))"},
      {"month", R"(format_time(t, "%m"))"},
      {"day", R"(format_time(t, "%d"))"},
      {"hour", R"(format_time(t, "%H"))"},
      {"minute", R"(format_time(t, "%M"))"},
      {"dateadd timestampadd adddays", R"(add_time(t, 1, "day"))"},
      {"datediff datedif timediff timestampdiff difftime", R"(time_between(t, t, "day"))"},

      // These have no match here, and are listed so that none is taken for a typo of one of ours.
      {"log log10 ln exp pow power sqrt sin cos tan sign rand random rank denserank var variance "
       "stddevpop mad corr cov prod product now rpad reverse repeat format find any all nth sha224 "
       "sha384 urlencode cummax cummin runningmax runningmin runningmean fillup bfill",
       ""},
  });
  return functions;
}

const ForeignFunction* find_foreign_function(std::string_view name) {
  const auto all = foreign_functions();
  const auto found = std::ranges::find_if(
      all, [&](const ForeignFunction& function) { return is_among_words(name, function.names); });
  return found == all.end() ? nullptr : &*found;
}

}  // namespace mrclean::expr
