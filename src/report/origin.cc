#include "report/origin.h"

#include <numeric>

#include "core/text.h"
#include "experiment/folds.h"
#include "recipes/options.h"
#include "signal/encoding_text.h"

namespace hrrp::report {
namespace {

// A folder that all of them share is named once.
std::string files_in_words(const std::vector<std::string>& files) {
  constexpr size_t kNamedFiles = 8;
  const std::vector<std::string> names = without_shared_folder(files);
  const std::string folder = files[0].substr(0, files[0].size() - names[0].size());
  return listed(names, kNamedFiles) + (folder.empty() ? "" : " in " + folder);
}

}  // namespace

std::string describe_format(const DataFormat& format) {
  std::string text = counted(format.geometry.cells, "cell");
  if (format.grid.cell_m > 0) text += fmt::format(" of {:.4g} m", format.grid.cell_m);
  if (format.geometry.channels > 1) text += fmt::format(" in {} channels", format.geometry.channels);
  if (const std::string steps = text_of(format.encoding); !steps.empty()) text += ", read with " + steps;
  return text;
}

void add_origin(std::string name, const Dataset& data, Document& document) {
  document.origin.emplace_back(
      std::move(name), fmt::format("{}: {} of {}", data.files.any() ? files_in_words(data.files.names()) : "In memory",
                                   counted(data.rows(), "row"), describe_format(data.format)));
}

void add_origin(const TrainedModel& model, const Dataset& test, Document& document) {
  std::vector<std::string> files = model.references.file_names;
  std::erase(files, "");
  add_origin("Test", test, document);
  document.origin.emplace_back(
      "Split",
      fmt::format("All of these rows test a model that was trained before, on {}{}",
                  counted(std::reduce(model.summary.class_rows.begin(), model.summary.class_rows.end()), "row"),
                  files.empty() ? "" : " of " + files_in_words(files)));
  document.origin.emplace_back("Training",
                               fmt::format("{}, by hrrp {}", command_line_of(model.options), model.version));
}

}  // namespace hrrp::report
