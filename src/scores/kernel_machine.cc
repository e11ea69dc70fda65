#include "scores/kernel_machine.h"

#include <svm.h>

#include <algorithm>
#include <mutex>

#include "core/error.h"
#include "core/limits.h"
#include "core/parallel.h"
#include "core/statistics.h"
#include "kernels/transpose.h"
#include "kernels/vector.h"

namespace hrrp {
namespace {

// libsvm computes a kernel value by value, and a matrix product is many times faster on wide rows. But libsvm takes 16
// bytes for each given value, which is 268 MB at this many rows.
constexpr size_t kMostPrecomputedRows = 4096;
constexpr size_t kFewestPrecomputedColumns = 32;

void write_nodes(std::span<const float> values, std::span<svm_node> nodes) {
  for (size_t i = 0; i < values.size(); ++i) nodes[i] = {static_cast<int>(i + 1), values[i]};
  nodes[values.size()] = {-1, 0};
}

// Each row is its own number, counted from 1, and then its kernel with every row.
void write_kernel_nodes(ConstView rows, double gamma, BasicView<svm_node> nodes) {
  const GaussianKernel kernel(transposed(rows), gamma);
  parallel_chunks(rows.rows(), 96, [&](size_t begin, size_t end) {
    Matrix values;
    kernel.evaluate(rows.slice(begin, end), values);
    for (size_t row = begin; row < end; ++row) {
      nodes[row][0] = {0, static_cast<double>(row + 1)};
      write_nodes(values[row - begin], nodes[row].subspan(1));
    }
  });
}

}  // namespace

struct KernelMachine::Problem {
  ConstView rows;
  std::vector<double> targets;
  svm_parameter parameters;
};

KernelMachine KernelMachine::classifier(ConstView rows, std::span<const size_t> labels, size_t classes, double cost,
                                        double gamma) {
  // libsvm numbers the classes as they first appear.
  std::vector<size_t> order = all_rows(labels.size());
  std::ranges::stable_sort(order, {}, [&](size_t row) { return labels[row]; });
  const Matrix sorted = gather(rows, order);
  const bool precomputes = rows.rows() <= kMostPrecomputedRows && rows.columns() >= kFewestPrecomputedColumns;
  Problem problem{sorted,
                  {},
                  {.svm_type = C_SVC,
                   .kernel_type = precomputes ? PRECOMPUTED : RBF,
                   .gamma = gamma,
                   .cache_size = 100,
                   .eps = 1e-3,
                   .C = cost,
                   .shrinking = 1}};
  for (const size_t row : order) problem.targets.push_back(static_cast<double>(labels[row]));
  KernelMachine machine(problem);
  require(machine.class_ends_.size() == classes, "a class has no row for the support vector machine");
  return machine;
}

KernelMachine KernelMachine::one_class(ConstView rows, double nu, double gamma) {
  return KernelMachine({rows,
                        std::vector(rows.rows(), 1.0),
                        {.svm_type = ONE_CLASS,
                         .kernel_type = RBF,
                         .gamma = gamma,
                         .cache_size = 100,
                         .eps = 1e-3,
                         .nu = nu,
                         .shrinking = 1}});
}

KernelMachine::KernelMachine(const Problem& problem) {
  static std::once_flag silenced;
  std::call_once(silenced, svm_set_print_string_function, [](const char*) {});
  const size_t rows = problem.rows.rows();
  const bool is_precomputed = problem.parameters.kernel_type == PRECOMPUTED;
  const size_t width = is_precomputed ? rows + 2 : problem.rows.columns() + 1;
  Buffer<svm_node> storage(rows * width);
  const BasicView<svm_node> nodes(storage.data(), rows, width);
  if (is_precomputed) write_kernel_nodes(problem.rows, problem.parameters.gamma, nodes);
  std::vector<svm_node*> starts;
  for (size_t row = 0; row < rows; ++row) {
    if (!is_precomputed) write_nodes(problem.rows[row], nodes[row]);
    starts.push_back(nodes[row].data());
  }
  std::vector<double> targets = problem.targets;
  const svm_problem given{static_cast<int>(starts.size()), targets.data(), starts.data()};
  const auto release = [](svm_model* trained) { svm_free_and_destroy_model(&trained); };
  const std::unique_ptr<svm_model, decltype(release)> model(svm_train(&given, &problem.parameters), release);

  const auto count = static_cast<size_t>(model->l);
  const auto classes = static_cast<size_t>(model->nr_class);
  std::vector<size_t> chosen(count);
  std::ranges::transform(std::span(model->sv_indices, count), chosen.begin(),
                         [](int index) { return static_cast<size_t>(index - 1); });
  kernel_ = {transposed(gather(problem.rows, chosen)), problem.parameters.gamma};
  coefficients_.resize(classes - 1, count);
  for (size_t other = 0; other + 1 < classes; ++other) {
    std::ranges::transform(std::span(model->sv_coef[other], count), coefficients_[other].begin(),
                           [](double value) { return static_cast<float>(value); });
  }
  offsets_.assign(model->rho, model->rho + classes * (classes - 1) / 2);
  for (size_t c = 0, end = 0; model->nSV != nullptr && c < classes; ++c)
    class_ends_.push_back(end += static_cast<size_t>(model->nSV[c]));
}

KernelMachine::KernelMachine(const BundleReader& bundle, size_t columns, size_t classes)
    : kernel_(bundle.matrix("vectors", columns, BundleReader::kAny), bundle.number("gamma")),
      coefficients_(bundle.matrix("coefficients", std::max<size_t>(classes - 1, 1), kernel_.vectors().columns())),
      offsets_(bundle.numbers("offsets", std::max<size_t>(classes * (classes - 1) / 2, 1))),
      class_ends_(bundle.indices("class_ends", classes > 1 ? classes : 0, coefficients_.columns() + 1)) {
  require(kernel_.gamma() > 0 && std::ranges::is_sorted(class_ends_), "its support vector machine is not valid");
}

void KernelMachine::save(const BundleWriter& bundle) const {
  bundle.number("gamma", kernel_.gamma());
  bundle.matrix("vectors", kernel_.vectors());
  bundle.matrix("coefficients", coefficients_);
  bundle.numbers("offsets", offsets_);
  bundle.indices("class_ends", class_ends_);
}

double KernelMachine::decision(std::span<const float> kernel_values) const {
  return kernels::dot(kernel_values, coefficients_[0]) - offsets_[0];
}

double KernelMachine::pair_decision(std::span<const float> kernel_values, size_t i, size_t j) const {
  const auto part = [&](size_t own, size_t row) {
    const size_t begin = own == 0 ? 0 : class_ends_[own - 1];
    return kernels::dot(kernel_values.subspan(begin, class_ends_[own] - begin), coefficients_[row].subspan(begin));
  };
  const size_t pairs_before = i * class_ends_.size() - i * (i + 1) / 2;
  return part(i, j - 1) + part(j, i) - offsets_[pairs_before + j - i - 1];
}

size_t KernelMachine::classify(std::span<const float> kernel_values, std::vector<size_t>& votes) const {
  votes.assign(class_ends_.size(), 0);
  for (size_t i = 0; i < votes.size(); ++i) {
    for (size_t j = i + 1; j < votes.size(); ++j) ++votes[pair_decision(kernel_values, i, j) > 0 ? i : j];
  }
  return argmax(votes);
}

void KernelMachine::decision_values(std::span<const float> kernel_values, std::span<float> classes) const {
  for (size_t i = 0; i < classes.size(); ++i) {
    double votes = 0;
    double sum = 0;
    for (size_t j = 0; j < classes.size(); ++j) {
      if (j == i) continue;
      const double decision = pair_decision(kernel_values, std::min(i, j), std::max(i, j));
      votes += (decision > 0) == (i < j) ? 1 : 0;
      sum += i < j ? decision : -decision;
    }
    classes[i] = static_cast<float>(votes + sum / (3 * (std::abs(sum) + 1)));
  }
}

}  // namespace hrrp
