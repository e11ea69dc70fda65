// What only C++ can time: one profile's latency, t-SNE, and each instruction set.
// It runs in the folder that bench/run.py has filled.

#include <benchmark/benchmark.h>

#include <chrono>

#include "commands/command.h"
#include "core/statistics.h"
#include "decision/session.h"
#include "experiment/tsne.h"
#include "interfaces.h"
#include "kernels/targets.h"
#include "model/model_file.h"
#include "nn/training.h"

namespace hrrp {
namespace {

const Dataset& test_rows() {
  static const Dataset data = commands::DataFiles{{"test.npz"}}.read_labelled(silent_monitor());
  return data;
}

const TrainedModel& published_model() {
  static const TrainedModel model = load_model(Path("boundary.hrrp"));
  return model;
}

void one_profile(benchmark::State& state, const char* path) {
  const TrainedModel model = load_model(Path(path));
  Session session(model, {});
  std::vector<double> seconds;
  while (state.KeepRunning()) {
    const auto start = std::chrono::steady_clock::now();
    benchmark::DoNotOptimize(session.predict(test_rows().amplitudes[seconds.size() * 7919 % test_rows().rows()]));
    seconds.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  state.counters["mean"] = mean(seconds);
  state.counters["p99"] = quantile(seconds, 0.99);
}

void map_features(benchmark::State& state) {
  const Dataset sample = test_rows().select(evenly_spaced(all_rows(test_rows().rows()), 1800));
  const Matrix features = published_model().recognizer().embed(sample.profiles());
  while (state.KeepRunning()) benchmark::DoNotOptimize(tsne(features));
}

void train_one_epoch(const Matrix& profiles, const Dataset& data) {
  const auto example = [&](size_t row, Random& /*random*/, std::span<float> input) {
    std::ranges::copy(profiles[row], input.begin());
    return data.labels.codes()[row];
  };
  nn::train_classifier({.input = {profiles.columns(), 1},
                        .classes = data.labels.names().size(),
                        .loss = "ring",
                        .schedule = {1},
                        .rows = all_rows(data.rows()),
                        .example = example},
                       Random(0), silent_monitor());
}

void on_target(benchmark::State& state, const std::string& target, const std::string& work) {
  const Dataset& data = test_rows();
  const Recognizer& recognizer = published_model().recognizer();
  const Matrix input =
      work == "search" ? recognizer.embed(data.profiles()) : recognizer.preprocessor().apply(data.amplitudes);
  const kernels::TargetOverride held(target);
  while (state.KeepRunning()) {
    if (work == "training") train_one_epoch(input, data);
    if (work == "features") recognizer.embed(data.profiles());
    if (work == "search") NeighborIndex(Matrix(recognizer.reference_features())).search(input, 5);
  }
  state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(data.rows()));
}

}  // namespace
}  // namespace hrrp

int main(int count, char** arguments) {
  benchmark::RegisterBenchmark("one boundary", hrrp::one_profile, "boundary.hrrp")->Iterations(20'000);
  benchmark::RegisterBenchmark("one auto", hrrp::one_profile, "auto.hrrp")->Iterations(20'000);
  benchmark::RegisterBenchmark("tsne", hrrp::map_features)->Iterations(1);
  for (const std::string& target : hrrp::kernels::available_targets()) {
    if (target == "EMU128" || target == "SCALAR") continue;
    for (const std::string work : {"training", "features", "search"}) {
      benchmark::RegisterBenchmark(std::string(work).append(" on ").append(target).c_str(), hrrp::on_target, target,
                                   work)
          ->UseRealTime()
          ->Iterations(2);
    }
  }
  hrrp::register_interface_benchmarks();
  benchmark::Initialize(&count, arguments);
  benchmark::RunSpecifiedBenchmarks();
}
