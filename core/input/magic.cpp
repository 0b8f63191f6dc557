#include <isa-l/igzip_lib.h>

#include <array>

#include "core/base/characters.h"
#include "core/base/error.h"
#include "core/input/stream.h"

namespace mrclean {
namespace {

using namespace std::string_view_literals;

struct Binary {
  size_t offset;
  std::string_view magic;
  std::string_view what;
  std::string_view advice;
};

// No text holds any of these magic bytes by chance, and none of them is a line end.
constexpr auto binaries = std::to_array<Binary>({
    {0, "PK\x03\x04", "a zip archive or an Excel workbook (.xlsx)",
     "unpack the archive (unzip -p FILE | mrclean ...), or save the sheet as CSV"},
    {0, "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1", "an Excel workbook (.xls) or another Office file",
     "save it as CSV"},
    {0, "\xFD\x37zXZ\0"sv, "compressed with xz", "use xz -dc FILE | mrclean ..."},
    {0, "\x04\x22\x4D\x18", "compressed with lz4", "use lz4 -dc FILE | mrclean ..."},
    {0, "\x1F\x9D", "compressed with compress (.Z)", "use gzip -dc FILE | mrclean ..."},
    {0, "7z\xBC\xAF\x27\x1C", "a 7z archive", "unpack it first"},
    {0, "Rar!\x1A\x07", "a RAR archive", "unpack it first"},
    {0, "PAR1\x15", "a Parquet file", "export it as CSV or JSON lines"},
    {0, "SQLite format 3\0"sv, "an SQLite database", "export the table as CSV"},
    {257, "ustar\0"sv, "a tar archive", "unpack it and name the folder"},
    {257, "ustar  \0"sv, "a tar archive", "unpack it and name the folder"},
});
constexpr size_t head_size = 265;

// Its magic is printable, so all ten bytes must agree.
bool begins_bzip2(std::string_view head) {
  return head.size() >= 10 && head.starts_with("BZh") && head.substr(4, 6) == "1AY&SY";
}

// Text can begin as zlib does, with x^, so the first bytes must also inflate.
bool begins_zlib(Lookahead& input) {
  constexpr size_t trial_size = 1024;
  const std::string_view header = input.peek(2);
  if (header.size() < 2 || header[0] != 0x78 ||
      (0x7800 + static_cast<unsigned char>(header[1])) % 31 != 0)
    return false;
  while (input.buffered().size() < trial_size && input.fill(trial_size, true)) {
  }
  std::string trial(input.buffered().substr(0, trial_size));
  const auto state = std::make_unique<inflate_state>();
  std::vector<uint8_t> text(1100 * trial_size);  // the most that deflate can pack
  isal_inflate_init(state.get());
  state->crc_flag = ISAL_ZLIB;
  state->next_in = reinterpret_cast<uint8_t*>(trial.data());
  state->avail_in = static_cast<uint32_t>(trial.size());
  state->next_out = text.data();
  state->avail_out = static_cast<uint32_t>(text.size());
  return isal_inflate(state.get()) == ISAL_DECOMP_OK &&
         (state->block_state == ISAL_BLOCK_FINISH ||
          (trial.size() == trial_size && !is_utf8(whole_characters(trial))));
}

Error not_text(const std::string& name, std::string_view what, std::string_view advice) {
  return failure("{} is {}, which mrclean does not read; {}", name, what, advice);
}

}  // namespace

void refuse_binary(Lookahead& input, const std::string& name) {
  const std::string_view head = input.peek(head_size);
  for (const Binary& binary : binaries) {
    if (head.size() > binary.offset && head.substr(binary.offset).starts_with(binary.magic)) {
      throw not_text(name, binary.what, binary.advice);
    }
  }
  if (begins_bzip2(head)) {
    throw not_text(name, "compressed with bzip2", "use bzip2 -dc FILE | mrclean ...");
  }
  if (begins_zlib(input))
    throw not_text(name, "compressed with zlib (.deflate)", "use pigz -dcz <FILE | mrclean ...");
}

void refuse_wide_text(Lookahead& input, const std::string& name) {
  const std::string_view head = input.peek(4);
  const bool utf32 = head == "\xFF\xFE\0\0"sv || head == "\0\0\xFE\xFF"sv;
  if (utf32 || head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF")) {
    throw wrong_input("{0} begins with a UTF-{1} byte-order mark; read it with --encoding utf-{1}",
                      name, utf32 ? 32 : 16);
  }
}

}  // namespace mrclean
