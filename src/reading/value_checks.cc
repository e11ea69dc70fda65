#include "reading/value_checks.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "reading/variables.h"

namespace hrrp {
namespace {

Buffer<Complex> first_row_of(OpenSource& sources, const FilePart& part) {
  Archive& archive = sources[part.source];
  std::optional<Array> whole;
  return part.arrangement().read(archive, *archive.find(part.profiles.name), 0, 1, whole).complexes();
}

}  // namespace

// Only an attribute of the profiles themselves says for certain how they are packed.
void require_unpacked(OpenSource& sources, const FilePart& part, const ReadOptions& options) {
  const Variable* factor = find_by_name(part.variables, {"scale_factor", "add_offset"});
  if (factor == nullptr || !options.profiles.empty()) return;
  require(std::ranges::any_of(first_row_of(sources, part),
                              [](Complex value) { return value.real() != std::floor(value.real()); }),
          "{1} holds whole numbers, which {0} may unpack. Save them unpacked, or give --profiles {1} to take them as "
          "they are",
          factor->name, part.profiles.name);
}

// The unnamed columns of one sweep, or of one chirp's I and Q, would each pass for a profile.
void require_whole_values(OpenSource& sources, const FilePart& part, const ReadOptions& options) {
  constexpr size_t kMostColumns = 9;  // The frequency, and both parts of four parameters.
  if (options.domain.value_or(Domain::range) == Domain::range || part.has_named_axes || !part.decoded_with.empty())
    return;
  const bool is_narrow = part.axes == kInColumns && part.arrangement().rows() <= kMostColumns;
  bool is_doubtful = is_narrow && part.rows() == 2 && part.profiles.kind == Kind::real;
  if (options.domain == Domain::frequency && part.profiles.kind == Kind::real) {
    is_doubtful = is_narrow || part.first_row > 0 || part.profiles.has_profiles_in_rows;
  } else if (options.domain == Domain::frequency && is_narrow) {
    is_doubtful = std::ranges::all_of(first_row_of(sources, part), [](Complex value) { return value.imag() == 0; });
  }
  require(!is_doubtful,
          "it is not plain which columns of {} ({}) make the complex values. Name the columns in a header, such as "
          "{}, or "
          "give --axes {} if each is a whole {}",
          part.profiles.name, describe(part.profiles.shape),
          options.domain == Domain::beat ? "i,q" : "frequency,re,im or frequency,db,deg", part.axes,
          options.domain == Domain::beat ? "chirp" : "sweep");
}

}  // namespace hrrp
