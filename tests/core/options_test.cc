#include <gmock/gmock.h>

#include "core/limits.h"
#include "core/output_file.h"
#include "core/spelling.h"

namespace hrrp {
namespace {

TEST(Options, MakeACommandLineThatAShellReadsBack) {
  std::vector<Path> files{"a b.npz", "c.npz"};
  std::vector<std::string> where{"y=car,van", "site=it's"};
  std::optional<double> unset;
  bool json = true;
  const std::vector<Option> options{{.name = "data", .member = &files, .form = Option::Form::positional},
                                    {.name = "where", .member = &where, .form = Option::Form::repeated},
                                    {"cell_m", &unset},
                                    {"json", &json}};
  EXPECT_EQ(command_line_of(options), R"('a b.npz' c.npz --where y=car,van --where 'site=it'\''s' --json)");
}

TEST(Spelling, RewritesOptionsWithTheirValuesAndNothingElse) {
  std::string text;
  const std::vector<Option> options{{"scale", &text, "`db` or `power`"}, {"reject_rate", &text}, {"axes", &text}};
  const auto rewritten = [&](std::string_view message) {
    return respelled(message, options, [](const Option& option, std::string_view value) {
      return '<' + std::string(option.name) + '|' + std::string(value) + '>';
    });
  };
  EXPECT_EQ(rewritten("give --scale db, or --axes cells,rows."), "give <scale|db>, or <axes|cells,rows>.");
  EXPECT_EQ(rewritten("--scale or --reject-rate of 0.1 (--reject-rate 0.2)"),
            "<scale|> or <reject_rate|> of 0.1 (<reject_rate|0.2>)");
  EXPECT_EQ(rewritten("run--scale.csv --scales -- --"), "run--scale.csv --scales -- --");
}

ContainerLimits limits_with(const std::vector<std::pair<std::string, std::string>>& files) {
  const Path root = Path(testing::TempDir()) / testing::UnitTest::GetInstance()->current_test_info()->name();
  for (const auto& [name, text] : files) {
    make_folder((root / name).parent_path());
    write_file(root / name, text);
  }
  const ContainerLimits limits = ContainerLimits::read(root.c_str());
  std::filesystem::remove_all(root);
  return limits;
}

TEST(ContainerLimits, AreTheTightestAlongThePathInVersion2) {
  const ContainerLimits limits = limits_with({{"proc/self/cgroup", "0::/jobs/one\n"},
                                              {"sys/fs/cgroup/jobs/memory.max", "1000000\n"},
                                              {"sys/fs/cgroup/jobs/cpu.max", "max 100000\n"},
                                              {"sys/fs/cgroup/jobs/one/memory.max", "max\n"},
                                              {"sys/fs/cgroup/jobs/one/cpu.max", "150000 100000\n"}});
  EXPECT_EQ(limits.memory_bytes, 1e6);
  EXPECT_EQ(limits.cores, 1.5);
}

TEST(ContainerLimits, AreAtTheTopInAContainerOfVersion1) {
  const ContainerLimits limits = limits_with({{"proc/self/cgroup", "5:memory:/docker/a\n4:cpu,cpuacct:/docker/a\n"},
                                              {"sys/fs/cgroup/memory/memory.limit_in_bytes", "2000000\n"},
                                              {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "200000\n"},
                                              {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n"}});
  EXPECT_EQ(limits.memory_bytes, 2e6);
  EXPECT_EQ(limits.cores, 2);
}

TEST(ContainerLimits, AreInfiniteWithoutAControlGroup) {
  EXPECT_EQ(limits_with({}).memory_bytes, HUGE_VAL);
  EXPECT_EQ(limits_with({}).cores, HUGE_VAL);
}

}  // namespace
}  // namespace hrrp
