#include "experiment/outside_scores.h"

#include <charconv>
#include <set>

#include "core/error.h"
#include "core/text.h"
#include "experiment/own_method.h"
#include "formats/csv.h"
#include "formats/registry.h"

namespace hrrp {
namespace {

void order_by_row(std::map<std::string, Column>& columns) {
  const auto found = columns.find("row");
  if (found == columns.end()) return;
  std::vector<size_t> order = all_rows(found->second.size());
  std::vector<bool> is_listed(order.size());
  for (size_t line = 0; line < order.size(); ++line) {
    const double row = found->second.number(line);
    require(row >= 0 && row < static_cast<double>(order.size()) && !is_listed[static_cast<size_t>(row)],
            "its column row has {}, and must list each test row once, counting from 0", found->second.text(line));
    order[static_cast<size_t>(row)] = line;
    is_listed[static_cast<size_t>(row)] = true;
  }
  for (auto& [name, column] : columns) column = column.select(order);
}

std::map<std::string, Column> columns_of(const Path& path) {
  const std::unique_ptr<Archive> archive =
      is_array_path(path) ? open_archive(path) : open_csv_as_columns(open_bytes(path));
  std::map<std::string, Column> columns;
  for (const Variable& variable : archive->variables()) {
    const std::string name = archive->variables().size() == 1 ? "score" : lower_case(variable.name);
    if (name == "score" || name == "nearest" || name == "label" || name == "row")
      columns[name] = Column(archive->read(variable));
  }
  return columns;
}

Result result_of_file(const Path& path, const Labels& classes, const Dataset& test) {
  std::map<std::string, Column> columns = columns_of(path);
  require(columns.contains("score") && !columns.at("score").is_text(), "it has no column of numbers named score");
  for (const auto& [name, column] : columns)
    require(column.size() == test.rows(), "it has {} values of {}, and the test has {} rows", column.size(), name,
            test.rows());
  order_by_row(columns);
  Answers answers;
  for (size_t row = 0; row < test.rows(); ++row) {
    answers.scores.push_back(columns.at("score").number(row));
    if (columns.contains("nearest")) answers.nearest.push_back(columns.at("nearest").text(row));
    if (columns.contains("label")) answers.rejected.push_back(columns.at("label").text(row) == kUnknownLabel);
  }
  return result_of_answers(answers, classes, test);
}

// A file's name, as that of a method and a last number.
struct ScoreFile {
  explicit ScoreFile(const Path& own) : path(own), method(own.stem().string()) {
    constexpr std::string_view kSeed = "seed";
    const auto without = [](std::string text, const char* last) { return text.erase(text.find_last_not_of(last) + 1); };
    const std::string front = without(method, "0123456789");
    std::uint64_t value = 0;
    if (std::from_chars(method.data() + front.size(), method.data() + method.size(), value).ec != std::errc()) return;
    before_number = without(front, "-_.= ");
    says_seed = lower_case(before_number).ends_with(kSeed);
    if (says_seed) before_number = without(before_number.substr(0, before_number.size() - kSeed.size()), "-_. ");
    if (says_seed && before_number.empty()) before_number = absolute(path).lexically_normal().parent_path().filename();
    if (before_number.size() != front.size() || says_seed) number = value;
  }

  Path path;
  std::string method;
  std::string before_number;
  std::optional<std::uint64_t> number;
  bool says_seed = false;
};

// Each method's files together, in the order of their seeds. Numbers such as those of resnet-18 and resnet-50 are none.
std::vector<ScoreFile> by_method(const std::vector<Path>& paths) {
  std::vector<ScoreFile> files(paths.begin(), paths.end());
  std::map<std::string, std::set<std::uint64_t>> numbers;
  for (const ScoreFile& file : files) {
    if (file.number) numbers[file.before_number].insert(*file.number);
  }
  Labels methods;
  for (ScoreFile& file : files) {
    const std::set<std::uint64_t>& own = numbers[file.before_number];
    const bool counts_up = own.size() > 1 && *own.begin() <= 1 && *own.rbegin() - *own.begin() + 1 == own.size();
    if (!file.says_seed && !counts_up) file.number.reset();
    if (file.number) file.method = file.before_number;
    methods.push_back(file.method);
  }
  std::ranges::stable_sort(files, {},
                           [&](const ScoreFile& file) { return std::pair(methods.code_of(file.method), file.number); });
  return files;
}

}  // namespace

std::vector<Result> results_of_scores(const std::vector<Path>& paths, const Splitter& splitter) {
  if (paths.empty()) return {};
  const std::optional<Dataset>& test = splitter.given_test();
  if (!test || splitter.draws_classes() || test->is_monopulse())
    fail("--scores needs the profiles that they are for as --test, and unknown classes that are not drawn anew");
  const Trial trial = splitter.trial(splitter.splits()[0]);
  require(trial.test.rows() == test->rows(),
          "--scores are for every row of the test, and --closed-set leaves some out");
  std::vector<Result> results;
  for (const ScoreFile& file : by_method(paths)) {
    Result result = within(file.path.string(), [&] { return result_of_file(file.path, trial.train.labels, *test); });
    result.entry = {.method = file.method, .has_own_threshold = true};
    if (!results.empty() && results.back().entry.method == file.method) result.split = results.back().split + 1;
    result.seed = file.number.value_or(splitter.options().seed + result.split);
    results.push_back(std::move(result));
  }
  return results;
}

}  // namespace hrrp
