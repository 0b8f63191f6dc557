#include "core/input/zip/folder.h"

#include <algorithm>
#include <array>
#include <iterator>

#include "core/base/extension.h"
#include "core/input/zip/archive.h"
#include "core/system/file.h"

namespace mrclean {
namespace {

// A job may have very many files. One whose extension names another format is not worth opening
// just to see whether it is an archive.
bool is_named_otherwise(std::string_view extension) {
  constexpr auto text_extensions =
      std::to_array<std::string_view>({".csv", ".tsv", ".txt", ".log", ".json", ".jsonl"});
  return std::ranges::count(text_extensions, extension) > 0 || is_compression(extension) ||
         is_workbook(extension);
}

bool is_hidden_path(const std::string& path) {
  const auto is_hidden = [](const std::string& part) {
    return part != ".." && is_hidden_name(part);
  };
  return std::ranges::any_of(split(path, '/'), is_hidden);
}

Fetch open_local_file(const std::string& path) {
  const auto file = std::make_shared<File>(File::open(path));
  return [file](char* out, size_t size, uint64_t offset) {
    if (file->read_at(out, size, offset) < size) throw shrank(file->name());
  };
}

bool is_archive(const Input& file) {
  if (!file.can_reopen() || file.size < zip_magic_size) return false;
  if (is_named_otherwise(extension_of(file.name))) return false;
  std::array<char, zip_magic_size> head{};
  if (file.open) {
    const Fetch fetch = file.open();
    fetch(head.data(), head.size(), 0);
  } else {
    File::open(file.name).read_at(head.data(), head.size(), 0);
  }
  return begins_zip({head.data(), head.size()});
}

std::vector<Input> inputs_in(const std::shared_ptr<ZipArchive>& archive, const Input& file) {
  std::vector<Input> inputs;
  for (const size_t place : visible_members(*archive)) {
    const ZipMember& member = archive->members()[place];
    Input& input = inputs.emplace_back();
    input.name = file.name + '/' + member.path;
    input.regular = true;
    input.size = member.packed_size;
    input.inner_path = file.inner_path + '/' + member.path;
    input.archive = archive;
    input.member = place;
  }
  return inputs;
}

// A member that is itself an archive gives way to its own members. Publishers often pack a year as
// one archive that holds an archive for each month.
void add_member(Input input, const std::string& temporary_folder, std::vector<Input>& inputs) {
  if (extension_of(input.name) == ".zip") {
    Lookahead bytes(input.archive->read(input.archive->members()[input.member], {}));
    if (begins_zip(bytes.peek(zip_magic_size))) {
      const auto inner = spool_archive(bytes, input.name, temporary_folder);
      if (!inner->is_document()) {
        std::ranges::move(inputs_in(inner, input), std::back_inserter(inputs));
        return;
      }
    }
  }
  inputs.push_back(std::move(input));
}

}  // namespace

std::vector<size_t> visible_members(ZipArchive& archive) {
  const std::vector<ZipMember>& members = archive.members();
  std::vector<size_t> places;
  for (size_t place = 0; place < members.size(); ++place) {
    if (!is_hidden_path(members[place].path)) places.push_back(place);
  }
  return places;
}

std::optional<std::vector<Input>> members_of(const Input& file) {
  if (!is_archive(file)) return std::nullopt;
  std::function<Fetch()> open = file.open;
  if (!open) open = [path = file.name] { return open_local_file(path); };
  const auto archive = std::make_shared<ZipArchive>(file.name, file.size, std::move(open));
  if (archive->is_document()) return std::nullopt;
  return inputs_in(archive, file);
}

std::vector<Input> open_archives(std::vector<Input> inputs, const std::string& temporary_folder) {
  std::vector<Input> opened;
  opened.reserve(inputs.size());
  for (Input& input : inputs) {
    const bool is_local_file = !input.open && !input.archive;
    std::optional<std::vector<Input>> members = is_local_file ? members_of(input) : std::nullopt;
    if (!members) {
      opened.push_back(std::move(input));
      continue;
    }
    for (Input& member : *members) add_member(std::move(member), temporary_folder, opened);
  }
  return opened;
}

}  // namespace mrclean
