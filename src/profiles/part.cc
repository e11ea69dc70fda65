#include "profiles/part.h"

#include <algorithm>

#include "data/selection.h"

namespace hrrp {

const Ensemble* find_part(const PartList& parts, std::string_view name) {
  const auto found = std::ranges::find_if(parts, [&](const Ensemble& part) { return part.kind->name == name; });
  return found == parts.end() ? nullptr : &*found;
}

std::vector<size_t> PartTraining::references_by_class(size_t most) const {
  std::vector<size_t> places = all_rows(reference_rows.size());
  std::erase_if(places, [&](size_t place) { return !std::ranges::binary_search(rows, reference_rows[place]); });
  if (places.empty()) places = all_rows(reference_rows.size());  // A tiny reference set may lie in one fold.
  if (places.size() > most) {
    const Labels labels = data.labels.select(gather(std::vector(reference_rows.begin(), reference_rows.end()), places));
    places = gather(places, thinned_rows(labels, std::max(most, classes())));
  }
  std::ranges::stable_sort(places, {}, [&](size_t place) { return references.labels[place]; });
  return places;
}

}  // namespace hrrp
