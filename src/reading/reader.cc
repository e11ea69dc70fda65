#include "reading/reader.h"

#include "core/error.h"
#include "core/limits.h"
#include "data/selection.h"
#include "reading/background.h"
#include "reading/part_reader.h"

namespace hrrp {
namespace {

constexpr size_t kPieceValues = size_t{1} << 21;

// A file of labels or of a background may lie in the data's folder.
std::vector<Source> without_side_files(std::vector<Source> sources, const ReadOptions& options, Monitor& monitor) {
  for (const auto& [option, name] :
       {std::pair("--labels", options.labels), std::pair("--background", options.background)}) {
    std::error_code ignored;
    if (sources.size() < 2 || !std::filesystem::is_regular_file(name, ignored)) continue;
    const auto is_it = [&, &side = name](const Source& source) {
      return std::filesystem::equivalent(source.path, side, ignored);
    };
    if (std::erase_if(sources, is_it) > 0)
      monitor.note(fmt::format("{} is read for {}, and not as data", name, option));
  }
  return sources;
}

}  // namespace

DatasetReader::DatasetReader(std::vector<Source> sources, ReadOptions options, Monitor& monitor)
    : sources_(without_side_files(std::move(sources), options, monitor)),
      options_(with_model_encoding(std::move(options))),
      monitor_(monitor),
      open_(sources_),
      layout_(open_, options_, monitor) {
  if (!layout_.is_usual) monitor.note(fmt::format("reading {}", layout_.description));
}

Encoding DatasetReader::wanted_encoding() {
  Encoding encoding = options_.encoding();
  if (options_.model) {
    encoding.background = options_.model->encoding.background;
    encoding.diff_background = options_.model->encoding.diff_background;
  }
  if (!options_.names_background_file()) return encoding;
  const FilePart& part = layout_.parts[0];
  const StoredRows rows = within(open_.path(0).string(),
                                 [&] { return StoredRows(open_[0], part, layout_.margins, options_, options_.model); });
  encoding.chirps = rows.chirps();
  encoding.domain = rows.domain();
  DataFormat format{.encoding = encoding, .stored = rows.geometry(), .axes = part.axes};
  read_background(options_, part, monitor_, format);
  return format.encoding;
}

void DatasetReader::for_each_piece(std::string_view task, const std::function<void(Dataset&)>& consume) {
  const size_t total = layout_.rows();
  std::optional<DataFormat> format = options_.model;
  Encoding encoding = wanted_encoding();
  RowFilter filter(options_.where);

  size_t done = 0;
  size_t kept = 0;
  Dataset gathered;
  const auto hand_over = [&] {
    gathered.one_profile_a_file = total == sources_.size();
    kept += gathered.rows();
    if (gathered.rows() > 0) consume(gathered);
    gathered = {};
  };
  for (const FilePart& part : layout_.parts) {
    const Path& path = open_.path(part.source);
    PartReader reader = within(path.string(), [&] {
      require(part.has_angles() == layout_.parts[0].has_angles(), "some of the files have angles, and some have none");
      return PartReader(open_[part.source], path, part, layout_, options_, encoding, format);
    });
    if (!format) format = reader.format();
    // The mean of the background is taken once.
    encoding.background = reader.format().encoding.background;
    encoding.diff_background = reader.format().encoding.diff_background;
    const size_t step = std::max<size_t>(kPieceValues / part.arrangement().width(), 1);
    for (size_t begin = 0; begin < part.rows(); begin += step) {
      monitor_.progress(task, done + begin, total);
      Dataset piece = within(path.string(), [&] { return reader.read(begin, std::min(begin + step, part.rows())); });
      piece.keep(filter.rows_of(piece));
      if (gathered.rows() == 0) {
        gathered = std::move(piece);
      } else {
        gathered.append(piece);
      }
      if (2 * gathered.amplitudes.values().size() >= kPieceValues) hand_over();
    }
    done += part.rows();
  }
  filter.require_values_seen();
  hand_over();
  monitor_.progress(task, total, total);
  require(kept > 0, "no row meets --where {}", fmt::join(options_.where, " --where "));
}

Dataset DatasetReader::read_all() {
  Dataset all;
  for_each_piece("reading", [&](Dataset& piece) {
    if (all.rows() == 0 && piece.rows() == layout_.rows()) {
      all = std::move(piece);
      return;
    }
    if (all.rows() == 0 && options_.where.empty()) {
      const size_t width = piece.amplitudes.columns() + 2 * piece.sum.columns();
      within(sources_[0].path.string(),
             [&] { require_memory(static_cast<double>(layout_.rows() * width * sizeof(float))); });
      all.amplitudes.reserve(layout_.rows() * piece.amplitudes.columns());
      all.sum.reserve(layout_.rows() * piece.sum.columns());
      all.diff.reserve(layout_.rows() * piece.sum.columns());
    }
    all.append(piece);
  });
  return all;
}

}  // namespace hrrp
