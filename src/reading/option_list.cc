#include "reading/option_list.h"

#include "signal/decoder.h"

namespace hrrp {
namespace {

Option::Parsed scale_option(ReadOptions& options) {
  const auto text = [&options] {
    return options.scale ? scale_text({.scale = *options.scale, .db_per_count = options.db_per_count}) : "";
  };
  const auto parse = [&options](std::string_view given) {
    Encoding encoding;
    set_scale(encoding, given);
    options.scale = encoding.scale;
    options.db_per_count = encoding.db_per_count;
  };
  return {text, parse};
}

}  // namespace

std::vector<Option> options_of(ReadOptions& options) {
  constexpr double kSmallestCellM = 1e-9;  // Below the resolution of any sensor, and above zero.
  const std::vector<Option> arrays{
      {"profiles", &options.profiles, "The variable that holds them, such as `sum`; S21 in an .s2p", "NAME"},
      {"labels", &options.labels,
       "A variable, a file of labels, or `folder`, `folder:2`, `filename`, `variable`, `first`, `last`, `one-hot:N` or "
       "`none`",
       "WHERE"},
      {"label_pattern", &options.label_pattern, "Its first group, in the file's name, is the class", "REGEX"},
      {"groups", &options.groups, "The recordings: a variable, or `file`, `folder` or `none`", "WHERE"},
      {"axes", &options.axes, "The order of the axes, such as cells,rows or rows,chirps,channels,cells", "LIST"},
      {"channels", &options.channels, "Channels side by side in one row", "N"},
  };
  const std::vector<Option> rows{
      {.name = "where",
       .member = &options.where,
       .help = "Such as view=8..10, y=car,truck or group!=3",
       .value_name = "NAME=VALUES",
       .form = Option::Form::repeated},
  };
  const std::vector<Option> values{
      {"scale", scale_option(options), "`linear` (amplitude), `power`, `db`, or `db:0.25` for the decibels of a count",
       "NAME"},
      {"domain", parsed(options.domain, parse_domain), "`range`, `frequency` (a sweep) or `beat` (dechirped samples)",
       "NAME"},
      {"gate", parsed(options.gate, parse_gate), "Keep cells A up to but not including B, counted from 0", "A:B"},
      {"background", &options.background,
       "A file of an empty scene to subtract, or `frame` for each frame's static part", "FILE"},
      {"antennas", &options.antennas, "Two channels, counted from 0, that become sum and diff", "A,B"},
      {"spacing", &options.spacing, "The distance between those antennas", "WAVELENGTHS"},
      {"cell_m", &options.cell_m, "The size of a range cell", "METRES", kSmallestCellM},
      {"range_m", &options.range_m, "The range of the first cell", "METRES"},
      {"slope", &options.slope, "diff / sum for each radian of angle", "NUMBER"},
  };
  return joined({under_heading("Which array is what (inferred where it is plain)", arrays),
                 under_heading(kRowsHeading, rows),
                 under_heading("What the values are (a model remembers the first six)", values)});
}

}  // namespace hrrp
