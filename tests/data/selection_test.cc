#include "data/selection.h"

#include "support/profiles.h"
#include "support/support.h"

namespace hrrp {
namespace {

TEST(Labels, SpellingsOfOneNumberAreOneClass) {
  EXPECT_THAT(Labels({"1", "1.0", " 1", "", "b "}).names(), ElementsAre("1", "b"));
}

TEST(Labels, KeepTheirSpelling) {
  EXPECT_THAT(Labels({"1.1", "1.10", "007", "7", "+7.00", "7.000000e+00", "3E7", "nan", "9007199254740993"}).names(),
              ElementsAre("1.1", "1.10", "007", "7", "3E7", "9007199254740993"));
  EXPECT_EQ(canonical_name(2e16), canonical_name("20000000000000000"));
}

TEST(Column, IsOfNumbersUnlessThatLosesWhatTellsThemApart) {
  const auto is_text = [](std::vector<std::string> texts) { return Column(Array{{texts.size()}, texts}).is_text(); };
  EXPECT_FALSE(is_text({"0.50", "1.25", "1", "1.0", ""}));
  EXPECT_TRUE(is_text({"1.1", "1.10"}));
  EXPECT_TRUE(is_text({"01", "02"}));
  EXPECT_EQ(Column(Array{{1}, Buffer<std::int64_t>{9007199254740993}}).text(0), "9007199254740993");
}

TEST(Where, TakesListsRangesAndNegation) {
  Dataset data = peaked_profiles({3, 3}, {16}, 1);
  data.columns["view"] = Column(Array{{6}, Buffer<double>{7, 8, 9, 10, 11.5, 8}});
  EXPECT_THAT(RowFilter({"view=8..10"}).rows_of(data), ElementsAre(1, 2, 3, 5));
  EXPECT_THAT(RowFilter({"view=7,11.50", "y!=a"}).rows_of(data), ElementsAre(4));
  EXPECT_ERROR(RowFilter({"aspect=3"}).rows_of(data), "there are y, group, row, view");
}

TEST(Where, RefusesAValueThatNoPieceHas) {
  const Dataset data = peaked_profiles({3, 3}, {16}, 1);
  RowFilter filter({"y!=a,b"});
  filter.rows_of(data.select(std::array<size_t, 1>{0}));
  EXPECT_ERROR(filter.require_values_seen(), R"(names "b", and no row has that y; they have values such as a)");
  filter.rows_of(data.select(std::array<size_t, 1>{5}));
  EXPECT_NO_THROW(filter.require_values_seen());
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

TEST(TrainingRows, NeedAClassAndUsableNames) {
  Dataset data = peaked_profiles({2}, {16}, 1);
  Dataset unlabelled = Dataset::from_amplitudes(data.amplitudes, {16});
  EXPECT_ERROR(keep_training_rows(unlabelled, {}, silent_monitor()), "no usable row has a label");
  for (const char* name : {"unknown", "Invalid"}) {
    data.labels = Labels({"a", name});
    EXPECT_ERROR(keep_training_rows(data, {}, silent_monitor()), "rename it");
  }
}

}  // namespace
}  // namespace hrrp
