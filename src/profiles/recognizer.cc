#include "profiles/recognizer.h"

#include <algorithm>

#include "core/error.h"
#include "core/parallel.h"

namespace hrrp {

std::vector<Assessment> Recognizer::assess_rows(ConstView amplitudes, std::span<const size_t> rows,
                                                Exclusion exclusion) const {
  // Long chunks let more queries share each leaf of an index, and short ones keep all threads busy.
  const size_t longest = std::max<size_t>((size_t{1} << 18) / amplitudes.columns(), 16);
  const size_t chunk = std::clamp<size_t>(rows.size() / 16, 16, longest);
  std::vector<Assessment> results(rows.size());
  parallel_chunks(rows.size(), chunk, [&](size_t begin, size_t end) {
    thread_local Scratch scratch;
    thread_local Matrix gathered;
    gathered.resize(end - begin, amplitudes.columns());
    for (size_t i = begin; i < end; ++i) std::ranges::copy(amplitudes[rows[i]], gathered[i - begin].begin());
    assess(gathered, exclusion.slice(begin, end), std::span(results).subspan(begin, end - begin), scratch);
  });
  return results;
}

Matrix Recognizer::embed_or_nan(ConstView amplitudes) const {
  const std::vector<size_t> valid = valid_rows(amplitudes);
  if (valid.size() == amplitudes.rows()) return embed(amplitudes);
  const Matrix features = embed(gather(amplitudes, valid));
  Matrix all(amplitudes.rows(), features.columns(), NAN);
  for (size_t i = 0; i < valid.size(); ++i) std::ranges::copy(features[i], all[valid[i]].begin());
  return all;
}

Matrix Recognizer::features_of(const nn::FrozenNetwork& network, ConstView amplitudes) const {
  Matrix features(amplitudes.rows(), network.output_size());
  parallel_chunks(amplitudes.rows(), 96, [&](size_t begin, size_t end) {
    thread_local Scratch scratch;
    scratch.profiles.resize(end - begin, amplitudes.columns());
    preprocessor().apply(amplitudes.slice(begin, end), scratch.profiles);
    network.run(scratch.profiles, features.slice(begin, end), scratch.network);
  });
  return features;
}

void Recognizer::preprocess(ConstView amplitudes, std::span<Assessment> results, Scratch& scratch) const {
  scratch.profiles.resize(amplitudes.rows(), amplitudes.columns());
  for (size_t row = 0; row < amplitudes.rows(); ++row) {
    results[row] = {.noise_share = preprocessor().apply(amplitudes[row], scratch.profiles[row], scratch.preprocessing)};
  }
}

void Recognizer::run_network(const nn::Classifier& network, Scratch& scratch) {
  scratch.features.resize(scratch.profiles.rows(), network.features.output_size());
  scratch.class_scores.resize(scratch.profiles.rows(), network.head.output_size());
  network.features.run(scratch.profiles, scratch.features, scratch.network);
  network.head.run(scratch.features, scratch.class_scores, scratch.network);
}

void save_preprocessing(const Preprocessing& steps, const BundleWriter& bundle) {
  bundle.count("alignment", static_cast<size_t>(steps.alignment));
  bundle.flag("removes_floor", steps.removes_floor);
  bundle.number("doublings", steps.log2_exponent);
  bundle.flag("smooths", steps.smooths);
}

Preprocessing load_preprocessing(const BundleReader& bundle) {
  const double log2_exponent = bundle.number("doublings");
  require(log2_exponent >= -4 && log2_exponent <= 4, "its preprocessing has a power of 2^{}", log2_exponent);
  return {.alignment = static_cast<Alignment>(bundle.count("alignment", 0, static_cast<size_t>(Alignment::echo))),
          .removes_floor = bundle.flag("removes_floor"),
          .log2_exponent = static_cast<int>(log2_exponent),
          .smooths = bundle.flag("smooths")};
}

std::vector<size_t> reference_rows_for(const Labels& labels, std::optional<size_t> most) {
  std::vector<std::vector<size_t>> classes = labels.rows_by_code();
  std::ranges::stable_sort(classes, {}, &std::vector<size_t>::size);
  const size_t room = most.value_or(labels.size());
  require(room >= classes.size(), "a bank of {} rows cannot hold {} classes; raise --max-bank", room, classes.size());
  std::vector<size_t> references;
  for (size_t done = 0; done < classes.size(); ++done) {
    for (const size_t row : evenly_spaced(classes[done], (room - references.size()) / (classes.size() - done))) {
      references.push_back(row);
    }
  }
  std::ranges::sort(references);
  return references;
}

}  // namespace hrrp
