#include "profiles/recognizer.h"

#include <algorithm>

#include "core/error.h"
#include "core/parallel.h"
#include "profiles/conditioning_choice.h"

namespace hrrp {
namespace {

constexpr size_t kMostParts = 64;

struct ConditioningWork {
  ProfileStore profiles;
  std::vector<float> values;
};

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

PartList load_part_list(const BundleReader& bundle, const RecognizerSizes& sizes, const ReferenceSet& references,
                        const Preprocessor& preprocessor) {
  PartList parts;
  for (size_t i = 0; i < bundle.count("parts", 1, kMostParts); ++i) {
    const BundleReader own = bundle.section(fmt::format("part{}", i));
    Ensemble part{&part_named(own.text("name"))};
    require(find_part(parts, part.kind->name) == nullptr, "it has the part {} twice", part.kind->name);
    const PartTraits& traits = part.kind->traits;
    const size_t members = own.count("members", 1, traits.holds_out == HoldsOut::by_exclusion ? 1 : kMostParts);
    const Ensemble* needed = find_part(parts, traits.needs);
    require(traits.needs.empty() || (needed != nullptr && (needed->kind->traits.holds_out == HoldsOut::by_exclusion ||
                                                           needed->members.size() == members)),
            "its part {} needs {}", part.kind->name, traits.needs);
    for (size_t member = 0; member < members; ++member) {
      part.members.push_back(part.kind->load(own.section(fmt::format("member{}", member)),
                                             {sizes, references, preprocessor, parts, member}));
    }
    parts.push_back(std::move(part));
  }
  return parts;
}

}  // namespace

Recognizer::Recognizer(Preprocessor preprocessor, ReferenceSet references, PartList parts, Combiner combiner)
    : preprocessor_(std::move(preprocessor)),
      references_(std::move(references)),
      parts_(std::move(parts)),
      combiner_(std::move(combiner)) {}

Recognizer::Recognizer(const BundleReader& bundle, const RecognizerSizes& sizes)
    : conditioning_(load_conditioning(bundle.section("conditioning"), sizes.geometry)),
      preprocessor_(conditioning_.geometry_after(sizes.geometry), load_preprocessing(bundle.section("preprocessing"))),
      references_(ReferenceSet::load(bundle.section("references"), preprocessor_.geometry().size(), sizes.classes,
                                     sizes.reference_rows)),
      parts_(load_part_list(bundle, {preprocessor_.geometry(), sizes.classes, sizes.reference_rows}, references_,
                            preprocessor_)),
      combiner_(Combiner::load(bundle, parts_.size(), sizes.classes)) {}

void Recognizer::save(const BundleWriter& bundle) const {
  save_conditioning(conditioning_, bundle.section("conditioning"));
  save_preprocessing(preprocessor_.steps(), bundle.section("preprocessing"));
  references_.save(bundle.section("references"));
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

Cues Recognizer::find_cues() const {
  Cues cues{.position = preprocessor_.steps().alignment == Alignment::none};
  for (const Ensemble& part : parts_) {
    for (const auto& member : part.members) cues = cues | member->cues();
  }
  return cues;
}

ProfileBatch Recognizer::conditioned(const ProfileBatch& batch, AnyScratch& scratch) const {
  require(
      batch.has_phase() || batch.rows() == 0 || !uses_phase(),
      "the model relies on the phase of the cells, and these values have none. Give complex values at the model's own "
      "cell size, or train on amplitudes");
  if (conditioning_.is_identity()) return batch;
  auto& [profiles, values] = scratch.get<ConditioningWork>();
  condition(conditioning_, batch, preprocessor_.geometry().channels, profiles, values);
  return profiles;
}

void Recognizer::assess(const ProfileBatch& batch, Exclusion exclusion, std::span<Assessment> results,
                        AnyScratch& scratch, View logits) const {
  auto& work = scratch.get<CombiningWork>();
  EvidenceGatherer{preprocessor_, parts_, classes()}.gather(conditioned(batch, scratch), exclusion, work.evidence,
                                                            results, scratch);
  work.logits.resize(classes());
  for (size_t row = 0; row < results.size(); ++row) {
    const std::span<float> own = logits.empty() ? std::span(work.logits) : logits[row];
    combiner_.write_logits(work.evidence, row, own);
    combiner_.combine(work.evidence, row, own, results[row]);
  }
}

std::vector<Assessment> Recognizer::assess_rows(const ProfileBatch& batch, std::span<const size_t> rows,
                                                Exclusion exclusion, View logits) const {
  // Long chunks let more queries share each leaf of an index, and short ones keep all threads busy.
  const size_t longest = std::max<size_t>((size_t{1} << 18) / std::max(batch.amplitudes.columns(), classes()), 16);
  const size_t chunk = std::clamp<size_t>(rows.size() / 16, 16, longest);
  std::vector<Assessment> results(rows.size());
  parallel_chunks(rows.size(), chunk, [&](size_t begin, size_t end) {
    thread_local AnyScratch scratch;
    auto& gathered = scratch.get<ProfileStore>();
    gathered.gather(batch, rows.subspan(begin, end - begin));
    assess(gathered, exclusion.slice(begin, end), std::span(results).subspan(begin, end - begin), scratch,
           logits.empty() ? View() : logits.slice(begin, end));
  });
  return results;
}

// Of the last part that has any, since the list ends with those that see the most.
Matrix Recognizer::features_of(const ProfileBatch& given) const {
  thread_local AnyScratch scratch;
  const ProfileBatch batch = conditioned(given, scratch);
  Matrix preprocessed(batch.rows(), batch.amplitudes.columns());
  preprocessor_.apply(batch.amplitudes, preprocessed);
  for (size_t i = parts_.size(); i-- > 0;) {
    if (std::optional<Matrix> features = parts_[i].members.front()->embed(batch, preprocessed))
      return std::move(*features);
  }
  return preprocessed;
}

Matrix Recognizer::embed(const ProfileBatch& batch) const {
  const Matrix ones(1, 2 * batch.amplitudes.columns(), 1);
  Matrix features(batch.rows(), features_of({{ones.data(), 1, batch.amplitudes.columns()}, ones}).columns());
  parallel_chunks(batch.rows(), 96, [&](size_t begin, size_t end) {
    const ProfileBatch some = batch.slice(begin, end);
    const std::vector<size_t> valid = valid_rows(some.amplitudes);
    const bool all_are_valid = valid.size() == some.rows();
    ProfileStore gathered;
    if (!all_are_valid) {
      std::ranges::fill(features.slice(begin, end).values(), NAN);
      gathered.gather(some, valid);
    }
    if (valid.empty()) return;
    const Matrix found = features_of(all_are_valid ? some : ProfileBatch(gathered));
    for (size_t i = 0; i < valid.size(); ++i) std::ranges::copy(found[i], features[begin + valid[i]].begin());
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
  size_t bytes = references_.memory_bytes();
  for (const Ensemble& part : parts_) {
    for (const auto& member : part.members) bytes += member->memory_bytes();
  }
  return bytes;
}

}  // namespace hrrp
