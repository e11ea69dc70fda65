#pragma once

#include <istream>
#include <string>
#include <vector>

#include "core/monitor.h"
#include "decision/session.h"
#include "formats/csv_dialect.h"

namespace hrrp::commands {

/// Profiles that arrive one by one, as lines of text or as raw float32 or complex64, in constant memory.
class ProfileStream {
 public:
  ProfileStream(std::istream& input, std::string format, Session& session, Monitor& monitor);

  /// The decision for the next profile, or nothing at the end. One that cannot be read is invalid, with a warning.
  std::optional<RowPrediction> next();

 private:
  std::optional<RowPrediction> next_line();
  std::optional<RowPrediction> next_record();
  /// Whether it names each value, or numbers them from 0 as pandas does.
  bool is_header(std::string_view line) const;
  RowPrediction decide_line(std::string_view line);
  RowPrediction decide(bool is_complex);

  std::istream& input_;
  std::string format_;
  Session& session_;
  Monitor& monitor_;
  std::string line_;
  size_t line_number_ = 0;
  CsvDialect dialect_;
  std::vector<std::string_view> fields_;
  std::vector<float> reals_;
  std::vector<Complex> complexes_;
};

}  // namespace hrrp::commands
