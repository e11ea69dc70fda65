#include "experiment/folds.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/matrix.h"
#include "core/statistics.h"

namespace hrrp {

std::vector<size_t> set_aside(const Labels& labels, std::span<const size_t> recordings, Random random) {
  std::vector<size_t> rank = all_rows(std::ranges::max(recordings) + 1);
  random.shuffle(rank);
  std::vector<size_t> fold_of(labels.size(), kNoFold);
  for (const std::vector<size_t>& rows : labels.rows_by_code()) {
    std::set<size_t> own;
    for (const size_t row : rows) own.insert(rank[recordings[row]]);
    const size_t count = std::min(std::max<size_t>((3 * own.size() + 5) / 10, 1), own.size() - 1);
    const size_t first_kept = *std::next(own.begin(), static_cast<std::ptrdiff_t>(count));
    for (const size_t row : rows) {
      if (rank[recordings[row]] < first_kept) fold_of[row] = 0;
    }
  }
  return fold_of;
}

std::vector<size_t> deal_recordings(const Labels& labels, std::span<const size_t> recordings, size_t folds,
                                    Random random) {
  // For each recording, the share of each class's rows that it holds.
  std::vector<std::map<size_t, double>> contents(std::ranges::max(recordings) + 1);
  for (const std::vector<size_t>& rows : labels.rows_by_code()) {
    for (const size_t row : rows) contents[recordings[row]][labels.codes()[row]] += share(1, rows.size());
  }
  std::vector<size_t> order = all_rows(contents.size());
  random.shuffle(order);
  std::vector held(folds, std::vector<double>(labels.names().size()));
  std::vector<double> loads(folds);
  std::vector<size_t> fold_of_recording(contents.size());
  for (const size_t recording : order) {
    const size_t chosen = std::ranges::min(all_rows(folds), {}, [&](size_t fold) {
      double overlap = 0;
      for (const auto& [code, part] : contents[recording]) overlap += part * held[fold][code];
      return std::pair(overlap, loads[fold]);
    });
    fold_of_recording[recording] = chosen;
    for (const auto& [code, part] : contents[recording]) {
      held[chosen][code] += part;
      loads[chosen] += part;
    }
  }
  std::vector<size_t> fold_of = gather(fold_of_recording, recordings);
  for (size_t row = 0; row < fold_of.size(); ++row) {
    if (labels.codes()[row] == Labels::kMissing) fold_of[row] = kNoFold;
  }
  return fold_of;
}

std::vector<std::string> without_shared_folder(std::vector<std::string> names) {
  if (names.size() < 2) return names;
  std::string_view shared = names[0];
  for (const std::string& name : names) {
    // A name keeps at least its last letter.
    while (!shared.empty() && (!name.starts_with(shared) || name.size() == shared.size())) shared.remove_suffix(1);
  }
  const size_t length = shared.rfind('/') + 1;
  for (std::string& name : names) name.erase(0, length);
  return names;
}

}  // namespace hrrp
