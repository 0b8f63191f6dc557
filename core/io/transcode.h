#pragma once

#include <string>

#include "core/io/stream.h"

namespace mrclean {

// Whether `encoding` is empty or a spelling of UTF-8.
bool means_utf8(std::string_view encoding);

// `input` as UTF-8. Bytes that are not valid in `encoding` are passed on in a form that is not
// valid UTF-8 either, so that they cost their own record and no other:
//  - a byte from 0x80 up stays as it is;
//  - a lower one takes its overlong two-byte form, lest it pass for a line end or a separator;
//  - a run of them that happens to be UTF-8 is followed by 0xFF.
std::unique_ptr<Stream> transcode(Lookahead input, const std::string& encoding);

}  // namespace mrclean
