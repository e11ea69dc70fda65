#include <numbers>

#include "formats/axis.h"
#include "formats/csv.h"
#include "formats/csv_dialect.h"
#include "formats/csv_writer.h"
#include "formats/pattern.h"
#include "formats/touchstone.h"
#include "support/memory_bytes.h"
#include "support/property.h"
#include "support/support.h"

namespace hrrp {
namespace {

TEST(Csv, SurvivesARoundTrip) {
  check_property([] {
    Random random(*rc::gen::arbitrary<std::uint64_t>());
    const Matrix cells = normal_matrix(any_size(1, 300), any_size(16, 90), random);
    std::vector<std::string> names(cells.rows());
    for (std::string& name : names) {
      constexpr std::array kPieces{"=", "-", "'", "\"", ",", ";", "\n", "é", "a b", "@"};
      for (size_t i = random.below(4); i > 0; --i) name += kPieces[random.below(kPieces.size())];
      name = name.substr(std::min(name.find_first_not_of('\n'), name.size())) + "x";
    }
    const std::array arrays{named("y", names), named("X", cells)};
    const char separator = *rc::gen::element(',', '\t', ';');
    const std::string text = csv_header(arrays, separator) + csv_lines(arrays, 0, cells.rows(), separator);
    const std::unique_ptr<Archive> archive = open_csv(view_bytes(std::as_bytes(std::span(text))));
    RC_ASSERT(std::ranges::equal(archive->read(*archive->find("X")).floats(), cells.values()));
    RC_ASSERT(std::get<std::vector<std::string>>(archive->read(*archive->find("y")).values) == names);
  });
}

TEST(Csv, KeepsAFormulaAsTextAndANumberAsANumber) {
  EXPECT_EQ(csv_field("=1+1"), "'=1+1");
  EXPECT_EQ(csv_field("@SUM(A1,B1)"), "\"'@SUM(A1,B1)\"");
  EXPECT_EQ(csv_field("-An"), "'-An");
  EXPECT_EQ(csv_field("-1.5"), "-1.5");
}

TEST(Csv, ReadsComplexNumbersAsPeopleWriteThem) {
  for (const char* text : {"3+4i", "(3+4j)", "3 + 4i", "3e0+40e-1j", "+3+4I"})
    EXPECT_EQ(CsvDialect().number(text), std::complex(3.0, 4.0)) << text;
  for (const char* text : {"3+4", "(3)", "3i+4", "i", ""}) EXPECT_FALSE(CsvDialect().number(text)) << text;
}

TEST(Touchstone, RefusesOptionsThatWouldChangeItsValuesHalfway) {
  const std::string three_ports = " 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0\n";
  EXPECT_ERROR(open_touchstone("1" + three_ports + "# GHz Z RI\n2" + three_ports, 3), "options comes after");
  EXPECT_ERROR(open_touchstone("1 1 0\n# MHz S DB\n2 1 0\n", 1), "options comes after");
}

TEST(Touchstone, GivesTheSameSweepInEveryNotation) {
  check_property([] {
    Random random(*rc::gen::arbitrary<std::uint64_t>());
    std::vector<std::complex<double>> sweep(any_size(2, 40));
    const std::string notation = *rc::gen::element<std::string>("RI", "ma", "DB");
    std::string text = fmt::format("! made up\r\n# MHz S {} R 50\r\n", notation);
    for (size_t i = 0; i < sweep.size(); ++i) {
      const std::complex<double> value = sweep[i] = random.complex_normal();
      const double size = notation == "DB" ? 20 * std::log10(std::abs(value)) : std::abs(value);
      text += fmt::format("{} 1 0 {}\t{} 1 0 1 0 ! note\r\n", 100 + 5 * i, notation == "RI" ? value.real() : size,
                          notation == "RI" ? value.imag() : std::arg(value) * 180 / std::numbers::pi);
    }
    const std::unique_ptr<Archive> archive = open_touchstone(text, 2);
    const Buffer<Complex> read = archive->read(*archive->find("S21")).complexes();
    for (size_t i = 0; i < sweep.size(); ++i) RC_ASSERT(std::abs(read[i] - Complex(sweep[i])) < 1e-6F);
    RC_ASSERT(archive->read(*archive->find("frequency")).doubles()[1] == 105e6);
  });
}

TEST(Sweep, MayBeRoundedButNotUneven) {
  std::vector<double> gigahertz;
  for (size_t i = 0; i < 64; ++i) gigahertz.push_back(std::round(1000 * (9 - static_cast<double>(i) / 63)) / 1000);
  EXPECT_NEAR(step_of_sweep(gigahertz), -1.0 / 63, 1e-12);
  gigahertz[20] += 0.004;
  EXPECT_ERROR(step_of_sweep(gigahertz), "not evenly spaced (point 21");
}

TEST(Pattern, GivesItsFirstGroupAndSurvivesLongText) {
  EXPECT_EQ(Pattern(R"((?P<kind>\w+?)_\d+)").find_in("- Fußgänger_01"), "Fußgänger");
  EXPECT_EQ(Pattern("(car)|(bus)").find_in("a bus"), "bus");
  EXPECT_EQ(Pattern("b.s").find_in("a bus"), "bus");
  EXPECT_FALSE(Pattern("bu").matches_all_of("bus"));
  EXPECT_TRUE(Pattern("range[^0-9]*").matches_all_of("range" + std::string(1'000'000, 'x')));
  EXPECT_ERROR(Pattern("(a"), "missing closing parenthesis");
}

}  // namespace
}  // namespace hrrp
