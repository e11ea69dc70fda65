#include "reading/stored_rows.h"

#include <algorithm>

#include "core/error.h"
#include "formats/axis.h"
#include "formats/column_names.h"
#include "reading/variables.h"

namespace hrrp {

StoredRows::StoredRows(Archive& archive, const FilePart& part, const Margins& margins, const ReadOptions& options,
                       const std::optional<DataFormat>& target)
    : archive_(archive),
      part_(part),
      arrangement_(part.arrangement()),
      leading_(margins.leading()),
      domain_(options.domain.value_or(archive.holds_sweeps() ? Domain::frequency : Domain::range)),
      chirps_(arrangement_.chirps()) {
  require(arrangement_.width() > margins.total(), "its rows are too short for {}", margins.describe_labels());
  const size_t width = arrangement_.width() - margins.total();
  size_t channels = arrangement_.channels();
  if (channels == 1 && options.channels > 0) channels = options.channels;
  if (arrangement_.channels() == 1 && target && width == target->stored.size()) {
    if (chirps_ == 1) chirps_ = target->encoding.chirps;
    if (chirps_ == target->encoding.chirps && options.channels == 0) channels = target->stored.channels / chirps_;
  }
  require(width % (chirps_ * channels) == 0, "a row has {} values, which cannot be {} channels of one length",
          width / chirps_, channels);
  require(options.channels == 0 || options.channels == channels, "--channels is {}, and the profiles have {}",
          options.channels, channels);
  geometry_ = {width / (chirps_ * channels), chirps_ * channels};
  if (domain_ == Domain::frequency && part.decoded_with.empty()) check_frequencies();
}

void StoredRows::check_frequencies() {
  // No sweep of so many units is in anything but hertz.
  constexpr double kSurelyHertz = 1e8;
  const Variable* variable = frequencies_beside(part_.variables, geometry_.cells);
  if (variable == nullptr || geometry_.cells < 2) return;
  const Column column(archive_.read(*archive_.find(variable->name)));
  std::vector<double> frequencies(column.size());
  for (size_t i = 0; i < frequencies.size(); ++i) frequencies[i] = column.number(i);
  const double step = step_of_sweep(frequencies);
  falls_ = step < 0;
  double unit = hertz_in(variable->unit.empty() ? variable->name : variable->unit);
  if (unit == 0 && std::ranges::max(frequencies) > kSurelyHertz) unit = 1;
  if (unit > 0) sweep_cell_m_ = kLightSpeed / (2 * std::abs(step) * unit * static_cast<double>(geometry_.cells));
}

Array StoredRows::read(const std::string& name, size_t begin, size_t end) {
  Array rows =
      arrangement_.read(archive_, *archive_.find(name), part_.first_row + begin, part_.first_row + end, whole_[name]);
  if (!falls_) return rows;
  const auto turn_round = [&](auto& values) {
    for (size_t row = 0; row < end - begin; ++row) {
      const auto own = std::span(values).subspan(row * arrangement_.width() + leading_);
      for (size_t run = 0; run < geometry_.channels; ++run)
        std::ranges::reverse(own.subspan(run * geometry_.cells, geometry_.cells));
    }
  };
  std::visit(turn_round, rows.values);
  return rows;
}

}  // namespace hrrp
