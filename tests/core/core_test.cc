#include <fstream>
#include <thread>

#include "core/monitored_tasks.h"
#include "core/output_file.h"
#include "core/text.h"
#include "support/support.h"

namespace hrrp {
namespace {

TEST(Text, SortsRunsOfDigitsByValue) {
  std::vector<std::string> names{"run10", "run2", "run02b", "a", "run1"};
  std::ranges::sort(names, natural_less);
  EXPECT_THAT(names, ElementsAre("a", "run1", "run2", "run02b", "run10"));
}

TEST(Text, ConvertsBetweenEncodings) {
  EXPECT_EQ(to_utf16("é客😀"), u"é客😀");
  EXPECT_EQ(to_utf8(std::u16string_view(u"é客😀")), "é客😀");
  EXPECT_ERROR(to_utf32("caf\xe9!"), "not UTF-8");
}

TEST(Random, HasTheMomentsOfANormal) {
  Random random(3);
  const Matrix values = normal_matrix(1, 100'000, random);
  EXPECT_NEAR(mean(values.values()), 0, 0.01);
  EXPECT_NEAR(standard_deviation(values.values()), 1, 0.01);
}

TEST(MonitoredTasks, ReportOnTheCallingThreadAndAllStopWhenItCancels) {
  class Impatient final : public Monitor {
   public:
    void progress(std::string_view /*task*/, size_t done, size_t /*total*/) override {
      EXPECT_EQ(std::this_thread::get_id(), caller_);
      if (done == 100) throw Cancelled();
    }

   private:
    std::thread::id caller_ = std::this_thread::get_id();
  } monitor;
  const auto endless = [](size_t /*index*/, Monitor& own) {
    for (size_t done = 0;; ++done) own.progress("waiting", done, 0);
  };
  EXPECT_THROW(run_monitored(256, monitor, endless), Cancelled);
  EXPECT_ERROR(run_monitored(4, monitor, [](size_t index, Monitor& /*own*/) { require(index != 3, "the last one"); }),
               "the last one");
}

TEST(OutputFile, LeavesTheOldFileUntilItIsCommitted) {
  const Path folder = Path(testing::TempDir()) / fmt::format("hrrp-output-{}", getpid());
  make_folder(folder);
  write_file(folder / "result", "old");
  OutputFile(folder / "result").append("new");
  std::string text;
  std::ifstream(folder / "result") >> text;
  EXPECT_EQ(text, "old");
  EXPECT_EQ(std::filesystem::remove_all(folder), 2);
}

}  // namespace
}  // namespace hrrp
