#include "cmd/spark/archives.h"

#include "core/base/extension.h"
#include "core/input/zip/folder.h"

namespace mrclean::spark {

std::vector<StoredFile> with_members(const Storage& storage, std::vector<StoredFile> inputs) {
  std::vector<StoredFile> files;
  for (StoredFile& file : inputs) {
    // On Hadoop's file systems a look costs a round trip, so there the name must tell.
    const bool may_look = is_local(file.location) || extension_of(file.name) == ".zip";
    const std::optional<std::vector<Input>> members =
        may_look ? members_of(storage.as_inputs({&file, 1}).front()) : std::nullopt;
    if (!members) {
      files.push_back(std::move(file));
      continue;
    }
    for (const Input& member : *members) {
      if (extension_of(member.name) == ".zip") {
        throw usage_error(
            "--spark does not read an archive within an archive, as {} is; unpack the outer one",
            member.name);
      }
      files.push_back({member.name, file.location, member.size, member.inner_path,
                       StoredMember{file.name, file.size, member.member}});
    }
  }
  return files;
}

}  // namespace mrclean::spark
