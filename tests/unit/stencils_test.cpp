#include <doctest/doctest.h>

#include "core/base/vector/kernels.h"
#include "tests/support/dice.h"

using namespace mrclean;

namespace {

// Digits follow the text in memory, which a reader must not take for its own.
std::string read_by(const Stencils& stencils, const std::string& text, const Kernels& kernels) {
  const Bytes padded(text + "00:00:00");
  const Field field(padded.view().substr(0, text.size()));
  const uint32_t row = 0;
  Lanes lanes;
  (stencils.*kernels.read_digits)(&field, {&row, 1}, &lanes);
  std::string digits;
  for (size_t lane = 0; lane < lane_count; ++lane) digits += static_cast<char>('0' + lanes[lane]);
  return digits;
}

const std::string nines(lane_count, '9');

}  // namespace

TEST_CASE("a stencil moves each digit to its lane") {
  Stencils stencils;
  stencils.add("b-a");
  stencils.add("c+d", Lanes{7});
  for (const Kernels& each : all_kernels()) {
    CHECK(read_by(stencils, "1-2", each) == "2100000000000000");
    CHECK(read_by(stencils, "1+2", each) == "7012000000000000");
    for (const char* text :
         {"", "1-", "1-23", "1*2", "b-a", "1-2                                "}) {
      CHECK(read_by(stencils, text, each) == nines);
    }
  }
}

TEST_CASE("every reader of stencils agrees with the scalar one") {
  Dice dice(1);
  const auto number = [&] { return dice.digits(dice.between(1, 2)); };
  Stencils stencils;
  for (const char* date :
       {"abcd-ef-gh", "abcd/f/h", "abcd.ef.h", "abcd年ef月gh日", "f/h/abcd", "ef/gh/abcd"}) {
    for (const char* clock : {"", " j:kl", "Tij:kl", " ij:kl:mn"})
      stencils.add(std::string(date) + clock);
  }
  size_t known = 0;
  for (int round = 0; round < 20000; ++round) {
    const std::string separator = dice.pick({"-", "/", ".", "年"});
    std::string text = dice.digits(4) + separator + number();
    text += separator == "年" ? "月" + number() + "日" : separator + number();
    if (dice.percent(25)) text = number() + "/" + number() + "/" + dice.digits(4);
    if (dice.percent(80)) text += dice.pick({" ", "T"}) + number() + ":" + dice.digits(2);
    if (dice.percent(40)) text += ":" + dice.digits(2);
    if (dice.percent(40)) {
      text.replace(dice.below(text.size()), dice.below(3),
                   dice.text(dice.below(12) / 4, "09/:- \xB0"));
    }
    CAPTURE(text);
    const std::string plain = read_by(stencils, text, all_kernels().front());
    for (const Kernels& each : all_kernels()) REQUIRE(read_by(stencils, text, each) == plain);
    known += plain != nines ? 1 : 0;
  }
  CHECK(known > 800);
}
