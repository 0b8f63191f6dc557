// Backtracking can take time by a power of the text's size, and PCRE2's limit of steps does not
// count all of that. So two rules bound it:
//
// - One search is bounded by the limit of steps, and by leaving long texts to RE2.
// - A sample of the searches is timed. What they take beyond about RE2's least time is a debt, and
//   the thread then uses RE2 alone until that has run for twice as long.
//
// In all, the searches so take less than three times what RE2 alone would. The engines agree, so no
// result depends on the clock.

#include "core/regex/matcher.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <algorithm>
#include <cassert>
#include <chrono>
#include <vector>

namespace mrclean {
namespace {

using Clock = std::chrono::steady_clock;

constexpr uint32_t most_groups = 48;
constexpr size_t longest_text = 2048;  // for a pattern that is not linear

// The limit of steps for one search is the first of these, and the second for each byte.
constexpr size_t steps_for_search = 200;
constexpr size_t steps_for_byte = 2;

// These two make up about the least time that RE2 would take.
constexpr std::chrono::nanoseconds time_for_search(150);  // reading the clock included
constexpr std::chrono::nanoseconds time_for_byte(3);
constexpr int repayment_factor = 2;
constexpr int sampling_period = 31;
constexpr size_t longest_sampled_text = 512;  // a longer search could cost too much to miss

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

}  // namespace

// Each thread has one of these, which serves all patterns.
struct Matcher::ThreadState {
  Owned<pcre2_match_data> data{pcre2_match_data_create(most_groups, nullptr),
                               pcre2_match_data_free};
  Owned<pcre2_match_context> context{pcre2_match_context_create(nullptr), pcre2_match_context_free};
  const size_t* offsets = nullptr;  // the start and end of each group, within `data`
  Clock::duration debt{};
  int searches_until_sample = sampling_period;

  ThreadState() {
    if (!data || !context) throw std::bad_alloc();
    offsets = pcre2_get_ovector_pointer(data.get());
  }
};

void Matcher::FreeCode::operator()(pcre2_code* code) const { pcre2_code_free(code); }

Matcher::Matcher(const std::string& pattern, const RE2::Options& options, bool general_only)
    : general_(pattern, options) {
  if (!general_.ok() || general_only || general_.NumberOfCapturingGroups() >= int{most_groups})
    return;
  const std::optional<BacktrackingForm> form = backtracking_form(pattern);
  if (!form) return;
  form_ = *form;
  int fault = 0;
  size_t offset = 0;
  compiled_.reset(pcre2_compile(reinterpret_cast<PCRE2_SPTR>(form_.pattern.data()),
                                form_.pattern.size(), PCRE2_UTF, &fault, &offset, nullptr));
  if (compiled_ && pcre2_jit_compile(compiled_.get(), PCRE2_JIT_COMPLETE) != 0) compiled_.reset();
}

[[gnu::always_inline]] inline bool Matcher::may_backtrack(Subject& subject) const {
  return compiled_ && (form_.is_linear || subject.text().size() <= longest_text) &&
         subject.is_within(form_.repertoire);
}

[[gnu::always_inline]] inline std::optional<bool> Matcher::backtrack(
    ThreadState& state, std::string_view text, size_t from,
    std::span<std::string_view> groups) const {
  pcre2_set_match_limit(state.context.get(),
                        static_cast<uint32_t>(steps_for_search + steps_for_byte * text.size()));
  const int count = pcre2_jit_match(compiled_.get(), reinterpret_cast<PCRE2_SPTR>(text.data()),
                                    text.size(), from, 0, state.data.get(), state.context.get());
  if (count == PCRE2_ERROR_NOMATCH) return false;
  if (count <= 0) return std::nullopt;
  for (size_t i = 0; i < groups.size(); ++i) {
    const size_t start = i < static_cast<size_t>(count) ? state.offsets[2 * i] : PCRE2_UNSET;
    groups[i] = start == PCRE2_UNSET
                    ? std::string_view()
                    : std::string_view(text.data() + start, state.offsets[2 * i + 1] - start);
  }
  return true;
}

// Searches, and adds any overrun to the debt. The search is a sample that stands for `weight`
// others.
std::optional<bool> Matcher::backtrack_timed(ThreadState& state, std::string_view text, size_t from,
                                             std::span<std::string_view> groups, int weight) const {
  std::optional<bool> found;
  const auto time_overrun = [&] {
    const Clock::time_point start = Clock::now();
    found = backtrack(state, text, from, groups);
    const Clock::duration taken = Clock::now() - start;
    const size_t end = found == true ? state.offsets[1] : text.size();
    return taken - time_for_search - time_for_byte * static_cast<int64_t>(end - from);
  };
  const Clock::duration first = time_overrun();
  if (first <= Clock::duration::zero()) return found;
  // The thread may only have been interrupted, so a second run must confirm it.
  const Clock::duration overrun = std::min(first, time_overrun());
  if (overrun > Clock::duration::zero()) state.debt += overrun * (weight + 1) * repayment_factor;
  return found;
}

bool Matcher::find_in_general(std::string_view text, size_t from,
                              std::span<std::string_view> groups) const {
  thread_local std::vector<re2::StringPiece> pieces;
  pieces.resize(groups.size());
  if (!general_.Match({text.data(), text.size()}, from, text.size(), RE2::UNANCHORED, pieces.data(),
                      static_cast<int>(pieces.size())))
    return false;
  for (size_t i = 0; i < groups.size(); ++i) groups[i] = {pieces[i].data(), pieces[i].size()};
  return true;
}

bool Matcher::find(Subject& subject, size_t from, std::span<std::string_view> groups) const {
  const std::string_view text = subject.text();
  assert(general_.ok() && from <= text.size());
  if (!may_backtrack(subject)) return find_in_general(text, from, groups);

  thread_local ThreadState state;
  if (state.debt > Clock::duration::zero()) [[unlikely]] {
    const Clock::time_point start = Clock::now();
    const bool found = find_in_general(text, from, groups);
    state.debt -= std::min(state.debt, Clock::now() - start);
    return found;
  }
  std::optional<bool> found;
  if (text.size() - from > longest_sampled_text && !form_.is_linear) {
    found = backtrack_timed(state, text, from, groups, 1);
  } else if (state.searches_until_sample == 1) {
    state.searches_until_sample = sampling_period;
    found = backtrack_timed(state, text, from, groups, sampling_period);
  } else {
    --state.searches_until_sample;
    found = backtrack(state, text, from, groups);
  }
  return found ? *found : find_in_general(text, from, groups);
}

}  // namespace mrclean
