#include <doctest/doctest.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <isa-l/crc.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <filesystem>
#include <thread>

#include "core/input/decompress.h"
#include "core/input/source.h"
#include "core/output/output.h"
#include "core/system/file.h"
#include "tests/support/temp_folder.h"
#include "tests/support/thrown_by.h"
#include "tests/support/trickle.h"

using namespace mrclean;
using namespace std::string_literals;

namespace {

const std::atomic<bool> never = false;

std::unique_ptr<Source> open_path(const std::string& path, const std::string& encoding = "") {
  return open_source(list_inputs({&path, 1}).at(0),
                     {.encoding = encoding, .memory = uint64_t{4} << 30}, never);
}

std::string read_once(Source& source, size_t size = 4096) {
  std::string text(size, '\0');
  text.resize(source.read(text.data(), size));
  return text;
}

std::string read_all(Source& source, size_t size = 4096) {
  std::string text;
  for (std::string more; !(more = read_once(source, size)).empty();) text += more;
  return text;
}

std::string decoded(std::string_view bytes, const std::string& encoding = "") {
  const TempFolder folder;
  return read_all(*open_path(folder.write("in", bytes), encoding));
}

std::string packed(std::string_view text, const std::string& extension) {
  const TempFolder folder;
  const auto output = open_output(folder.path("out" + extension), false);
  output->write(text);
  output->finish();
  output->publish();
  return folder.read("out" + extension);
}

// A gzip member with an extra field, a name, a comment and a header checksum.
std::string with_full_header(const std::string& member) {
  std::string header = member.substr(0, 10) + "\x03\0abcname\0comment\0"s;
  header[3] = 0x1E;
  const uint32_t crc = crc32_gzip_refl(0, reinterpret_cast<uint8_t*>(header.data()), header.size());
  return header + static_cast<char>(crc) + static_cast<char>(crc >> 8) + member.substr(10);
}

std::string numbered_lines(int count) {
  std::string text;
  for (int i = 0; i < count; ++i) text += fmt::format("line {}\n", i * 7919 % 10007);
  return text;
}

}  // namespace

TEST_CASE("a plain file can be read at any offset, after its byte-order mark") {
  const TempFolder folder;
  const auto source = open_path(folder.write("in", "\xEF\xBB\xBFhello"), "UTF8");
  REQUIRE(source->size() == 5);
  std::string text(9, ' ');
  CHECK(text.substr(0, source->read_at(text.data(), 9, 2)) == "llo");
  CHECK(source->read_at(text.data(), 9, 7) == 0);
  CHECK(read_all(*source, 1) == "hello");

  std::filesystem::resize_file(folder.path("in"), 4);
  CHECK_FAILS(source->read_at(text.data(), 5, 0), 1, "shrank");
}

TEST_CASE("files without a real size are streamed") {
  const TempFolder folder;
  CHECK_FALSE(open_path(folder.write("empty", ""))->size());
  CHECK_FALSE(open_path(folder.write("packed", packed("a", ".gz")))->size());
  CHECK(read_all(*open_path("/proc/self/status")).starts_with("Name:"));
  for (const std::string text : {"", "a", "\x1F", "\xEF\xBB", "PAR1,x\n", "BZh9,y\n", "PK"}) {
    CHECK(decoded(text) == text);
  }
}

TEST_CASE("standard input that is a file is read from its current offset") {
  const TempFolder folder;
  const File saved = File::inherited(STDIN_FILENO, "standard input");
  dup2(File::open(folder.write("in", "head\nbody\n")).descriptor(), STDIN_FILENO);
  lseek(STDIN_FILENO, 5, SEEK_SET);
  CHECK_FAILS(check_paths({}, list_inputs({}), {{"-o", folder.path("in")}}), 2, "standard input");
  const auto source = open_path("-");
  dup2(saved.descriptor(), STDIN_FILENO);
  CHECK(source->size() == 5);
  CHECK(read_all(*source) == "body\n");
}

TEST_CASE("a pipe gives what has arrived, and a wait can be cancelled") {
  std::string line = "a\n";
  std::string encoding;
  SUBCASE("plain") {}
  SUBCASE("gzip") { line = packed(line, ".gz"); }
  SUBCASE("zstd") { line = packed(line, ".zst"); }
  SUBCASE("UTF-16") { line = "a\0\n\0"s, encoding = "utf-16le"; }

  std::array<int, 2> ends{};
  REQUIRE(pipe(ends.data()) == 0);
  const File reader(ends[0], "reader");
  File writer(ends[1], "writer");
  std::atomic<bool> cancelled = false;
  writer.write(line);
  const auto source = open_source({fmt::format("/dev/fd/{}", ends[0])}, {encoding}, cancelled);
  CHECK(read_once(*source) == "a\n");
  writer.write(line);
  CHECK(read_once(*source) == "a\n");
  CHECK(source->bytes_consumed() == 2 * line.size());
  cancelled = true;
  CHECK_FAILS(read_once(*source), 1, "while waiting");
}

TEST_CASE("a FIFO is awaited until its writer comes") {
  const TempFolder folder;
  const std::string path = folder.path("fifo");
  REQUIRE(mkfifo(path.c_str(), 0600) == 0);
  const std::atomic<bool> cancelled = true;
  CHECK_FAILS(open_source({path}, {}, cancelled), 1, "while waiting");
  const std::jthread writer([&] { File::open(path, O_WRONLY, path).write("late"); });
  CHECK(read_all(*open_path(path)) == "late");
}

TEST_CASE("compressed members are joined however their bytes are cut") {
  const std::string text = numbered_lines(15000);
  const std::string gzip = packed(text, ".gz");
  const std::string zstd = packed(text, ".zst");
  const std::string skippable = "\x53\x2A\x4D\x18\x02\0\0\0xy"s;
  for (const std::string& bytes :
       {gzip + packed("", ".gz") + with_full_header(gzip) + std::string(700, '\0'),
        skippable + zstd + packed("", ".zst") + skippable + zstd + skippable}) {
    for (const size_t most_in : {1, 7, 500, 100000}) {
      for (const size_t most_out : {1, 4096, 1000000}) {
        Lookahead input(std::make_unique<Trickle>(bytes, most_in));
        REQUIRE(drain(*decompress(input, "in", {}), most_out) == text + text);
      }
    }
  }
  CHECK(decoded(packed(packed("\xEF\xBB\xBFtwice", ".gz"), ".zst")) == "twice");
}

TEST_CASE("damaged compressed input fails and names the file") {
  for (const std::string extension : {".gz", ".zst"}) {
    const std::string whole = packed(numbered_lines(20), extension);
    for (size_t size = 4; size < whole.size(); ++size) {
      CHECK_FAILS(decoded(whole.substr(0, size)), 1, "cut short");
      CHECK_FAILS(decoded(whole + whole.substr(0, size - 3)), 1, "cut short");
    }
    for (size_t back = 1; back <= 8; ++back) {
      std::string flipped = whole;
      flipped[whole.size() - back] ^= 0x55;
      CHECK_FAILS(decoded(flipped), 1, "/in is damaged");
    }
    CHECK_FAILS(decoded(whole + "junk\n"), 1, "/in is damaged");
    CHECK_FAILS(decoded(whole + "\0\0junk\n"s), 1, "/in is damaged");
  }
}

TEST_CASE("binary formats and wide text are named") {
  CHECK_FAILS(decoded("PK\x03\x04\x14"), 1, "damaged zip");
  CHECK_FAILS(decoded("\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1", "gb18030"), 1, ".xls");
  CHECK_FAILS(decoded("BZh91AY&SY"), 1, "damaged bzip2");
  CHECK_FAILS(decoded("\xFD\x37zXZ\0"s), 1, "damaged xz");
  CHECK_FAILS(decoded("PAR1\x15\x04"), 1, "Parquet");
  CHECK_FAILS(decoded(packed(std::string(257, '\0') + "ustar  \0"s, ".gz")), 1, "tar archive");
  CHECK_FAILS(decoded("\xFF\xFEz\0"s), 3, "--encoding utf-16");
  CHECK_FAILS(decoded(packed("\xFE\xFF\0z"s, ".gz"), "utf-8"), 3, "--encoding utf-16");
  CHECK_FAILS(decoded("\xFF\xFE\0\0"s), 3, "--encoding utf-32");
}

TEST_CASE("encodings are checked and decoded") {
  CHECK_FAILS(check_encoding("klingon"), 2, "--encoding 'klingon'");
  CHECK_NOTHROW(check_encoding("GB18030"));
  CHECK(decoded("\xFE\xFF\x4E\x0A\0\n"s, "utf-16") == "上\n");
  CHECK(decoded("\xFF\xFE\x0A\x4E", "utf-16le") == "上");
  CHECK(decoded(packed("\xB1\xB1\xBE\xA9", ".gz"), "gb18030") == "北京");
  CHECK(decoded("last", "cp1258") == "last");
  CHECK(decoded(std::string(200000, '\x80'), "cp1252").size() == 200000 * "€"s.size());
}

TEST_CASE("bytes that an encoding lacks spoil their own line, however they are cut") {
  const auto check = [](const char* encoding, const std::string& bytes, const std::string& text) {
    for (const size_t most : {1, 3, 100}) {
      Lookahead input(std::make_unique<Trickle>(bytes, most));
      CHECK(drain(*transcode(std::move(input), encoding), most) == text);
    }
    const std::vector<std::string> lines = split(text, '\n');
    CHECK(std::ranges::count_if(lines, std::not_fn(is_utf8)) == 1);
  };
  check("gb18030", "\xB1\xB1\nx\xB1\n\xBE\xA9", "北\nx\xB1\n京");
  check("gb18030", "a\n\x81\x30\n", "a\n\x81\x30\n");
  check("cp1252", "a\x81z\n\xE9", "a\x81z\né");
  check("ascii", "caf\xC3\xA9\nok", "caf\xC3\xA9\xFF\nok");
  check("utf-16le", "\x0A\xD8\n\0z\0"s, "\xC0\x8A\xD8\nz");
  check("utf-16le", "z\0\n\0y"s, "z\n\xC1\xB9");
  check("utf-32be", "\0\x11\0\n\0\0\0\n\0\0\0z"s, "\xC0\x80\xC0\x91\xC0\x80\xC0\x8A\nz");
}
