#pragma once

#include <memory>
#include <string>

#include "core/input/zip/archive.h"

// From the packed bytes of a zip archive's member to its content. Errors call the member `name`.
namespace mrclean {

// Throws if it is encrypted, is a link, or is packed in a way that is not read here.
void refuse_unreadable(const ZipMember& member, const std::string& name);

// Reading throws as soon as the content is longer than the member declares, and at its end if it is
// shorter or has another checksum.
std::unique_ptr<Stream> unpack(Lookahead packed, const ZipMember& member, const std::string& name,
                               UnpackLimits limits);

}  // namespace mrclean
