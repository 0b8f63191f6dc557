#pragma once

#include <string_view>

#include "tests/support/temp_folder.h"

namespace mrclean {

// Runs the commands of a transcript with bash, one by one in one folder, and checks each:
//
//   $ a command, which may use the functions of prelude.sh
//   > more of it
//   all of its standard output
//   ! something that its standard error must hold
//   ? its status, if that is not 0
//
// The margin is that of the first line, and → stands for a tab.
void check_transcript(std::string_view transcript, const TempFolder& folder = {});

}  // namespace mrclean
