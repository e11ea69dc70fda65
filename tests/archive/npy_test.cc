#include "archive/npy.h"

#include "archive/npy_header.h"
#include "support/memory_bytes.h"
#include "support/property.h"
#include "support/support.h"

namespace hrrp {
namespace {

TEST(NpyHeader, SurvivesARoundTrip) {
  check_property([] {
    NpyHeader header{*rc::gen::element('f', 'i', 'u', 'c'), 8, *rc::gen::arbitrary<bool>(), *rc::gen::arbitrary<bool>(),
                     Shape(any_size(0, 5))};
    for (size_t& size : header.shape) size = any_size(0, 3000);
    const std::string bytes = format_npy_header(header);
    RC_ASSERT(parse_npy_header(bytes.substr(bytes.find('{'))) == header);
  });
}

TEST(Npy, GivesRowsInPiecesAndRefusesACutFile) {
  const Matrix values = matrix_of({{1, 2}, {3, 4}, {5, 6}});
  const ZipEntry entry = npy_entry(named("X", values));
  const std::string bytes =
      entry.head + std::string(reinterpret_cast<const char*>(entry.body.data()), entry.body.size());
  const auto read = [&](size_t length) {
    const std::unique_ptr<Archive> archive = open_npy(view_bytes(std::as_bytes(std::span(bytes).first(length))), "X");
    return archive->read_rows(archive->variables()[0], 1, 3).doubles();
  };
  EXPECT_THAT(read(bytes.size()), ElementsAre(3, 4, 5, 6));
  for (size_t length = 0; length < bytes.size(); ++length) EXPECT_THROW(read(length), Error);
}

}  // namespace
}  // namespace hrrp
