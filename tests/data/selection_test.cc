#include "data/selection.h"

#include "support/profiles.h"
#include "support/support.h"

namespace hrrp {
namespace {

TEST(Labels, SpellingsOfOneNumberAreOneClass) {
  EXPECT_THAT(Labels({"1", "1.0", " 1", "", "b "}).names(), ElementsAre("1", "b"));
}

TEST(Where, TakesListsRangesAndNegation) {
  Dataset data = peaked_profiles({3, 3}, {16}, 1);
  data.columns["view"] = Column(Array{{6}, Buffer<double>{7, 8, 9, 10, 11, 8}});
  EXPECT_THAT(rows_where(data, {"view=8..10"}), ElementsAre(1, 2, 3, 5));
  EXPECT_THAT(rows_where(data, {"view=7,11..", "y!=a"}), ElementsAre(4));
  EXPECT_ERROR(rows_where(data, {"aspect=3"}), "there are y, group, row, view");
}

TEST(TrainingRows, LeaveOutWhatCannotBeLearnedAndSaySo) {
  Dataset data = peaked_profiles({16}, {16}, 1);
  std::vector<std::string> names(16, "car");
  names[0] = names[1] = "Car";
  names[2] = "";
  data.labels = Labels(names);
  data.amplitudes[5][3] = NAN;
  std::ranges::fill(data.amplitudes[6], 0.0F);
  Warnings warnings;
  keep_training_rows(data, {}, warnings);
  EXPECT_EQ(data.rows(), 13);
  EXPECT_THAT(warnings.text,
              testing::AllOf(HasSubstr("1 row with no label"), HasSubstr("2 rows of all zeros"),
                             HasSubstr("Car (2 rows)"), HasSubstr(R"("Car" and "car" differ only in letter case)")));
}

TEST(TrainingRows, NeedTwoClassesWithUsableNames) {
  Dataset data = peaked_profiles({2}, {16}, 1);
  EXPECT_ERROR(keep_training_rows(data, {}, silent_monitor()), "two or more classes");
  for (const char* name : {"unknown", "Invalid"}) {
    data.labels = Labels({"a", name});
    EXPECT_ERROR(keep_training_rows(data, {}, silent_monitor()), "rename it");
  }
}

}  // namespace
}  // namespace hrrp
