#include "commands/outputs.h"

#include <algorithm>
#include <array>
#include <fstream>

#include "core/error.h"
#include "core/text.h"
#include "model/model_file.h"

namespace hrrp::commands {
namespace {

// A report's list of its files has no extension, and is told by its name.
constexpr std::array<std::string_view, 6> kNeverRecordings{".hrrp", ".html", ".htm", ".svg", ".tex", ".contents"};

// Those that tell another program, or this one, how to open a file.
constexpr std::string_view kWellKnownExtensions =
    ".arff .arrow .bz2 .csv .db .doc .docx .feather .gz .h5 .hdf .hdf5 .hrrp .htm .html .ipynb .joblib .jpeg .jpg "
    ".json .jsonl .keras .m .mat .md .nc .ndjson .npy .npz .ods .onnx .parquet .pb .pdf .pickle .pkl .png .pt .pth .py "
    ".rds .s1p .s2p .s3p .s4p .safetensors .sqlite .svg .tar .tex .tflite .tgz .toml .ts .tsv .txt .wav .xls .xlsm "
    ".xlsx "
    ".xml .xz .yaml .yml .zip .zst";

std::string ending_of(const Path& path) {
  return lower_case((path.has_extension() ? path.extension() : path.filename()).string());
}

bool starts_as_predictions(const Path& path) {
  constexpr std::string_view kHeader = "row,label,nearest,score,p_value,";
  std::string start(kHeader.size(), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  std::ranges::replace(start, '\t', ',');
  return start == kHeader;
}

// The runs that `compare` keeps are named by a hash, and it makes a damaged one again.
bool is_kept_run(const Path& path) { return path.extension() == ".zip" && path.parent_path().filename() == "runs"; }

void refuse_if_recording(const Path& path) {
  require(std::ranges::count(kNeverRecordings, ending_of(path)) > 0 || is_kept_run(path) ||
              starts_as_predictions(path) || is_model_file(path),
          "{} exists, and is not an unchanged output of this command, so it may hold recordings; choose another name, "
          "or give --force to replace it",
          path.string());
}

}  // namespace

OutputRule sparing_recordings(OutputKind kind, bool force) {
  return {kind, force ? [](const Path&) {} : refuse_if_recording};
}

void require_extension(const Path& path, std::string_view content, std::initializer_list<std::string_view> allowed) {
  const std::string extension = lower_case(path.extension().string());
  require(std::ranges::count(allowed, extension) > 0 ||
              std::ranges::count(split(kWellKnownExtensions, ' '), extension) == 0,
          "cannot write {}: {} would not be a {} file; end the name with {}, or give --force", path.string(), content,
          extension, fmt::join(allowed, ", "));
}

}  // namespace hrrp::commands
