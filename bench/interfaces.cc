// The C++ column of bench/interfaces.py, through the installed interface. It reads the folders that the script fills.

#include "interfaces.h"

#include <benchmark/benchmark.h>

#include <fmt/format.h>
#include <map>

#include "data/labels.h"
#include "formats/registry.h"
#include "hrrp/hrrp.h"

namespace hrrp {
namespace {

// The arrays of one file, as a caller would hold them.
struct Rows {
  explicit Rows(const Path& path) {
    for (auto& [name, array] : read_variables(path, silent_monitor())) {
      if (name == "y") labels = canonical_names(array);
      if (name == "group") groups = canonical_names(array);
      if (name != "X") continue;
      shape = array.shape;
      if (array.kind() == Kind::complex) {
        samples = std::move(array).complexes();
      } else {
        amplitudes = std::move(array).floats();
      }
    }
  }

  Profiles profiles() const {
    Profiles all = samples.empty() ? Profiles(std::span(amplitudes)) : Profiles(std::span(samples));
    all.groups = groups;
    return all;
  }

  Shape shape;
  Buffer<float> amplitudes;
  Buffer<Complex> samples;
  std::vector<std::string> labels;
  std::vector<std::string> groups;
};

void time_work(benchmark::State& state, const Path& folder, const std::string& work) {
  const Model model = Model::load(folder / "model.hrrp");
  const Model framed = Model::load(folder / "frames.hrrp");
  const Rows seen(folder / "train.npz");
  const Rows test(folder / "test.npz");
  const Rows known(folder / "known.npz");
  const Rows added(folder / "new.npz");
  const Rows frames(folder / "room/train.npz");
  const Rows empty(folder / "room/background.npz");
  Profiles raw = frames.profiles();
  raw.channels = frames.shape[2];
  raw.encoding = {
      .domain = Domain::beat, .chirps = frames.shape[1], .background = {empty.samples.begin(), empty.samples.end()}};
  const std::map<std::string, std::function<void()>> works{
      {"train", [&] { train(seen.profiles(), seen.labels); }},
      {"update", [&] { update(model, added.profiles(), added.labels); }},
      {"forget", [&] { forget(model, {model.classes().front()}); }},
      {"calibrate", [&] { calibrate(model, known.profiles(), known.labels); }},
      {"probabilities", [&] { model.predict(test.profiles(), {.probabilities = true}); }},
      {"train on frames", [&] { train(raw, frames.labels); }},
      {"predict frames", [&] { framed.predict(frames.profiles()); }}};
  while (state.KeepRunning()) works.at(work)();
}

}  // namespace

void register_interface_benchmarks() {
  for (const std::string folder : {"small", "large"}) {
    for (const std::string work :
         {"train", "update", "forget", "calibrate", "probabilities", "train on frames", "predict frames"})
      benchmark::RegisterBenchmark(fmt::format("{} {}", folder, work).c_str(), time_work, folder, work)->UseRealTime();
  }
}

}  // namespace hrrp
