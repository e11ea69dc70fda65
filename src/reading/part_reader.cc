#include "reading/part_reader.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/text.h"
#include "data/decoding.h"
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
  const std::vector<std::string> labels = canonical_names(read("target_label"));
  const std::vector<double> boxes = read("target_box").doubles();
  require(labels.size() == scenes.size() && boxes.size() == 4 * scenes.size(),
          "target_row has {} values, so target_label needs as many and target_box four times as many", scenes.size());
  std::vector<TrueTarget> targets;
  for (size_t i = 0; i < scenes.size(); ++i) {
    require(scenes[i] >= 0 && scenes[i] < static_cast<double>(rows), "target_row has {}, and rows count from 0 to {}",
            scenes[i], rows - 1);
    targets.push_back({static_cast<size_t>(scenes[i]), labels[i], boxes[4 * i], boxes[4 * i + 1], boxes[4 * i + 2],
                       boxes[4 * i + 3]});
  }
  std::ranges::stable_sort(targets, {}, &TrueTarget::row);
  return targets;
}

}  // namespace

PartReader::PartReader(Archive& archive, const Path& path, const FilePart& part, const Layout& layout,
                       const ReadOptions& options, Encoding encoding, const std::optional<DataFormat>& target)
    : archive_(archive),
      path_(path),
      part_(part),
      layout_(layout),
      options_(options),
      stored_(archive, part, layout.margins, options,
              target ? std::optional(remaining_format(*target, part.decoded_with)) : std::nullopt),
      decoder_(make_decoder(std::move(encoding), target)),
      format_{decoder_.encoding(), decoder_.stored(), decoder_.grid(),
              decoder_.geometry(), options.axes,      layout.label_type} {
  if (options.model && !part.decoded_with.empty()) format_.encoding = options.model->encoding;
  if (find_by_name(part.variables, {"target_row"}) != nullptr) true_targets_ = read_true_targets(archive, part.rows());
}

double PartReader::cell_m() {
  if (options_.cell_m) return *options_.cell_m;
  const auto found = part_.columns.find("cell_m");
  const double size =
      found == part_.columns.end() ? stored_.sweep_cell_m() : Column(vector_of(found->second, 0, 1)).number(0);
  require(size >= 0 && std::isfinite(size), "cell_m is {}, and should be the size of a cell in metres", size);
  return size;
}

Decoder PartReader::make_decoder(Encoding encoding, std::optional<DataFormat> target) {
  encoding.domain = stored_.domain();
  encoding.chirps = stored_.chirps();
  if (!part_.decoded_with.empty()) {
    require(options_.model ? !options_.names_background_file()
                           : encoding.scale == Scale::linear && encoding.domain == Domain::range,
            "its values have been transformed already, with {}. Leave out {}, or give the values as they were recorded",
            part_.decoded_with, options_.model ? "--background" : "--scale and --domain");
    if (options_.model && target) {
      target = remaining_format(*target, part_.decoded_with);
      encoding = target->encoding;
    }
  }
  const Geometry stored = stored_.geometry();
  const bool makes_scenes = part_.has_angles() || (encoding.antennas && options_.wants_angles);
  if (target) {
    require(target->encoding.chirps == encoding.chirps,
            "a row has {}, and {} were expected; name their axis with --axes", counted(encoding.chirps, "chirp"),
            target->encoding.chirps);
    require(target->stored.channels == stored.channels, "profiles have {} channels, and {} were expected",
            stored.channels / encoding.chirps, target->stored.channels / encoding.chirps);
    require(target->encoding.domain == encoding.domain,
            "it holds values of the {} domain, and the {} domain was expected", name_of(encoding.domain),
            name_of(target->encoding.domain));
    // A scene may have any length, unless the model holds something of the training data's.
    if (makes_scenes && options_.model && encoding.background.empty() && !encoding.antennas) target.reset();
  }
  Decoder decoder(encoding, stored, part_.profiles.kind == Kind::complex, cell_m(),
                  target ? std::optional(target->grid) : std::nullopt);
  require(!makes_scenes || (decoder.geometry().channels == 1 && !decoder.resamples()),
          "monopulse data must have one channel and one cell size");
  return decoder;
}

// A single value stands for all the rows.
Array PartReader::vector_of(const std::string& name, size_t begin, size_t end) {
  const Variable& variable = *archive_.find(name);
  if (element_count(variable.shape) == 1) return archive_.read(variable);
  begin += part_.first_row;
  end += part_.first_row;
  if (variable.rows() == element_count(variable.shape)) return archive_.read_rows(variable, begin, end);
  std::optional<Array>& whole = whole_[name];
  if (!whole) whole = Array{{element_count(variable.shape)}, archive_.read(variable).values};
  return whole->rows(begin, end);
}

Labels PartReader::names_of(const std::string& name, const std::string& for_all, size_t begin, size_t end) {
  Labels names;
  const size_t rows = part_.arrangement().rows();
  if (name.empty() || is_vector_of(*archive_.find(name), rows) || is_vector_of(*archive_.find(name), 1)) {
    const std::vector<std::string> texts =
        name.empty() ? std::vector{escaped_unless_utf8(for_all)} : canonical_names(vector_of(name, begin, end));
    for (size_t i = 0; i < end - begin; ++i) names.push_back(texts[texts.size() == 1 ? 0 : i]);
    return names;
  }
  const Variable& variable = *archive_.find(name);
  const Arrangement one_hot(variable.shape, variable.shape[0] == rows ? kInRows : kInColumns);
  const Matrix flags(end - begin, one_hot.width(), one_hot.read(archive_, variable, begin, end, whole_[name]).floats());
  within(name, [&] {
    for (size_t row = 0; row < flags.rows(); ++row)
      names.push_back(Margins{.one_hot = flags.columns()}.label_of(flags[row]));
  });
  return names;
}

// Labels are taken as the file has them, since a float would lose their spelling or their last digits.
Labels PartReader::margin_labels(const Array& values, size_t begin, size_t end) {
  const Margins& margins = layout_.margins;
  const size_t width = values.shape[1];
  Labels labels;
  if (margins.one_hot > 0 || values.kind() == Kind::complex) {
    const Buffer<Complex> cells = Array(values).complexes();
    std::vector<float> row(width);
    for (size_t i = 0; i < values.shape[0]; ++i) {
      std::ranges::transform(std::span(cells).subspan(i * width, width), row.begin(),
                             [](Complex value) { return value.real(); });
      labels.push_back(within(fmt::format("row {}", begin + i), [&] { return margins.label_of(row); }));
    }
    return labels;
  }
  const size_t place = margins.first ? margins.leading() - 1 : width - 1;
  std::optional<Array> column;
  if (part_.axes == kInRows) {
    column = archive_.column_as_text(*archive_.find(part_.profiles.name), place, part_.first_row + begin,
                                     part_.first_row + end);
  }
  const auto pick = [&]<class Values>(const Values& all) {
    Values picked;
    for (size_t at = place; at < all.size(); at += width) picked.push_back(all[at]);
    return Array{{picked.size()}, picked};
  };
  for (const std::string& name : canonical_names(column ? *column : std::visit(pick, values.values)))
    labels.push_back(name);
  return labels;
}

Labels PartReader::labels_of(const Array& values, size_t begin, size_t end) {
  if (layout_.labels_in_margin) return margin_labels(values, begin, end);
  if (part_.row_labels.empty()) return names_of(part_.labels, part_.label, begin, end);
  Labels labels;
  for (size_t row = begin; row < end; ++row) labels.push_back(part_.row_labels[row]);
  return labels;
}

void PartReader::read_scenes(Array values, size_t begin, size_t end, Dataset& piece) {
  const RowDecoding how{.first_row = begin, .leading = layout_.margins.leading()};
  const size_t width = values.shape[1];
  Buffer<Complex> diffs;
  if (!part_.diff.empty()) {
    require(values.kind() == Kind::complex && archive_.find(part_.diff)->kind == Kind::complex,
            "{} and {} must be complex; with real amplitudes, give the angle of each cell as angle",
            part_.profiles.name, part_.diff);
    diffs = stored_.read(part_.diff, begin, end).complexes();
  }
  const BasicView<const Complex> diff_rows(diffs.data(), diffs.size() / width, width);
  if (values.kind() == Kind::complex) {
    const Buffer<Complex> sums = std::move(values).complexes();
    decode_scenes(BasicView<const Complex>(sums.data(), end - begin, width), diff_rows, decoder_, how, piece);
  } else {
    const Matrix samples(end - begin, width, std::move(values).floats());
    decode_scenes(ConstView(samples), diff_rows, decoder_, how, piece);
  }
}

void PartReader::read_angles(size_t begin, size_t end, Dataset& piece) {
  const Encoding& encoding = decoder_.encoding();
  const size_t width = decoder_.stored().cells;
  const size_t cells = decoder_.geometry().cells;
  require(encoding.domain == Domain::range && encoding.chirps == 1,
          "angles go with range cells, and cannot be transformed or integrated");
  const Buffer<float> angles = stored_.read(part_.angle, begin, end).floats();
  piece.angle_only = true;
  piece.sum = piece.diff = Matrix(end - begin, 2 * cells, 0);
  for (size_t row = 0; row < piece.rows(); ++row) {
    for (size_t cell = 0; cell < cells; ++cell) {
      // Radars leave the angle of an empty cell undefined.
      const float angle = angles[row * width + encoding.gate.value_or(Gate{}).begin + cell];
      piece.sum[row][2 * cell] = std::isfinite(angle) ? piece.amplitudes[row][cell] : 0;
      piece.diff[row][2 * cell] = std::isfinite(angle) ? angle * piece.amplitudes[row][cell] : 0;
    }
  }
}

void PartReader::add_columns(size_t begin, size_t end, Dataset& piece) {
  constexpr size_t kLongestTag = 64;  // A longer text for the whole file is a note, and no value to choose rows by.
  for (const auto& [name, variable] : part_.columns) {
    if (name == "cell_m") continue;
    try {
      Column column(vector_of(variable, begin, end));
      if (element_count(archive_.find(variable)->shape) == 1) {
        if (column.text(0).size() > kLongestTag) continue;
        column = column.select(std::vector<size_t>(end - begin, 0));
      }
      piece.columns[name] = std::move(column);
    } catch (const Error&) {
      // What is only carried along is not worth stopping for.
      if (std::ranges::count(kSettingNames, name) > 0) throw;
    }
  }
  if (!part_.decoded_with.empty() && !options_.model)
    piece.columns[kDecodedWith] = Column(Array{{piece.rows()}, std::vector(piece.rows(), part_.decoded_with)});
}

void PartReader::add_settings(Dataset& piece) const {
  const Encoding& encoding = decoder_.encoding();
  if (options_.range_m) piece.columns["range_m"] = Column(piece.rows(), *options_.range_m);
  if (options_.slope) piece.columns["slope"] = Column(piece.rows(), *options_.slope);
  if (piece.angle_only) piece.columns["slope"] = Column(piece.rows(), 1);
  if (encoding.antennas) {
    piece.columns["slope"] = Column(piece.rows(), slope_of(*encoding.antennas));
    if (encoding.domain != Domain::range) piece.columns.try_emplace("range_m", piece.rows(), 0);
  }
  if (const auto range = piece.columns.find("range_m"); range != piece.columns.end() && encoding.gate) {
    Buffer<double> moved(piece.rows());
    for (size_t row = 0; row < moved.size(); ++row) moved[row] = range->second.number(row) + format_.gate_m();
    range->second = Column(Array{{moved.size()}, std::move(moved)});
  }
}

Dataset PartReader::read(size_t begin, size_t end) {
  Dataset piece{.format = format_};
  Array values = stored_.read(part_.profiles.name, begin, end);
  piece.labels = labels_of(values, begin, end);
  piece.groups = names_of(part_.groups, part_.group, begin, end);
  piece.files = names_of("", path_.string(), begin, end);
  for (size_t row = begin; row < end; ++row) piece.file_rows.push_back(row);
  if (!part_.diff.empty() || (decoder_.encoding().antennas && options_.wants_angles)) {
    read_scenes(std::move(values), begin, end, piece);
  } else {
    ProfileStore profiles = decode_rows(
        std::move(values), decoder_, {options_.keeps_phase && !part_.has_angles(), begin, layout_.margins.leading()});
    piece.amplitudes = std::move(profiles.amplitudes);
    piece.complex_cells = std::move(profiles.complex_cells);
    if (part_.has_angles()) read_angles(begin, end, piece);
  }
  add_columns(begin, end, piece);
  add_settings(piece);
  piece.has_true_targets = find_by_name(part_.variables, {"target_row"}) != nullptr;
  for (const TrueTarget& target : true_targets_) {
    if (target.row >= begin && target.row < end) piece.true_targets.emplace_back(target).row -= begin;
  }
  return piece;
}

}  // namespace hrrp
