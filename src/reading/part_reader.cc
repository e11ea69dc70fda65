#include "reading/part_reader.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/parallel.h"
#include "core/statistics.h"
#include "data/decoding.h"
#include "kernels/vector.h"
#include "reading/variables.h"

namespace hrrp {
namespace {

std::vector<TrueTarget> read_true_targets(Archive& archive, size_t rows) {
  const auto read = [&](std::string_view name) {
    const Variable* variable = find_by_name(archive.variables(), {name});
    if (variable == nullptr) fail("true targets need target_row, target_label and target_box, and it has no {}", name);
    return archive.read(*variable);
  };
  const std::vector<double> scenes = read("target_row").doubles();
  const Column labels(read("target_label"));
  const std::vector<double> boxes = read("target_box").doubles();
  require(labels.size() == scenes.size() && boxes.size() == 4 * scenes.size(),
          "target_row has {} values, so target_label needs as many and target_box four times as many", scenes.size());
  std::vector<TrueTarget> targets;
  for (size_t i = 0; i < scenes.size(); ++i) {
    require(scenes[i] >= 0 && scenes[i] < static_cast<double>(rows), "target_row has {}, and rows count from 0 to {}",
            scenes[i], rows - 1);
    targets.push_back({static_cast<size_t>(scenes[i]), labels.text(i), boxes[4 * i], boxes[4 * i + 1], boxes[4 * i + 2],
                       boxes[4 * i + 3]});
  }
  std::ranges::stable_sort(targets, {}, &TrueTarget::row);
  return targets;
}

}  // namespace

PartReader::PartReader(Archive& archive, const Path& path, const FilePart& part, const Layout& layout,
                       const ReadOptions& options, const std::optional<DataFormat>& target)
    : archive_(archive),
      path_(path),
      part_(part),
      layout_(layout),
      options_(options),
      arrangement_(part.arrangement()),
      encoding_{options.scale.value_or(Scale::linear),
                options.domain.value_or(archive.holds_sweeps() ? Domain::frequency : Domain::range), options.gate},
      decoder_(make_decoder(target)) {
  if (find_by_name(part.variables, {"target_row"}) != nullptr) true_targets_ = read_true_targets(archive, part.rows());
}

double PartReader::cell_m() {
  if (options_.cell_m) return *options_.cell_m;
  const auto found = part_.columns.find("cell_m");
  const double size = found == part_.columns.end() ? 0 : column_of(found->second, 0, 1).number(0);
  require(size >= 0 && std::isfinite(size), "cell_m is {}, and should be the size of a cell in metres", size);
  return size;
}

Decoder PartReader::make_decoder(const std::optional<DataFormat>& target) {
  require(arrangement_.width() > layout_.margins.total(), "its rows are too short for {}",
          layout_.margins.describe_labels());
  const size_t width = arrangement_.width() - layout_.margins.total();
  size_t channels = arrangement_.channels();
  if (channels == 1 && options_.channels > 0) channels = options_.channels;
  if (channels == 1 && target && width == target->stored.size()) channels = target->stored.channels;
  require(width % channels == 0, "a row has {} values, which cannot be {} channels of one length", width, channels);
  require(options_.channels == 0 || options_.channels == channels, "--channels is {}, and the profiles have {}",
          options_.channels, channels);
  require(!target || target->stored.channels == channels, "profiles have {} channels, and {} were expected", channels,
          target ? target->stored.channels : 0);
  require(!target || target->encoding.domain == encoding_.domain,
          "it holds values of the {} domain, and the {} domain was expected", name_of(encoding_.domain),
          name_of(target ? target->encoding.domain : encoding_.domain));
  require(!archive_.holds_sweeps() || encoding_.domain == Domain::range || cell_m() > 0,
          "its frequencies are not evenly spaced, so the sweep cannot be transformed; measure a linear sweep");
  const bool monopulse = part_.has_angles();
  Decoder decoder(encoding_, {width / channels, channels}, part_.profiles.kind == Kind::complex, cell_m(),
                  target && !(monopulse && options_.model) ? std::optional(target->grid) : std::nullopt);
  require(!monopulse || (channels == 1 && !decoder.resamples()),
          "monopulse data must have one channel and one cell size");
  return decoder;
}

DataFormat PartReader::format() const { return {encoding_, decoder_.stored(), decoder_.grid(), decoder_.geometry()}; }

// Rows of the profiles, or of a variable of their shape.
Array PartReader::values_of(const std::string& name, size_t begin, size_t end) {
  return arrangement_.read(archive_, *archive_.find(name), part_.first_row + begin, part_.first_row + end,
                           whole_[name]);
}

Column PartReader::column_of(const std::string& name, size_t begin, size_t end) {
  const Variable& variable = *archive_.find(name);
  if (element_count(variable.shape) == 1) {
    return Column(archive_.read(variable)).select(std::vector<size_t>(end - begin, 0));
  }
  begin += part_.first_row;
  end += part_.first_row;
  if (variable.rows() == element_count(variable.shape)) return Column(archive_.read_rows(variable, begin, end));
  std::optional<Array>& whole = whole_[name];
  if (!whole) whole = Array{{element_count(variable.shape)}, archive_.read(variable).values};
  return Column(whole->rows(begin, end));
}

Labels PartReader::names_of(const std::string& name, const std::string& for_all, size_t begin, size_t end) {
  Labels names;
  if (name.empty()) {
    for (size_t row = begin; row < end; ++row) names.push_back(for_all);
    return names;
  }
  const Variable& variable = *archive_.find(name);
  if (is_vector_of(variable, arrangement_.rows()) || is_vector_of(variable, 1)) {
    const Column column = column_of(name, begin, end);
    for (size_t row = 0; row < column.size(); ++row) names.push_back(column.text(row));
    return names;
  }
  const Arrangement one_hot(variable.shape, variable.shape[0] == arrangement_.rows() ? kInRows : kInColumns);
  const Matrix flags(end - begin, one_hot.width(), one_hot.read(archive_, variable, begin, end, whole_[name]).floats());
  within(name, [&] {
    for (size_t row = 0; row < flags.rows(); ++row)
      names.push_back(Margins{.one_hot = flags.columns()}.label_of(flags[row]));
  });
  return names;
}

Labels PartReader::margin_labels(const Array& values, size_t begin) const {
  Labels labels;
  const Buffer<Complex> cells = Array(values).complexes();
  std::vector<float> row(values.shape[1]);
  for (size_t i = 0; i < values.shape[0]; ++i) {
    std::ranges::transform(std::span(cells).subspan(i * row.size(), row.size()), row.begin(),
                           [](Complex value) { return value.real(); });
    labels.push_back(within(fmt::format("row {}", begin + i), [&] { return layout_.margins.label_of(row); }));
  }
  return labels;
}

// Empty where there is no phase, or resampling has lost it.
Matrix PartReader::complex_cells(Array values) const {
  if ((values.kind() != Kind::complex && encoding_.domain == Domain::range) || decoder_.resamples()) return {};
  const Geometry stored = decoder_.stored();
  const size_t cells = decoder_.geometry().cells;
  const size_t width = values.shape[1];
  Matrix pairs(values.shape[0], 2 * decoder_.geometry().size());
  const Buffer<Complex> rows = std::move(values).complexes();
  Decoder::Scratch scratch;
  for (size_t row = 0; row < pairs.rows(); ++row) {
    for (size_t channel = 0; channel < stored.channels; ++channel) {
      const size_t first = row * width + layout_.margins.leading() + channel * stored.cells;
      decoder_.decode(std::span(rows).subspan(first, stored.cells),
                      as_complex(pairs[row]).subspan(channel * cells, cells), scratch);
    }
  }
  return pairs;
}

void PartReader::read_monopulse(Array values, size_t begin, size_t end, Dataset& piece) {
  const size_t width = decoder_.stored().cells;
  const size_t cells = decoder_.geometry().cells;
  piece.angle_only = part_.diff.empty();
  if (!piece.angle_only) {
    require(values.kind() == Kind::complex && archive_.find(part_.diff)->kind == Kind::complex,
            "{} and {} must be complex; with real amplitudes, give the angle of each cell as angle",
            part_.profiles.name, part_.diff);
    piece.sum = complex_cells(std::move(values));
    piece.diff = complex_cells(values_of(part_.diff, begin, end));
    return;
  }
  require(encoding_.domain == Domain::range, "angles go with range cells, and cannot be transformed");
  const Buffer<float> angles = values_of(part_.angle, begin, end).floats();
  piece.sum = piece.diff = Matrix(end - begin, 2 * cells, 0);
  for (size_t row = 0; row < piece.rows(); ++row) {
    for (size_t cell = 0; cell < cells; ++cell) {
      // Radars leave the angle of an empty cell undefined.
      const float angle = angles[row * width + encoding_.gate.value_or(Gate{}).begin + cell];
      piece.sum[row][2 * cell] = std::isfinite(angle) ? piece.amplitudes[row][cell] : 0;
      piece.diff[row][2 * cell] = std::isfinite(angle) ? angle * piece.amplitudes[row][cell] : 0;
    }
  }
}

void PartReader::add_columns(size_t begin, size_t end, Dataset& piece) {
  for (const auto& [name, variable] : part_.columns) {
    if (name != "cell_m") piece.columns[name] = column_of(variable, begin, end);
  }
  if (options_.range_m) piece.columns["range_m"] = Column(piece.rows(), *options_.range_m);
  if (options_.slope) piece.columns["slope"] = Column(piece.rows(), *options_.slope);
  if (piece.angle_only) piece.columns["slope"] = Column(piece.rows(), 1);
  if (const auto range = piece.columns.find("range_m"); range != piece.columns.end() && encoding_.gate) {
    Buffer<double> moved(piece.rows());
    for (size_t row = 0; row < moved.size(); ++row) {
      moved[row] = range->second.number(row) + static_cast<double>(encoding_.gate->begin) * decoder_.grid().cell_m;
    }
    range->second = Column(Array{{moved.size()}, std::move(moved)});
  }
}

Dataset PartReader::read(size_t begin, size_t end) {
  Dataset piece{.format = format()};
  Array values = values_of(part_.profiles.name, begin, end);
  piece.labels =
      layout_.labels_in_margin ? margin_labels(values, begin) : names_of(part_.labels, part_.label, begin, end);
  piece.groups = names_of(part_.groups, part_.group, begin, end);
  piece.files = names_of("", path_.string(), begin, end);
  for (size_t row = begin; row < end; ++row) piece.file_rows.push_back(row);
  if (!part_.has_angles()) {
    ProfileStore profiles =
        decode_rows(std::move(values), decoder_, {options_.keeps_phase, begin, layout_.margins.leading()});
    piece.amplitudes = std::move(profiles.amplitudes);
    piece.complex_cells = std::move(profiles.complex_cells);
  } else {
    piece.amplitudes = decode_rows(values, decoder_, {.first_row = begin}).amplitudes;
    read_monopulse(std::move(values), begin, end, piece);
  }
  add_columns(begin, end, piece);
  piece.has_true_targets = find_by_name(part_.variables, {"target_row"}) != nullptr;
  for (const TrueTarget& target : true_targets_) {
    if (target.row >= begin && target.row < end) piece.true_targets.emplace_back(target).row -= begin;
  }
  return piece;
}

}  // namespace hrrp
