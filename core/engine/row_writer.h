#pragma once

#include <memory>

#include "core/data/encoder.h"
#include "core/data/step.h"
#include "core/engine/sink.h"

namespace mrclean {

// Ends a job: its rows become the text of their chunk's result. With `part`, each value of that
// column gets a file, and its rows must come together.
std::unique_ptr<Sink> make_row_writer(std::shared_ptr<const Encoder> encoder, Slot part = no_slot);

// Rendering a row before it is sorted leaves the merge only copying. The step puts the row's
// output line, without its end, in a slot, and the encoder writes that slot as it is.
std::unique_ptr<Step> make_render_step(std::shared_ptr<const Encoder> encoder, Slot line);
std::shared_ptr<const Encoder> make_line_encoder(Slot line);

}  // namespace mrclean
