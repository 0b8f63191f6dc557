#include "core/input/magic.h"

#include <isa-l/igzip_lib.h>

#include <array>

#include "core/base/characters.h"
#include "core/base/extension.h"
#include "core/base/varint.h"

namespace mrclean {
namespace {

using namespace std::string_view_literals;

struct BinaryFormat {
  size_t offset;
  std::string_view magic;
  std::string_view what;
  std::string_view advice;
};

constexpr std::string_view hadoop_advice = "use hadoop fs -text FILE | mrclean ...";
constexpr std::string_view table_advice = "export it as CSV or JSON lines";

// No text holds any of these magic bytes by chance, and none of them is a line end.
constexpr auto binary_formats = std::to_array<BinaryFormat>({
    {0, "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1",
     "an old Excel workbook (.xls), an encrypted workbook or another Office file",
     "save it as .xlsx without a password, or as CSV"},
    {0, "PK\x07\x08", "a part of a split zip archive", "unpack it first"},
    {0, "\xFF\x06\0\0sNaPpY"sv, "compressed with Snappy", "unpack it first"},
    {0, "\x82SNAPPY\0"sv, "compressed with Snappy", "unpack it first"},
    {0, "\x89LZO\0"sv, "compressed with LZO", "use lzop -dc FILE | mrclean ..."},
    {0, "SEQ\x06", "a Hadoop SequenceFile", hadoop_advice},
    {0, "SEQ\x05", "a Hadoop SequenceFile", hadoop_advice},
    {0, "\x04\x22\x4D\x18", "compressed with LZ4", "use lz4 -dc FILE | mrclean ..."},
    {0, "\x1F\x9D", "compressed with compress (.Z)", "use gzip -dc FILE | mrclean ..."},
    {0, "7z\xBC\xAF\x27\x1C", "a 7z archive", "unpack it first"},
    {0, "Rar!\x1A\x07", "a RAR archive", "unpack it first"},
    {0, "PAR1\x15", "a Parquet file", table_advice},
    {0, "SQLite format 3\0"sv, "an SQLite database", "export the table as CSV"},
    {257, "ustar\0"sv, "a tar archive", "unpack it and name the folder"},
    {257, "ustar  \0"sv, "a tar archive", "unpack it and name the folder"},
});
constexpr size_t head_size = 265;  // reaches the end of tar's magic, which lies furthest in

// The magic of ORC and of Avro is a word, which may begin a table too. So what follows it must
// tell.
bool begins_orc(std::string_view start) {
  return start.starts_with("ORC") && start.substr(0, head_size).find('\0') != start.npos;
}

bool begins_avro(std::string_view start) {
  return start.starts_with("Obj\x01") && start.substr(0, head_size).find("avro.") != start.npos;
}

// Hadoop's Snappy and LZ4 have no magic. A block begins with its size and then its packed size, in
// four bytes each, big end first. Snappy's own data then repeats the size. Returns the codec's
// name, or nothing.
std::string_view codec_of_hadoop_block(Lookahead& input, const std::string& name) {
  constexpr size_t sizes_end = 8;
  constexpr size_t trial_size = sizes_end + 4;
  if (!input.buffered().starts_with('\0')) return {};
  if (extension_of(name) == ".snappy") return "Snappy";
  if (extension_of(name) == ".lz4") return "LZ4";
  const std::string_view start = input.await(trial_size);
  // In UTF-16 and UTF-32, the next character would begin with NUL as well.
  if (start.size() < trial_size || start[sizes_end] == '\0') return {};
  const uint64_t size = __builtin_bswap32(load<uint32_t>(start.data()));
  const uint64_t packed_size = __builtin_bswap32(load<uint32_t>(start.data() + sizes_end / 2));
  // Snappy's bound on what a block can grow to, which is wider than that of LZ4.
  const uint64_t most_packed_size = 32 + size + size / 6;
  constexpr uint64_t largest_block = uint64_t{4} << 20;
  if (size == 0 || size > largest_block || packed_size == 0 || packed_size > most_packed_size) {
    return {};
  }
  std::array<char, 2 * sizeof size> repeated{};
  const std::string_view snappy_start(repeated.data(), write_varint(repeated.data(), size));
  return start.substr(sizes_end).starts_with(snappy_start) ? "Snappy" : "LZ4";
}

// Text can begin as zlib does, with x^, so the first bytes must also inflate.
bool begins_zlib(Lookahead& input) {
  constexpr size_t trial_size = 1024;
  constexpr size_t most_expansion = 1100;  // deflate cannot pack better than about 1032 to 1
  // RFC 1950: the first byte names deflate with the usual window, and the second makes the pair a
  // multiple of 31.
  constexpr unsigned char deflate_method = 0x78;
  constexpr unsigned header_divisor = 31;
  const std::string_view header = input.peek(2);
  if (header.size() < 2 || header[0] != deflate_method) return false;
  if (__builtin_bswap16(load<uint16_t>(header.data())) % header_divisor != 0) return false;

  std::string trial(input.await(trial_size).substr(0, trial_size));
  const auto state = std::make_unique<inflate_state>();
  std::vector<uint8_t> text(most_expansion * trial_size);
  isal_inflate_init(state.get());
  state->crc_flag = ISAL_ZLIB;
  state->next_in = reinterpret_cast<uint8_t*>(trial.data());
  state->avail_in = static_cast<uint32_t>(trial.size());
  state->next_out = text.data();
  state->avail_out = static_cast<uint32_t>(text.size());
  if (isal_inflate(state.get()) != ISAL_DECOMP_OK) return false;
  if (state->block_state == ISAL_BLOCK_FINISH) return true;
  return trial.size() == trial_size && !is_utf8(whole_characters(trial));
}

}  // namespace

Error not_text(const std::string& name, std::string_view what, std::string_view advice) {
  return failure("{} is {}, which mrclean does not read; {}", name, what, advice);
}

void refuse_binary(Lookahead& input, const std::string& name) {
  const std::string_view head = input.peek(head_size);
  for (const BinaryFormat& binary : binary_formats) {
    if (head.size() > binary.offset && head.substr(binary.offset).starts_with(binary.magic)) {
      throw not_text(name, binary.what, binary.advice);
    }
  }
  if (begins_orc(input.buffered())) throw not_text(name, "an ORC file", table_advice);
  if (begins_avro(input.buffered())) throw not_text(name, "an Avro file", table_advice);
  if (const std::string_view codec = codec_of_hadoop_block(input, name); !codec.empty()) {
    throw not_text(name, fmt::format("compressed with Hadoop's {}", codec), hadoop_advice);
  }
  if (begins_zlib(input)) {
    throw not_text(name, "compressed with zlib (.deflate)", "use pigz -dcz <FILE | mrclean ...");
  }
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
