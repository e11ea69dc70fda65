#include "commands/prediction_table.h"

#include <cmath>

#include "core/error.h"
#include "decision/explanation.h"

namespace hrrp::commands {
namespace {

using Texts = std::vector<std::string>;

}  // namespace

PredictionTable::PredictionTable(const TrainedModel& model, bool explains, bool has_probabilities, bool is_text)
    : model_(model),
      explains_(explains),
      has_shares_(explains && can_explain(model)),
      has_probabilities_(has_probabilities),
      is_text_(is_text) {
  require(!explains || model.references.size() > 0,
          "--explain lists the nearest training rows, and this model keeps none");
  add({}, 0, "", 0);  // Names the columns.
  clear();
}

template <class Values>
void PredictionTable::put(std::string_view name, typename Values::value_type value, size_t number) {
  if (next_ == columns_.size()) {
    columns_.emplace_back(number == 0 ? std::string(name) : fmt::format("neighbor{}_{}", number, name),
                          Array{{0}, Values()});
  }
  Array& column = columns_[next_++].second;
  std::get<Values>(column.values).push_back(std::move(value));
  ++column.shape[0];
}

void PredictionTable::put_index(std::string_view name, std::optional<size_t> index, size_t number) {
  if (is_text_) {
    put<Texts>(name, index ? std::to_string(*index) : "", number);
  } else {
    put<Buffer<double>>(name, index ? static_cast<double>(*index) : RowPrediction::kNone, number);
  }
}

void PredictionTable::put_shares(std::span<const float> shares) {
  const auto [cells, channels] = model_.format.geometry;
  if (!is_text_) shares_.resize(shares_.rows() + 1, cells * channels);
  for (size_t i = 0; i < cells * channels; ++i) {
    const float value = shares.empty() ? NAN : shares[i];
    if (!is_text_) {
      shares_[shares_.rows() - 1][i] = value;
    } else if (next_ < columns_.size()) {
      put<Buffer<float>>("", value);
    } else {
      put<Buffer<float>>(channels == 1 ? fmt::format("share_{}", i) : fmt::format("share_{}_{}", i / cells, i % cells),
                         value);
    }
  }
}

void PredictionTable::add(const RowPrediction& prediction, size_t row, const std::string& file, size_t file_row,
                          std::span<const float> shares) {
  next_ = 0;
  put<Buffer<std::int64_t>>("row", static_cast<std::int64_t>(row));
  put<Texts>("label", std::string(prediction.label(model_)));
  put<Texts>("nearest", std::string(prediction.nearest_label(model_)));
  put<Buffer<double>>("score", prediction.score);
  put<Buffer<double>>("p_value", prediction.p_value);
  if (model_.separates_targets()) {
    put_index("target", prediction.is_scored() ? std::optional(prediction.target) : std::nullopt);
    put<Buffer<double>>("range_m", std::round(1e3 * prediction.range_m) / 1e3);
    put<Buffer<double>>("cross_range_m", std::round(1e3 * prediction.cross_range_m) / 1e3);
  }
  put<Texts>("file", file);
  put<Buffer<std::int64_t>>("file_row", static_cast<std::int64_t>(file_row));
  put<Buffer<double>>("snr_db", std::round(10 * prediction.snr_db) / 10);
  for (size_t c = 0; has_probabilities_ && c < model_.classes.size(); ++c) {
    put<Buffer<float>>(next_ == columns_.size() ? "probability_" + model_.classes[c] : "",
                       prediction.probabilities.empty() ? NAN : prediction.probabilities[c]);
  }
  for (size_t i = 0; explains_ && i < prediction.neighbors.size(); ++i) {
    const ReferenceOrigin& references = model_.references;
    const auto [distance, at] = prediction.neighbors[i];
    const bool found = std::isfinite(distance);
    put<Texts>("file", found ? references.file_names[references.files[at]] : "", i + 1);
    put_index("row", found ? std::optional(references.rows[at]) : std::nullopt, i + 1);
    put<Texts>("class", found ? model_.classes[references.classes[at]] : "", i + 1);
    put<Buffer<float>>("distance", found ? distance : NAN, i + 1);
  }
  if (has_shares_) put_shares(shares);
}

std::vector<NamedArray> PredictionTable::arrays() const {
  std::vector<NamedArray> arrays;
  arrays.reserve(columns_.size());
  for (const auto& [name, column] : columns_) arrays.push_back(named(name, column));
  if (has_shares_ && !is_text_) arrays.push_back(named("share", shares_));
  return arrays;
}

void PredictionTable::clear() {
  shares_.resize(0, shares_.columns());
  for (auto& [name, column] : columns_) {
    std::visit([](auto& values) { values.clear(); }, column.values);
    column.shape[0] = 0;
  }
}

}  // namespace hrrp::commands
