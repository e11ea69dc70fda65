// The decoders of arrays that Python passes as rows x channels x cells. `given` has the options of reading, and may
// have `chirps`, and `decoded_with` for what `read` has done to the values.
#pragma once

#include "bridge.h"

namespace hrrp::python {

Decoder training_decoder(Geometry stored, bool complex, const nb::dict& given);
/// A `background` in `given` takes the place of the model's.
Decoder decoder_for(const TrainedModel& model, Geometry stored, bool complex, const nb::dict& given);

/// Adds the parameters of an estimator that would decode in the same way.
void add_decoding_settings(const DataFormat& format, nb::dict& settings);

}  // namespace hrrp::python
