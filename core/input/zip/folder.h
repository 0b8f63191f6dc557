#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/input/inputs.h"

// A zip archive as a folder of inputs.
namespace mrclean {

// The indexes into members() of the members that have no hidden name in their paths.
std::vector<size_t> visible_members(ZipArchive& archive);

// The inputs that stand for `file`, or nothing unless it is an archive of files.
std::optional<std::vector<Input>> members_of(const Input& file);

// Puts its members in the place of each archive that is a file on this machine. An archive among
// those members is opened too, from a copy in `temporary_folder`.
std::vector<Input> open_archives(std::vector<Input> inputs, const std::string& temporary_folder);

}  // namespace mrclean
