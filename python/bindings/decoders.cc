#include "decoders.h"

#include "core/error.h"
#include "data/decoding.h"
#include "reading/background.h"
#include "reading/option_list.h"

namespace hrrp::python {
namespace {

template <class Value>
Value value_of(const nb::dict& given, const char* name, Value otherwise) {
  take(given, name, otherwise);
  return otherwise;
}

void add_background(const ReadOptions& read, bool complex, DataFormat& format) {
  if (!read.names_background_file()) return;
  const FilePart part{.profiles = {.name = "X", .kind = complex ? Kind::complex : Kind::real}};
  read_background(read, part, silent_monitor(), format);
}

}  // namespace

Decoder training_decoder(Geometry stored, bool complex, const nb::dict& given) {
  const ReadOptions read = data_files({}, given).options;
  DataFormat format{read.encoding(), stored};
  const auto done = value_of<std::string>(given, "decoded_with", "");
  const bool was_transformed = !done.empty() && !done.starts_with("--gate");
  require(!was_transformed || (format.encoding.scale == Scale::linear && format.encoding.domain == Domain::range),
          "X has been transformed already, with {}, so leave out --scale and --domain", done);
  format.encoding.chirps = value_of<size_t>(given, "chirps", 1);
  add_background(read, complex, format);
  return {format.encoding, stored, complex, read.cell_m.value_or(0)};
}

Decoder decoder_for(const TrainedModel& model, Geometry stored, bool complex, const nb::dict& given) {
  model.recognizer();  // Throws for a model of scenes.
  ReadOptions read = data_files({}, given).options;
  read.model = model.format;
  read = with_model_encoding(std::move(read));
  const auto done = value_of<std::string>(given, "decoded_with", "");
  require(done.empty() || !read.names_background_file(),
          "X has been transformed already, with {}, so leave out --background", done);
  DataFormat format = model.format;
  add_background(read, complex, format);
  return hrrp::decoder_for(format, stored, complex, read.cell_m.value_or(0), done);
}

void add_decoding_settings(const DataFormat& format, nb::dict& settings) {
  const Encoding& encoding = format.encoding;
  ReadOptions read{.scale = encoding.scale, .db_per_count = encoding.db_per_count, .domain = encoding.domain};
  if (format.grid.cell_m > 0) read.cell_m = format.grid.cell_m;
  if (encoding.removes_static) read.background = "frame";
  if (encoding.antennas) read.spacing = encoding.antennas->spacing;
  settings.update(values_of(options_of(read)));
  if (encoding.gate) settings["gate"] = std::pair(encoding.gate->begin, encoding.gate->end);
  if (encoding.antennas) settings["antennas"] = std::pair(encoding.antennas->a, encoding.antennas->b);
}

}  // namespace hrrp::python
