#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "cmd/help.h"
#include "cmd/manual/manual.h"

namespace mrclean {
namespace {

constexpr std::string_view page = R"roff(.\" -*- coding: utf-8 -*-
.TH MRCLEAN 1 "" "mrclean {version}" "User Commands"
.nr HY 0
.nh
.ad l
.SH NAME
mrclean \- {tagline}
.SH SYNOPSIS
.B mrclean
.I COMMAND
.RI [ INPUT ...]
.RI [ options ]
.br
.B mrclean
.RI [ COMMAND ]
.B \-\-help
.br
.B mrclean \-\-version
.SH DESCRIPTION
.B mrclean
filters, mends, joins, de-duplicates, groups, sorts and splits tables and logs, on all cores and in
bounded memory.
Data goes to standard output, and a summary to standard error.
The summary accounts for every line: read + added = written + merged + dropped + rejected.
Output files are complete or absent.
.PP
An
.I INPUT
is a file, a pipe or a folder, which is read with all that it holds.
With none, or with
.BR \- ,
standard input is read.
gzip, zstd, bzip2 and xz are recognised by their first bytes.
A zip file is read as a folder, and an Excel workbook as a table.
.SH COMMANDS
{summaries}{chapters}.SH OPTIONS OF EVERY COMMAND
{shared}.SH RECIPES
A recipe is a file of options for
.BR "mrclean run \-f" ,
one a line, without dashes or shell quoting.
A line that begins with # is a comment.
These are installed, and may be given by name:
{recipes}.
.SH EXIT STATUS
.TP
.B 0
Done, perhaps with some lines rejected.
.TP
.B 1
Reading or writing failed, or the input is damaged.
.TP
.B 2
Wrong usage, such as an unknown option or column.
.TP
.B 3
Too many lines were rejected, or the input is not of the kind expected, or it can be read in two ways.
.SH ENVIRONMENT
.TP
.B TMPDIR
Where to spill, unless
.B \-\-tmp\-dir
is given.
.TP
.B NO_COLOR
If it is not empty,
.B profile
uses no colour.
.SH FILES
Under the prefix that holds
.IR bin/mrclean :
.TP
.I share/mrclean/recipes
The installed recipes.
.TP
.I share/doc/mrclean
The full manual.
)roff";

// Left alone, roff would typeset these, and an example could not be pasted into a shell.
std::string roff(std::string_view text) {
  static const std::map<char, std::string> escapes{{'\\', "\\e"},  {'-', "\\-"},   {'\'', "\\(aq"},
                                                   {'`', "\\(ga"}, {'"', "\\(dq"}, {'~', "\\(ti"},
                                                   {'^', "\\(ha"}};
  std::string escaped;
  for (const char c : text) {
    if (c == '.' && (escaped.empty() || escaped.back() == '\n')) escaped += "\\&";
    escaped += escapes.contains(c) ? escapes.at(c) : std::string(1, c);
  }
  return escaped;
}

// Whether every command has the option, so that the page lists it only once.
bool is_shared(const Option& option, const Manual& manual) {
  return std::ranges::all_of(manual.chapters, [&](const Manual::Chapter& chapter) {
    const auto same = std::ranges::find(chapter.options, option.name, &Option::name);
    return same != chapter.options.end() && same->help == option.help;
  });
}

std::string options_of(const Manual::Chapter& chapter, const Manual& manual, bool shared) {
  std::string text;
  std::string_view group;
  for (const Option& option : chapter.options) {
    if (option.name == "help" || is_shared(option, manual) != shared) continue;
    if (option.group != group) text += fmt::format(".SS {}\n", roff(option.group));
    group = option.group;
    const std::string synopsis = option.synopsis();
    text += fmt::format(".TP\n\\fB{}\\fI{}\\fR\n{}\n",
                        roff(synopsis.substr(0, synopsis.size() - option.value.size())),
                        roff(option.value), roff(option.help));
  }
  return text;
}

}  // namespace

std::string man_page(const Manual& manual) {
  std::string summaries;
  std::string chapters;
  for (const Manual::Chapter& chapter : manual.chapters) {
    const CommandEntry& entry = chapter.entry;
    summaries += fmt::format(".TP 10\n.B {}\n{}\n", entry.name, roff(entry.summary));
    chapters +=
        fmt::format(".SH mrclean {}\n.EX\n{}\n.EE\n.PP\n{}\n{}", entry.name, roff(entry.example),
                    roff(entry.description), options_of(chapter, manual, /*shared=*/false));
    if (const auto aggregates = aggregate_synopses(chapter.options); !aggregates.empty())
      chapters += fmt::format(".SS Aggregates\n.nf\n{}\n.fi\n", roff(join(aggregates, "\n")));
    if (const auto functions = function_synopses(chapter.options); !functions.empty())
      chapters += fmt::format(".SS Functions\n.nf\n{}\n.fi\n", roff(join(functions, "\n")));
  }
  return fmt::format(
      page, fmt::arg("version", manual.version), fmt::arg("tagline", tagline),
      fmt::arg("summaries", summaries), fmt::arg("chapters", chapters),
      fmt::arg("shared", options_of(manual.chapters.front(), manual, /*shared=*/true)),
      fmt::arg("recipes", roff(join(manual.recipes, ", "))));
}

}  // namespace mrclean
