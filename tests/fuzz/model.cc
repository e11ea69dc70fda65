#include "decision/scene_session.h"
#include "decision/session.h"
#include "fuzz/fuzz.h"
#include "model/model_file.h"

namespace {

std::vector<hrrp::ZipEntry> entries_of(const std::string& name) {
  const hrrp::ZipReader zip(hrrp::Path(HRRP_SAVED_MODELS) / (name + ".hrrp"));
  std::vector<hrrp::ZipEntry> entries;
  for (const std::string& entry : zip.names()) entries.push_back({entry, zip.open(entry)->read_all()});
  return entries;
}

}  // namespace

// The bytes are a manifest, which goes with the arrays of the saved model whose kind it names.
void parse(std::span<const std::byte> bytes) {
  static std::array models{std::pair("two-view", entries_of("auto")), std::pair("unmixing", entries_of("auto-scenes")),
                           std::pair("segments", entries_of("pi-dbscan")),
                           std::pair("nearest-profiles", entries_of("auto-2")), std::pair("", entries_of("boundary"))};
  const std::string manifest(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  std::vector<hrrp::ZipEntry>& entries = std::ranges::find_if(models, [&](const auto& model) {
                                           return manifest.find(model.first) != std::string::npos;
                                         })->second;
  entries.front().head = manifest;
  const std::string zip = hrrp::zip_to_bytes(entries);
  const hrrp::TrainedModel model = hrrp::model_from_bytes(std::as_bytes(std::span(zip)));
  if (!model.separates_targets()) {
    const hrrp::Session predicts_once(model, {});
    return;
  }
  std::vector<hrrp::Complex> cells(100, 1);
  std::fill_n(cells.begin() + 30, 30, 30);
  hrrp::SceneSession(model, {}).separate(cells, cells, 100, 30, 1);
}
