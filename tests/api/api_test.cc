#include <thread>

#include "archive/byte_source.h"
#include "archive/npy.h"
#include "core/parallel.h"
#include "hrrp/hrrp.h"
#include "support/profiles.h"
#include "support/support.h"

namespace {

thread_local std::size_t allocations = 0;

}  // namespace

// The sanitizers bring their own allocator.
#ifndef HRRP_SANITIZED
extern "C" {
// NOLINTBEGIN: glibc's own names.
void* __libc_malloc(std::size_t);
void* __libc_memalign(std::size_t, std::size_t);

void* malloc(std::size_t bytes) {
  ++allocations;
  return __libc_malloc(bytes);
}

void* aligned_alloc(std::size_t alignment, std::size_t bytes) {
  ++allocations;
  return __libc_memalign(alignment, bytes);
}
// NOLINTEND
}
#endif

namespace hrrp {
namespace {

// On one thread, since ThreadSanitizer cannot see how oneTBB synchronises.
Model saved_model(const std::string& name) {
  const std::string bytes = open_bytes(Path(HRRP_SAVED_MODELS) / (name + ".hrrp"))->read_all();
  std::optional<Model> model;
  with_threads(1, [&] { model = Model::from_bytes(std::as_bytes(std::span(bytes))); });
  return model.value();  // NOLINT(bugprone-unchecked-optional-access)
}

Array saved_array(const std::string& file, const std::string& name) {
  const std::unique_ptr<Archive> archive = open_npz(ZipReader(Path(HRRP_SAVED_MODELS) / file));
  return archive->read(*archive->find(name));
}

class Api : public testing::TestWithParam<std::string> {
 protected:
  Model model_ = saved_model(GetParam());
  Buffer<float> values_ = saved_array("profiles.npz", "X").floats();
  ConstView profiles_{values_.data(), values_.size() / model_.cells(), model_.cells()};
};

INSTANTIATE_TEST_SUITE_P(OneTarget, Api, testing::Values("auto", "boundary"),
                         [](const auto& test) { return test.param; });

TEST_P(Api, EightThreadsShareAModel) {
  const auto scores = [&] {
    Workspace workspace(model_, {.dwell = 3});
    std::vector<double> all(profiles_.rows());
    for (size_t row = 0; row < all.size(); ++row) all[row] = workspace.predict(profiles_[row]).score;
    return all;
  };
  std::vector<std::vector<double>> results(8);
  {
    std::vector<std::jthread> threads;
    threads.reserve(results.size());
    for (std::vector<double>& result : results) threads.emplace_back([&] { result = scores(); });
  }
  EXPECT_THAT(results, testing::Each(scores()));
}

TEST_P(Api, APredictionAllocatesNothingAndNeverThrows) {
  const size_t at_start = allocations;
  Workspace workspace(model_, {.dwell = 4});
  const std::vector<Complex> complex(profiles_[0].begin(), profiles_[0].end());
  const std::vector<float> constant(model_.cells(), 1);
  const std::vector<float> negative(model_.cells(), -1);
  const size_t before = allocations;
  for (size_t row = 0; row < profiles_.rows(); ++row) workspace.predict(profiles_[row]);
  workspace.start_recording();
  const std::array verdicts{workspace.predict(constant).verdict, workspace.predict(negative).verdict,
                            workspace.predict(profiles_[0].first(5)).verdict};
  const double score = workspace.predict(complex).score;
  EXPECT_EQ(allocations, before);
  EXPECT_THAT(verdicts, ElementsAre(Verdict::unknown, Verdict::invalid, Verdict::invalid));
  EXPECT_TRUE(std::isfinite(score));
#ifdef HRRP_SANITIZED
  EXPECT_EQ(before, at_start);
#else
  EXPECT_GT(before, at_start) << "the counter does not work";
#endif
}

// Two classes that differ in level, as frames of two complex chirps.
struct Frames {
  explicit Frames(std::uint64_t seed) {
    const Dataset data = peaked_profiles({160}, {32}, seed);
    for (size_t row = 0; row < data.rows(); ++row) {
      labels.emplace_back(row < 80 ? "quiet" : "loud");
      groups.push_back(data.groups.name_at(row));
      for (size_t i = 0; i < 64; ++i) values.emplace_back(data.amplitudes[row][i % 32] * (row < 80 ? 1.0F : 3.0F));
    }
  }

  Profiles profiles() const {
    Profiles all(values);
    all.groups = groups;
    all.encoding.chirps = 2;
    return all;
  }

  std::vector<Complex> values;
  std::vector<std::string> labels;
  std::vector<std::string> groups;
};

TEST(Library, TrainsPredictsCalibratesAndUpdates) {
  const Frames seen(1);
  const Frames unseen(2);
  const auto [model, summary] = train(seen.profiles(), seen.labels);
  EXPECT_THAT(summary.relies_on, testing::Contains("level"));
  EXPECT_THAT(summary.class_rows, ElementsAre(80, 80));
  EXPECT_EQ(model.chirps(), 2);
  EXPECT_EQ(model.embed(unseen.profiles()).values.size(), 160 * model.embed(unseen.profiles()).size);

  const std::vector<Prediction> batch = model.predict(unseen.profiles(), {.probabilities = true});
  Workspace workspace(Model::from_bytes(model.to_bytes()), {.probabilities = true});
  for (size_t row = 0; row < batch.size(); ++row) {
    const size_t before = allocations;
    const Prediction alone = workspace.predict(std::span(unseen.values).subspan(64 * row, 64));
    ASSERT_EQ(allocations, before);
    ASSERT_EQ(alone.nearest, unseen.labels[row]);
    ASSERT_EQ(alone.score, batch[row].score);
    ASSERT_THAT(alone.probabilities, testing::ElementsAreArray(batch[row].probabilities));
  }
  EXPECT_EQ(calibrate(model, unseen.profiles(), unseen.labels).summary.threshold_source, ThresholdSource::new_rows);
  EXPECT_THAT(update(model, unseen.profiles(), unseen.labels).summary.class_rows, ElementsAre(160, 160));
  EXPECT_THAT(forget(model, {"loud"}).model.classes(), ElementsAre("quiet"));
}

TEST(Library, CanBeCancelledAndNamesOptionsAsItsHeaderDoes) {
  const Frames seen(1);
  EXPECT_THROW(train(seen.profiles(), seen.labels, {}, [](std::string_view, size_t done, size_t) { return done < 2; }),
               Cancelled);
  EXPECT_ERROR(train(seen.profiles(), seen.labels, {.max_bank = 3}), "max_bank is at least 32");
  EXPECT_ERROR(train(seen.profiles(), std::span(seen.labels).first(7)), "do not make 7 profiles");
}

TEST(Workspace, SeparatesAScene) {
  const Model model = saved_model("auto-scenes");
  const Buffer<Complex> sum = saved_array("scenes.npz", "sum").complexes();
  const Buffer<Complex> diff = saved_array("scenes.npz", "diff").complexes();
  const std::vector<double> boxes = saved_array("scenes.npz", "target_box").doubles();
  Workspace workspace(model);
  const std::span<const Prediction> targets = workspace.separate(
      {std::span(sum).first(model.cells()), std::span(diff).first(model.cells()),
       saved_array("scenes.npz", "range_m").doubles()[0], saved_array("scenes.npz", "slope").doubles()[0]});
  ASSERT_EQ(targets.size(), 2);
  EXPECT_NEAR(targets[0].range_m, std::min(boxes[0], boxes[4]), 6);
  EXPECT_EQ(workspace.predict(std::span(sum).first(model.cells())).verdict, Verdict::invalid);
  EXPECT_ERROR(Workspace(saved_model("boundary")).separate({}), "no monopulse scene");
}

}  // namespace
}  // namespace hrrp
