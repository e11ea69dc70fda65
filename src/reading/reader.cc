#include "reading/reader.h"

#include "core/error.h"
#include "core/limits.h"
#include "data/selection.h"
#include "reading/part_reader.h"

namespace hrrp {
namespace {

constexpr size_t kPieceValues = size_t{1} << 21;

}  // namespace

ReadOptions with_model_encoding(ReadOptions options) {
  if (!options.model) return options;
  const Encoding& own = options.model->encoding;
  const auto refuse = [](std::string_view option, std::string_view given, std::string_view trained) {
    require(given == trained, "{0} {1} conflicts with the model, which was trained with {2}, and applies that itself",
            option, given, trained.empty() ? fmt::format("no {}", option) : fmt::format("{} {}", option, trained));
  };
  refuse("--scale", name_of(options.scale.value_or(own.scale)), name_of(own.scale));
  refuse("--domain", name_of(options.domain.value_or(own.domain)), name_of(own.domain));
  if (options.gate) refuse("--gate", text_of(*options.gate), own.gate ? text_of(*own.gate) : "");
  options.scale = own.scale;
  // Left open for range, so that a file of sweeps is refused and not taken for profiles.
  if (own.domain != Domain::range) options.domain = own.domain;
  options.gate = own.gate;
  return options;
}

DatasetReader::DatasetReader(std::vector<Source> sources, ReadOptions options, Monitor& monitor)
    : sources_(std::move(sources)),
      options_(with_model_encoding(std::move(options))),
      monitor_(monitor),
      open_(sources_),
      layout_(open_, options_, monitor) {
  if (!layout_.is_usual) monitor.note(fmt::format("reading {}", layout_.description));
}

void DatasetReader::for_each_piece(std::string_view task, const std::function<void(Dataset&)>& consume) {
  const size_t total = layout_.rows();
  std::optional<DataFormat> format = options_.model;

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
      return PartReader(open_[part.source], path, part, layout_, options_, format);
    });
    if (!format) format = reader.format();
    const size_t step = std::max<size_t>(kPieceValues / part.arrangement().width(), 1);
    for (size_t begin = 0; begin < part.rows(); begin += step) {
      monitor_.progress(task, done + begin, total);
      Dataset piece = within(path.string(), [&] { return reader.read(begin, std::min(begin + step, part.rows())); });
      piece.keep(rows_where(piece, options_.where));
      if (gathered.rows() == 0) {
        gathered = std::move(piece);
      } else {
        gathered.append(piece);
      }
      if (2 * gathered.amplitudes.values().size() >= kPieceValues) hand_over();
    }
    done += part.rows();
  }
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
