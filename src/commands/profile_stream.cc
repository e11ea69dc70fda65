#include "commands/profile_stream.h"

#include <limits>

#include "core/error.h"
#include "core/text.h"

namespace hrrp::commands {

ProfileStream::ProfileStream(std::istream& input, std::string format, Session& session, Monitor& monitor)
    : input_(input),
      format_(std::move(format)),
      session_(session),
      monitor_(monitor),
      line_(128 * session.values_per_profile(), '\0'),
      reals_(session.values_per_profile()),
      complexes_(session.values_per_profile()) {}

std::optional<RowPrediction> ProfileStream::next() { return format_ == "text" ? next_line() : next_record(); }

RowPrediction ProfileStream::decide(bool is_complex) {
  return is_complex ? session_.predict(complexes_) : session_.predict(reals_);
}

std::optional<RowPrediction> ProfileStream::next_record() {
  const bool is_complex = format_ == "complex64";
  const std::span<std::byte> bytes =
      is_complex ? std::as_writable_bytes(std::span(complexes_)) : std::as_writable_bytes(std::span(reals_));
  if (input_.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes))) return decide(is_complex);
  require(input_.gcount() == 0, "standard input ended {} bytes into a profile of {} bytes", input_.gcount(),
          bytes.size());
  return std::nullopt;
}

std::optional<RowPrediction> ProfileStream::next_line() {
  while (input_.getline(line_.data(), std::ssize(line_)) || input_.gcount() > 0) {
    ++line_number_;
    const bool too_long = input_.fail();
    const std::string_view line =
        trim(without_byte_order_mark({line_.data(), static_cast<size_t>(input_.gcount()) - (input_.good() ? 1 : 0)}));
    if (too_long) {
      input_.clear();
      input_.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
    }
    if (!too_long && (line.empty() || (line_number_ == 1 && is_header(line)))) continue;
    try {
      require(!too_long, "it is far too long for {} values; for raw values give --stdin float32", reals_.size());
      return decide_line(line);
    } catch (const Error& error) {
      monitor_.warn(fmt::format("line {}: {}", line_number_, error.what()));
      return RowPrediction();
    }
  }
  return std::nullopt;
}

bool ProfileStream::is_header(std::string_view line) const {
  return std::ranges::any_of(std::string_view(",;\t "), [&](char separator) {
    const CsvDialect dialect{separator};
    const std::vector<std::string_view> names = dialect.split(line);
    return names.size() == reals_.size() && std::ranges::all_of(all_rows(names.size()), [&](size_t i) {
             return names[i] == std::to_string(i) || (!names[i].empty() && !dialect.number(names[i]) &&
                                                      std::isalpha(static_cast<unsigned char>(names[i][0])) != 0);
           });
  });
}

RowPrediction ProfileStream::decide_line(std::string_view line) {
  const auto split_line = [&] {
    dialect_.split(line, fields_);
    if (fields_.back().empty()) fields_.pop_back();
    return fields_.size() == reals_.size() && dialect_.number(fields_[0]);
  };
  if (!split_line()) {
    dialect_ = CsvDialect::of(std::array{std::string(line)});
    split_line();
  }
  require(fields_.size() == reals_.size(), "it has {}, and the model takes {}", counted(fields_.size(), "value"),
          reals_.size());
  bool is_complex = false;
  for (size_t i = 0; i < fields_.size(); ++i) {
    const std::optional<std::complex<double>> number = dialect_.number(fields_[i]);
    if (!number) fail("value {} is {:?}, and a number was expected", i + 1, fields_[i].substr(0, 40));
    complexes_[i] = Complex(*number);
    reals_[i] = complexes_[i].real();
    is_complex = is_complex || number->imag() != 0;
  }
  const RowPrediction prediction = decide(is_complex);
  require(prediction.is_scored(), "its values are all zero, not finite, or negative where the model takes amplitudes");
  return prediction;
}

}  // namespace hrrp::commands
