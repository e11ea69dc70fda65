#include "kernels/embedding.h"
#include "kernels/likelihood.h"
#include "kernels/normalization.h"
#include "kernels/product.h"
#include "kernels/screening.h"
#include "kernels/shifting.h"
#include "kernels/targets.h"
#include "kernels/transpose.h"
#include "kernels/vector.h"
#include "kernels/winograd.h"
#include "support/support.h"

// Each kernel against a scalar twin in double, on every instruction set, and at every length up to past two of the
// widest vectors. The tolerances allow for float's rounding over sums of under 100 terms.

namespace hrrp::kernels {
namespace {

constexpr size_t kLongest = 70;

class Kernels : public testing::TestWithParam<std::string> {
 protected:
  Matrix draw(size_t rows, size_t columns) { return normal_matrix(rows, columns, random_); }

  template <class Twin>
  static void expect_each(ConstFloats actual, const Twin& twin, double tolerance = 2e-5) {
    std::vector<float> expected(actual.size());
    for (size_t i = 0; i < expected.size(); ++i) expected[i] = static_cast<float>(twin(i));
    expect_close(actual, expected, tolerance);
  }

  template <class Term>
  static double sum_of(size_t count, const Term& term) {
    double total = 0;
    for (size_t i = 0; i < count; ++i) total += term(i);
    return total;
  }

  TargetOverride target_{GetParam()};
  Random random_{1};
};

INSTANTIATE_TEST_SUITE_P(EveryTarget, Kernels, testing::ValuesIn(available_targets()),
                         [](const auto& test) { return test.param; });

TEST_P(Kernels, Sums) {
  for (size_t n = 1; n <= kLongest; ++n) {
    Matrix m = draw(2, n + 8);
    const Floats x = m[0].first(n);
    const Floats y = m[1];
    EXPECT_NEAR(sum(x), sum_of(n, [&](size_t i) { return x[i]; }), 1e-4);
    EXPECT_NEAR(dot(x, y), sum_of(n, [&](size_t i) { return x[i] * y[i]; }), 1e-4);
    EXPECT_NEAR(squared_distance(x, y), sum_of(n, [&](size_t i) { return square(x[i] - y[i]); }), 1e-4);
    EXPECT_EQ(tally_up_to(x, 0.3F).count, sum_of(n, [&](size_t i) { return x[i] <= 0.3F; }));
    EXPECT_NEAR(tally_up_to(x, 0.3F).sum, sum_of(n, [&](size_t i) { return x[i] <= 0.3F ? x[i] : 0; }), 1e-4);

    EXPECT_EQ(finite_maximum(x), std::ranges::max(x));
    EXPECT_EQ(has_negative(x), std::ranges::min(x) < 0);
    x[n - 1] = -HUGE_VALF;
    EXPECT_TRUE(std::isnan(finite_maximum(x)));
    EXPECT_FALSE(has_negative(x.last(1)));
  }
}

TEST_P(Kernels, Maps) {
  for (size_t n = 1; n <= kLongest; ++n) {
    const Matrix m = draw(2, n);
    Matrix out(2, n + 1, 7);
    const Floats y = out[0].first(n);
    scale(m[0], 2, y, 1);
    add_scaled(m[1], -3, y);
    expect_each(y, [&](size_t i) { return 2 * m[0][i] + 1 - 3 * m[1][i]; });
    activation_gradient(m[0], m[1], 0.2F, y);
    expect_each(y, [&](size_t i) { return m[0][i] > 0 ? m[1][i] : 0.2 * m[1][i]; });
    for (int log2_exponent = -2; log2_exponent <= 2; ++log2_exponent) {
      std::ranges::transform(m[0], y.begin(), [](float value) { return std::abs(value); });
      compress(y, 0.5F, log2_exponent);
      expect_each(
          y,
          [&](size_t i) {
            return std::pow(std::max(square<double>(m[0][i]) - 0.25, 0.0), std::ldexp(0.5, log2_exponent));
          },
          1e-3);
    }
    std::ranges::transform(m[0], y.begin(), [](float value) { return -5 * std::abs(value); });
    exponentiate(y);
    expect_each(y, [&](size_t i) { return std::exp(-5 * std::abs(m[0][i])); }, 1e-6);
    EXPECT_EQ(out[0][n], 7);
  }
}

TEST_P(Kernels, Optimizers) {
  for (size_t n = 1; n <= kLongest; ++n) {
    Matrix m = draw(4, n);
    for (float& value : m[3]) value = square(value);
    Matrix s = m;
    sgd_update({0.1F, 0.9F, 0.01F, 0.5F}, s[0], s[1], s[2]);
    expect_each(s[0], [&](size_t i) { return m[0][i] - 0.1 * (0.9 * m[2][i] + 0.5 * m[1][i] + 0.01 * m[0][i]); });
    EXPECT_THAT(std::vector(s[1].begin(), s[1].end()), testing::Each(0));
    s = m;
    adam_update({0.1F, 0.9F, 0.99F, 2, 1e-3F}, s[0], s[1], s[2], s[3]);
    expect_each(s[0], [&](size_t i) {
      return m[0][i] -
             0.1 * (0.9 * m[2][i] + 0.1 * m[1][i]) / (std::sqrt(2 * (0.99 * m[3][i] + 0.01 * square(m[1][i]))) + 1e-3);
    });
  }
}

TEST_P(Kernels, Products) {
  for (size_t columns = 1; columns <= kLongest + 60; ++columns) {
    for (const size_t rows : {1 + columns % 14, 14 - columns % 14, size_t{1}, size_t{29}}) {
      const size_t depth = 1 + (rows + columns) % 11;
      const Matrix a = draw(rows, depth);
      const Matrix b = draw(depth, columns);
      const Matrix bias = draw(1, columns);
      const auto entry = [&](size_t i) {
        return sum_of(depth, [&](size_t k) { return a[i / columns][k] * b[k][i % columns]; });
      };
      Matrix c(rows, columns);
      multiply(a, b, c, bias.data(), 0.25F);
      expect_each(c.values(), [&](size_t i) {
        return std::max(entry(i) + bias[0][i % columns], 0.25 * (entry(i) + bias[0][i % columns]));
      });
      const Matrix before = c;
      add_transposed_product(transposed(a), b, c);
      expect_each(c.values(), [&](size_t i) { return before.values()[i] + entry(i); });
    }
  }
}

TEST_P(Kernels, ASparseProductGivesTheBitsOfTheFullOne) {
  for (size_t columns = 1; columns <= 2 * kLongest; ++columns) {
    Matrix a = draw(1 + columns % 14, 7 * columns);
    for (float& value : a.values()) value = std::abs(value) > 0.9F ? value : 0;
    const Matrix b = draw(a.columns(), columns + 3);
    const Matrix bias = draw(1, columns);
    Matrix full(a.rows(), columns);
    multiply(a, b, full, bias.data(), 0.25F);
    Matrix sparse(a.rows(), columns);
    multiply_sparse(a, b, sparse, bias.data(), 0.25F);
    ASSERT_EQ(sparse, full);
  }
}

TEST_P(Kernels, Shifting) {
  for (size_t n = 1; n <= kLongest; ++n) {
    const Matrix x = draw(8 + n % 7, n);
    Matrix dots(1 + n % 12 % x.rows(), 1 + n % 8);
    const Matrix y = draw(1, n + 2 * dots.columns());
    std::vector<const float*> rows(dots.rows());
    for (size_t row = 0; row < rows.size(); ++row) rows[row] = x[row].data();
    sliding_dots(rows, n, y.data(), 2, dots);
    for (size_t row = 0; row < rows.size(); ++row) {
      expect_each(dots[row],
                  [&](size_t shift) { return sum_of(n, [&](size_t i) { return x[row][i] * y[0][i + 2 * shift]; }); });
    }
    std::vector<float> weighed(n);
    weigh_taps({x[0].data(), x[1].data(), x[2].data(), x[3].data()},
               {x[4].data(), x[5].data(), x[6].data(), x[7].data()}, weighed);
    expect_each(weighed, [&](size_t i) { return sum_of(4, [&](size_t t) { return x[t][i] * x[4 + t][i]; }); });
  }
}

TEST_P(Kernels, Transposes) {
  for (size_t rows = 1; rows <= 40; ++rows) {
    const Matrix source = draw(rows, 1 + rows * 7 % 23);
    const Matrix result = transposed(source);
    expect_each(result.values(), [&](size_t i) { return source[i % rows][i / rows]; }, 0);
  }
}

// The twins are the definitions: the coefficients of a product of x - b, and the powers of each point.
TEST_P(Kernels, WinogradTransforms) {
  constexpr std::array kPoints{0.0, 1.0, -1.0, 2.0, -2.0, 0.5, -0.5};
  const auto coefficient = [&](size_t point, size_t power) {
    std::array<double, kWinogradPoints> product{1};
    for (size_t other = 0; other < kPoints.size(); ++other) {
      for (size_t i = product.size(); other != point && i-- > 0;)
        product[i] = (i > 0 ? product[i - 1] : 0) - kPoints[other] * product[i];
    }
    return product[power];
  };
  for (size_t channels = 1; channels <= 36; ++channels) {
    const Tiling tiling{3, 2 + channels % 6, channels};
    const size_t size = tiling.tiles * channels;
    const auto power = [&](size_t point, size_t i) {
      return point < kPoints.size() ? std::pow(kPoints[point], i) : i + 1 == tiling.outputs ? 1 : 0;
    };
    Matrix signal = draw(2 * tiling.outputs + kWinogradPoints, channels);
    Matrix points(kWinogradPoints, size);
    const auto expect_points = [&](size_t positions, const auto& factor) {
      expect_each(points.values(), [&](size_t at) {
        return sum_of(positions, [&](size_t i) {
          return factor(at / size, i) * signal[at % size / channels * tiling.outputs + i][at % channels];
        });
      });
    };
    transform_gradients(tiling, signal.data(), points.data());
    expect_points(tiling.outputs, power);
    transform_inputs(tiling, signal.data(), points.data());
    expect_points(kWinogradPoints, coefficient);
    const Matrix bias = draw(1, channels);
    transform_outputs(tiling, points.data(), bias.data(), 0.25F, signal.data());
    expect_each(
        signal.values().first(size * tiling.outputs),
        [&](size_t at) {
          const size_t position = at / channels;
          const double sum = bias[0][at % channels] + sum_of(kWinogradPoints, [&](size_t point) {
                               return power(point, position % tiling.outputs) *
                                      points[point][position / tiling.outputs * channels + at % channels];
                             });
          return std::max(sum, 0.25 * sum);
        },
        1e-4);
  }
}

TEST_P(Kernels, Normalization) {
  for (size_t channels = 1; channels <= 36; ++channels) {
    for (const bool halves : {false, true}) {
      const size_t length = 2 + channels % 7 * 3;
      const size_t pooled = halves ? length / 2 : length;
      const Matrix x = draw(length, channels);
      const Matrix g = draw(pooled, channels);
      const Matrix k = draw(3, channels);
      const auto pool = [&](size_t p, size_t c) { return halves ? (x[2 * p][c] + x[2 * p + 1][c]) / 2.0 : x[p][c]; };
      Matrix sums(4, channels, 0);
      add_moments(x, sums[0].data(), sums[1].data());
      expect_each(sums[0], [&](size_t c) { return sum_of(length, [&](size_t p) { return x[p][c]; }); });
      expect_each(sums[1], [&](size_t c) { return sum_of(length, [&](size_t p) { return square(x[p][c]); }); });
      Matrix y(pooled, channels);
      normalize_and_pool({halves, 0.2F}, x, k[0].data(), k[1].data(), y);
      expect_each(y.values(), [&](size_t i) {
        const double value = k[0][i % channels] * pool(i / channels, i % channels) + k[1][i % channels];
        return std::max(value, 0.2 * value);
      });
      const auto before = [&](size_t p, size_t c) { return y[p][c] > 0 ? g[p][c] : 0.2 * g[p][c]; };
      add_gradient_moments({halves, 0.2F}, x, k[2].data(), y, g, sums[2].data(), sums[3].data());
      expect_each(sums[2], [&](size_t c) { return sum_of(pooled, [&](size_t p) { return before(p, c); }); });
      expect_each(sums[3], [&](size_t c) {
        return sum_of(pooled, [&](size_t p) { return before(p, c) * (pool(p, c) - k[2][c]); });
      });
      Matrix dx(length, channels);
      normalization_gradient({halves, 0.2F}, x, y, g, k[0].data(), k[1].data(), k[2].data(), dx);
      expect_each(dx.values(), [&](size_t i) {
        const size_t c = i % channels;
        const size_t p = i / channels / (halves ? 2 : 1);
        return (p < pooled ? k[0][c] * before(p, c) / (halves ? 2 : 1) : 0) + k[1][c] * x.values()[i] + k[2][c];
      });
    }
  }
}

TEST_P(Kernels, BoxDistances) {
  for (size_t boxes = 1; boxes <= kLongest; ++boxes) {
    const Matrix low = draw(5, boxes);
    Matrix high = low;
    scale(low.values(), 1, high.values(), 0.5F);
    const Matrix points = draw(1 + boxes % 10, 6);
    Matrix bounds(points.rows(), boxes);
    box_distances(points, low, high, bounds);
    expect_each(bounds.values(), [&](size_t entry) {
      const std::span<const float> point = points[entry / boxes];
      const size_t j = entry % boxes;
      return sum_of(5, [&](size_t i) { return square(point[i] - std::clamp(point[i], low[i][j], high[i][j])); });
    });
  }
}

TEST_P(Kernels, ScreeningKeepsExactlyThePointsWithinReach) {
  constexpr std::array<size_t, 2> kStages{3, 4};
  // Rows: -|p|^2 / 2, three coordinates, the length of the rest, four coordinates, and no rest.
  const auto finish = [](Matrix& steps) {
    for (size_t j = 0; j < steps.columns(); ++j) {
      steps[9][j] = 0;
      steps[4][j] = static_cast<float>(std::sqrt(sum_of(4, [&](size_t i) { return square(steps[5 + i][j]); })));
      steps[0][j] = static_cast<float>(-sum_of(4, [&](size_t i) { return square(steps[1 + i][j]); }) / 2);
    }
  };
  for (size_t count = 1; count <= 14; ++count) {
    Matrix leaf = draw(10, kLeafSize);
    Matrix by_column = draw(10, count);
    finish(leaf);
    finish(by_column);
    const Matrix queries = transposed(by_column);
    std::vector<LeafProbe> probes(count);
    for (size_t q = 0; q < count; ++q)
      probes[q] = {.query = &queries[q][1], .least_closeness = static_cast<float>(q) - 3};
    screen_leaf(leaf.data(), kStages, probes);
    for (size_t i = 0; i < count * kLeafSize; ++i) {
      const size_t q = i / kLeafSize;
      const size_t j = i % kLeafSize;
      const double closeness = leaf[0][j] + sum_of(9, [&](size_t step) {
                                 return step == 0 || step == 4 ? 0 : leaf[step][j] * queries[q][step];
                               });
      ASSERT_EQ((probes[q].survivors >> j & 1) != 0, closeness >= probes[q].least_closeness);
    }
  }
}

TEST_P(Kernels, DensitiesAndRepulsion) {
  for (size_t n = 1; n <= kLongest; ++n) {
    Matrix m = draw(3, n);
    for (float& noise : m[2]) noise = square(noise);
    std::vector<float> densities(n);
    for (const bool has_phase : {false, true}) {
      heavy_tailed_densities({0.3F, 0.5F, 0.1F}, m[0], has_phase ? m[1].data() : nullptr, m[2].data(),
                             densities.data());
      expect_each(densities, [&](size_t i) {
        const double a = 0.5 + m[2][i];
        const double b = has_phase ? 0.1 + m[2][i] : 1;
        return 1 / std::sqrt(a * b) / square(1 + square(m[0][i] - 0.3) / a + (has_phase ? square(m[1][i]) / b : 0));
      });
    }
    const auto weight = [&](size_t i) { return 1 / (1 + square(0.2 - m[0][i]) + square(-0.1 - m[1][i])); };
    const Repulsion push = repulsion(0.2F, -0.1F, m[0], m[1]);
    EXPECT_NEAR(push.weight, sum_of(n, weight), 1e-4);
    EXPECT_NEAR(push.x, sum_of(n, [&](size_t i) { return square(weight(i)) * (0.2 - m[0][i]); }), 1e-4);
    EXPECT_NEAR(push.y, sum_of(n, [&](size_t i) { return square(weight(i)) * (-0.1 - m[1][i]); }), 1e-4);
  }
}

TEST_P(Kernels, MixtureLikelihoods) {
  for (size_t cells = 16; cells <= 160; cells += 16) {
    Matrix table = draw(4, cells);
    for (float& value : table.values()) value = square(value);
    const std::array mixtures{Mixture{{2}, 1, {1}}, Mixture{{0, 3, 1}, 3, {0.2F, 0.5F, 0.3F}}};
    std::array<float, 2> results{};
    mixture_log_likelihoods(table, std::vector(cells, 1e-5F), mixtures, results.data());
    expect_each(results, [&](size_t m) {
      return sum_of(cells, [&](size_t i) {
        return std::log(1e-5 + sum_of(mixtures[m].count, [&](size_t t) {
                          return mixtures[m].weights[t] * table[mixtures[m].rows[t]][i];
                        }));
      });
    });
  }
}

}  // namespace
}  // namespace hrrp::kernels
