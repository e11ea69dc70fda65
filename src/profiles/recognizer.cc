#include "profiles/recognizer.h"

#include <algorithm>

#include "core/error.h"
#include "core/parallel.h"

namespace hrrp {
namespace {

constexpr size_t kMostParts = 64;

struct CombiningWork {
  Evidence evidence;
  std::vector<float> logits;
};

void save_preprocessing(const Preprocessing& steps, const BundleWriter& bundle) {
  bundle.count("alignment", static_cast<size_t>(steps.alignment));
  bundle.flag("removes_floor", steps.removes_floor);
  bundle.number("log2_exponent", steps.log2_exponent);
  bundle.flag("smooths", steps.smooths);
}

Preprocessing load_preprocessing(const BundleReader& bundle) {
  const double log2_exponent = bundle.number("log2_exponent");
  require(log2_exponent >= -4 && log2_exponent <= 4, "its preprocessing has a power of 2^{}", log2_exponent);
  return {.alignment = static_cast<Alignment>(bundle.count("alignment", 0, static_cast<size_t>(Alignment::echo))),
          .removes_floor = bundle.flag("removes_floor"),
          .log2_exponent = static_cast<int>(log2_exponent),
          .smooths = bundle.flag("smooths")};
}

PartList load_part_list(const BundleReader& bundle, const PartContext& context) {
  PartList parts;
  for (size_t i = 0; i < bundle.count("parts", 1, kMostParts); ++i) {
    const BundleReader own = bundle.section(fmt::format("part{}", i));
    Ensemble part{&part_named(own.text("name"))};
    const size_t members = own.count("members", 1, kMostParts);
    const auto is_needed = [&](const Ensemble& earlier) {
      return earlier.kind->name == part.kind->traits.needs &&
             (earlier.kind->traits.holds_out == HoldsOut::by_exclusion || earlier.members.size() == members);
    };
    require(part.kind->traits.needs.empty() || std::ranges::any_of(parts, is_needed), "its part {} needs {}",
            part.kind->name, part.kind->traits.needs);
    for (size_t member = 0; member < members; ++member)
      part.members.push_back(part.kind->load(own.section(fmt::format("member{}", member)), context));
    parts.push_back(std::move(part));
  }
  return parts;
}

}  // namespace

Recognizer::Recognizer(Preprocessor preprocessor, std::vector<size_t> reference_labels, PartList parts,
                       Combiner combiner)
    : preprocessor_(std::move(preprocessor)),
      reference_labels_(std::move(reference_labels)),
      parts_(std::move(parts)),
      combiner_(std::move(combiner)) {}

Recognizer::Recognizer(const BundleReader& bundle, const RecognizerSizes& sizes)
    : preprocessor_(sizes.geometry, load_preprocessing(bundle.section("preprocessing"))),
      reference_labels_(bundle.indices("labels", sizes.reference_rows, sizes.classes)),
      parts_(load_part_list(bundle, {sizes, reference_labels_})),
      combiner_(Combiner::load(bundle, parts_.size(), sizes.classes)) {}

void Recognizer::save(const BundleWriter& bundle) const {
  save_preprocessing(preprocessor_.steps(), bundle.section("preprocessing"));
  bundle.indices("labels", reference_labels_);
  bundle.count("parts", parts_.size());
  for (size_t i = 0; i < parts_.size(); ++i) {
    const BundleWriter own = bundle.section(fmt::format("part{}", i));
    own.text("name", parts_[i].kind->name);
    own.count("members", parts_[i].members.size());
    for (size_t member = 0; member < parts_[i].members.size(); ++member)
      parts_[i].members[member]->save(own.section(fmt::format("member{}", member)));
  }
  combiner_.save(bundle);
}

void Recognizer::assess(const ProfileBatch& batch, Exclusion exclusion, std::span<Assessment> results,
                        AnyScratch& scratch) const {
  auto& work = scratch.get<CombiningWork>();
  EvidenceGatherer{preprocessor_, parts_, classes()}.gather(batch, exclusion, work.evidence, results, scratch);
  work.logits.resize(classes());
  for (size_t row = 0; row < results.size(); ++row) combiner_.combine(work.evidence, row, results[row], work.logits);
}

std::vector<Assessment> Recognizer::assess_rows(const ProfileBatch& batch, std::span<const size_t> rows,
                                                Exclusion exclusion) const {
  // Long chunks let more queries share each leaf of an index, and short ones keep all threads busy.
  const size_t longest = std::max<size_t>((size_t{1} << 18) / batch.amplitudes.columns(), 16);
  const size_t chunk = std::clamp<size_t>(rows.size() / 16, 16, longest);
  std::vector<Assessment> results(rows.size());
  parallel_chunks(rows.size(), chunk, [&](size_t begin, size_t end) {
    thread_local AnyScratch scratch;
    auto& gathered = scratch.get<ProfileStore>();
    gathered.gather(batch, rows.subspan(begin, end - begin));
    assess(gathered, exclusion.slice(begin, end), std::span(results).subspan(begin, end - begin), scratch);
  });
  return results;
}

// Of the last part that has any, since a later part refines what it needs of an earlier one.
Matrix Recognizer::features_of(ConstView amplitudes) const {
  Matrix preprocessed(amplitudes.rows(), amplitudes.columns());
  preprocessor_.apply(amplitudes, preprocessed);
  for (size_t i = parts_.size(); i-- > 0;) {
    if (std::optional<Matrix> features = parts_[i].members.front()->embed(preprocessed)) return std::move(*features);
  }
  return preprocessed;
}

Matrix Recognizer::embed(const ProfileBatch& batch) const {
  const std::vector<size_t> valid = valid_rows(batch.amplitudes);
  Matrix features(batch.rows(), features_of(Matrix(1, batch.amplitudes.columns(), 1)).columns());
  if (valid.size() < batch.rows()) std::ranges::fill(features.values(), NAN);
  parallel_chunks(valid.size(), 96, [&](size_t begin, size_t end) {
    const std::span<const size_t> rows = std::span(valid).subspan(begin, end - begin);
    const bool are_a_run = rows.back() - rows.front() + 1 == rows.size();
    const Matrix some = are_a_run ? features_of(batch.amplitudes.slice(rows.front(), rows.back() + 1))
                                  : features_of(gather(batch.amplitudes, rows));
    for (size_t i = 0; i < rows.size(); ++i) std::ranges::copy(some[i], features[rows[i]].begin());
  });
  return features;
}

ConstView Recognizer::reference_features() const {
  for (const Ensemble& part : parts_) {
    if (const ConstView features = part.members.front()->reference_features(); !features.empty()) return features;
  }
  return {};
}

// The first part that holds any holds the most.
std::string_view Recognizer::reference_contents() const {
  for (const Ensemble& part : parts_) {
    if (const std::string_view contents = part.members.front()->reference_contents(); !contents.empty())
      return contents;
  }
  return "";
}

bool Recognizer::finds_neighbors() const {
  return std::ranges::any_of(parts_, [](const Ensemble& part) { return part.members.front()->finds_neighbors(); });
}

size_t Recognizer::memory_bytes() const {
  size_t bytes = 0;
  for (const Ensemble& part : parts_) {
    for (const auto& member : part.members) bytes += member->memory_bytes();
  }
  return bytes;
}

}  // namespace hrrp
