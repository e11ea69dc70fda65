#include "reading/background.h"

#include "core/error.h"
#include "formats/registry.h"
#include "reading/stored_rows.h"

namespace hrrp {
namespace {

void append_background(Array rows, const Margins& margins, std::vector<Complex>& all) {
  const size_t width = rows.shape[1];
  const Buffer<Complex> values = std::move(rows).complexes();
  for (size_t first = 0; first < values.size(); first += width) {
    const auto row = std::span(values).subspan(first + margins.leading(), width - margins.total());
    all.insert(all.end(), row.begin(), row.end());
  }
}

}  // namespace

void read_background(const ReadOptions& options, const FilePart& part, Monitor& monitor, DataFormat& format) {
  const std::vector<Source> sources = options.background_arrays
                                          ? std::vector{*options.background_arrays}
                                          : find_sources(std::array{Path(options.background)}, monitor);
  OpenSource open(sources);
  Encoding& encoding = format.encoding;
  // The data stands in for a model, whose format tells the axes and the margins.
  ReadOptions own{.groups = "none", .channels = options.channels, .domain = options.domain, .model = format};
  own.wants_angles = !part.diff.empty();
  own.wants_labels = false;
  if (within(sources[0].path.string(), [&] { return open[0].find(part.profiles.name); }) != nullptr)
    own.profiles = part.profiles.name == "sum" && own.wants_angles ? "" : part.profiles.name;
  const Layout layout(open, own, monitor);
  const Geometry chirp{format.stored.cells, format.stored.channels / encoding.chirps};
  encoding.background.clear();
  encoding.diff_background.clear();
  for (const FilePart& empty : layout.parts) {
    within(open.path(empty.source).string(), [&] {
      StoredRows rows(open[empty.source], empty, layout.margins, own, own.model);
      const Geometry given{rows.geometry().cells, rows.geometry().channels / rows.chirps()};
      const bool is_one_mean = given.cells == chirp.cells && given.channels * empty.rows() == chirp.channels;
      require(given == chirp || given == Geometry{chirp.size()} || is_one_mean,
              "this background has {} channels of {} values, and the data has {} of {}", given.channels, given.cells,
              chirp.channels, chirp.cells);
      require(
          empty.profiles.kind == part.profiles.kind && rows.domain() == encoding.domain &&
              empty.decoded_with == part.decoded_with && empty.diff.empty() == part.diff.empty(),
          "a background must be recorded and saved as the data is: real or complex, transformed or not, and with diff "
          "or without");
      append_background(rows.read(empty.profiles.name, 0, empty.rows()), layout.margins, encoding.background);
      if (!empty.diff.empty())
        append_background(rows.read(empty.diff, 0, empty.rows()), layout.margins, encoding.diff_background);
    });
  }
}

}  // namespace hrrp
