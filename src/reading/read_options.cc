#include "reading/read_options.h"

#include "core/error.h"

namespace hrrp {

Encoding ReadOptions::encoding() const {
  require(!spacing || !antennas.empty(), "--spacing goes with --antennas, as in --antennas 0,1 --spacing 0.5");
  require(!slope || antennas.empty(), "the slope of --antennas follows from --spacing, so leave --slope out");
  Encoding encoding{.scale = scale.value_or(Scale::linear),
                    .domain = domain.value_or(Domain::range),
                    .gate = gate,
                    .db_per_count = db_per_count,
                    .removes_static = background == "frame"};
  if (!antennas.empty()) encoding.antennas = parse_antennas(antennas, spacing.value_or(0));
  return encoding;
}

ReadOptions with_model_encoding(ReadOptions options) {
  if (!options.model) return options;
  const Encoding& own = options.model->encoding;
  const auto refuse = [](std::string_view option, std::string_view given, std::string_view trained) {
    require(given == trained, "{0} {1} conflicts with the model, which was trained with {2}, and applies that itself",
            option, given, trained.empty() ? fmt::format("no {}", option) : fmt::format("{} {}", option, trained));
  };
  const std::string antennas = own.antennas ? text_of(*own.antennas) : "";
  if (options.scale)
    refuse("--scale", scale_text({.scale = *options.scale, .db_per_count = options.db_per_count}), scale_text(own));
  if (options.domain) refuse("--domain", name_of(*options.domain), name_of(own.domain));
  if (options.gate) refuse("--gate", text_of(*options.gate), own.gate ? text_of(*own.gate) : "");
  if (!options.antennas.empty()) refuse("--antennas", text_of(parse_antennas(options.antennas, 0)), antennas);
  if (options.spacing)
    refuse("--spacing", fmt::to_string(*options.spacing), own.antennas ? fmt::to_string(own.antennas->spacing) : "");
  if (options.background == "frame" || (own.removes_static && !options.background.empty()))
    refuse("--background", options.background, background_text(own));
  options.scale = own.scale;
  options.db_per_count = own.db_per_count;
  // Left open for range, so that a file of sweeps is refused and not taken for profiles.
  if (own.domain != Domain::range) options.domain = own.domain;
  options.gate = own.gate;
  if (own.removes_static) options.background = "frame";
  options.antennas = antennas;
  if (own.antennas) options.spacing = own.antennas->spacing;
  return options;
}

}  // namespace hrrp
