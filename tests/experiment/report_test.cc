#include <regex>
#include <set>

#include "report/document.h"
#include "report/ruler.h"
#include "report/svg.h"
#include "support/support.h"

namespace hrrp::report {
namespace {

TEST(ReportTable, MarksTheBestOfAColumnInEveryFormButCsv) {
  const Table table{.header = {"method", "high", "low", "same"},
                    .rows = {{"1", "9.5 (9.0 to 99.0)", "2.0", "3"}, {"2", "10.5", "1.0", "3"}, {"3", "–", "", "3"}},
                    .better = {Better::neither, Better::higher, Better::lower, Better::higher}};
  EXPECT_THAT(table.latex(),
              HasSubstr("1 & 9.5 (9.0 to 99.0) & 2.0 & 3 \\\\\n2 & \\textbf{10.5} & \\textbf{1.0} & 3 "));
  EXPECT_THAT(table.html(), HasSubstr("<strong>10.5</strong>"));
  EXPECT_EQ(std::ranges::count(table.text(), '*'), 2);
  EXPECT_THAT(table.csv(), HasSubstr("2,10.5,1.0,3"));
}

TEST(ReportRuler, FitsTheDataWithinItsRange) {
  const Axis axis{"share", std::pair(0.0, 1.0)};
  Ruler ruler(axis);
  ruler.include(std::vector<double>{0.96, NAN, 1});
  ruler.settle(7);
  ruler.place(0, 100);
  EXPECT_NEAR(ruler(0.96), 4, 1);
  EXPECT_EQ(ruler(1), 100);
  EXPECT_EQ(ruler.ticks().back().label, "1");
}

TEST(ReportChart, HasFiftyMarkersThatDifferWithoutTheirColours) {
  std::set<std::string> drawings;
  for (size_t style = 0; style < 56; ++style) {
    const Chart chart{.series = {{"", Mark::points, style, {0}, {0}}}};
    drawings.insert(std::regex_replace(chart.svg(), std::regex("#[0-9A-F]{6}"), "black"));
  }
  EXPECT_EQ(drawings.size(), 56);
}

TEST(ReportSvg, ShortensALongNameBetweenItsCharacters) {
  EXPECT_EQ(Svg::shortened("客机客机客机客机-12", 60), "客机…-12");
  EXPECT_EQ(Svg::shortened("short", 60), "short");
}

TEST(ReportPage, PutsFiguresBeforeLongTables) {
  const Table rows{"long", "A long table.", {"n"}, std::vector<std::vector<std::string>>(13, {"1"})};
  const std::string page = Document{.blocks = {rows, Chart{"figure", "A figure."}}}.html();
  EXPECT_LT(page.find("A figure."), page.find("A long table."));
}

}  // namespace
}  // namespace hrrp::report
