#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <initializer_list>

#include "core/error.h"
#include "core/matrix.h"
#include "core/monitor.h"
#include "core/random.h"
#include "core/statistics.h"

namespace hrrp {

using testing::ElementsAre;
using testing::HasSubstr;

#define EXPECT_ERROR(statement, text) \
  EXPECT_THAT([&] { (void)(statement); }, testing::ThrowsMessage<Error>(HasSubstr(text)))

inline Matrix matrix_of(std::initializer_list<std::initializer_list<float>> rows) {
  Matrix matrix(0, rows.begin()->size());
  for (const auto& row : rows) matrix.append(ConstView(row.begin(), 1, row.size()));
  return matrix;
}

inline Matrix normal_matrix(size_t rows, size_t columns, Random& random) {
  Matrix matrix(rows, columns);
  for (float& value : matrix.values()) value = static_cast<float>(random.normal());
  return matrix;
}

inline void expect_close(std::span<const float> actual, std::span<const float> expected, double tolerance) {
  ASSERT_EQ(actual.size(), expected.size());
  for (size_t i = 0; i < actual.size(); ++i)
    ASSERT_NEAR(actual[i], expected[i], tolerance * (1 + std::abs(expected[i]))) << "at " << i;
}

class Warnings final : public Monitor {
 public:
  void warn(std::string_view line) override { text.append(line).append("\n"); }

  std::string text;
};

}  // namespace hrrp
