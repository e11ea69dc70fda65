#pragma once

#include <string>
#include <vector>

#include "archive/array.h"
#include "decision/decision.h"

namespace hrrp::commands {

/// The columns that `predict` writes. The model must outlive it.
class PredictionTable {
 public:
  /// In a table of text, an index that is absent is an empty field.
  PredictionTable(const TrainedModel& model, bool explains, bool has_probabilities, bool is_text);

  /// `shares` are those of an `Explanation`, if the table has any.
  void add(const RowPrediction& prediction, size_t row, const std::string& file, size_t file_row,
           std::span<const float> shares = {});
  bool has_shares() const { return has_shares_; }
  size_t lines() const { return columns_.front().second.shape[0]; }
  std::vector<NamedArray> arrays() const;
  void clear();

 private:
  template <class Values>
  void put(std::string_view name, typename Values::value_type value, size_t number = 0);
  void put_shares(std::span<const float> shares);
  void put_index(std::string_view name, std::optional<size_t> index, size_t number = 0);

  const TrainedModel& model_;
  bool explains_;
  bool has_shares_;
  bool has_probabilities_;
  bool is_text_;
  Matrix shares_;  // One array, where the table is not text.
  std::vector<std::pair<std::string, Array>> columns_;
  size_t next_ = 0;
};

}  // namespace hrrp::commands
