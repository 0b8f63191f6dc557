#pragma once

#include <string_view>

namespace mrclean::spark {

// This command is not for users. driver/executor.py starts it, in the folder of shipped files.
inline constexpr std::string_view worker_command = "spark-worker";

// Does one task of a job on Spark. Standard input is its channel. It throws only what another
// attempt might not meet.
void run_worker();

}  // namespace mrclean::spark
