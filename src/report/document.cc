#include "report/document.h"

#include <fmt/format.h>

#include <fstream>
#include <utility>

#include "report/escape.h"

namespace hrrp::report {
namespace {

constexpr std::string_view kContents = ".contents";

constexpr std::string_view kStyle = R"(
body { font: 16px/1.5 system-ui, sans-serif; color: #1a1a1a; background: white; max-width: 84rem; margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1.1rem; color: #555; margin: 0; }
h2 { font-size: 1.2rem; margin: 2.2rem 0 0.6rem; border-bottom: 1px solid #ddd; }
p { max-width: 52rem; overflow-wrap: anywhere; }
.answer { font-size: 1.4rem; line-height: 1.35; margin-top: 0.3rem; }
.wide { overflow-x: auto; margin: 1rem 0; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; font-size: 0.92rem; }
caption, figcaption { text-align: left; color: #555; font-size: 0.88rem; }
caption { min-width: 24rem; padding-bottom: 0.3rem; }
th, td { padding: 0.2rem 0.7rem; border-bottom: 1px solid #e4e4e4; text-align: left; white-space: nowrap; }
th { border-bottom-color: #444; }
.r { text-align: right; }
figure { display: inline-block; vertical-align: top; margin: 0.8rem 1.5rem 0.8rem 0; max-width: 100%; }
figcaption { width: 0; min-width: max(100%, 16rem); }
svg { max-width: 100%; height: auto; }
)";

template <class... Visitors>
struct Overloads : Visitors... {
  using Visitors::operator()...;
};
template <class... Visitors>
Overloads(Visitors...) -> Overloads<Visitors...>;

template <class Block>
concept Figure = requires(const Block& block) { block.svg(); };

}  // namespace

void Document::append(const Document& other, const std::string& prefix) {
  add(Heading{other.title});
  add(other.answer);
  if (!other.preface.empty()) add(other.preface);
  for (Block block : other.blocks) {
    std::visit(
        [&](auto& held) {
          if constexpr (requires { held.name; }) held.name.insert(0, prefix);
        },
        block);
    add(std::move(block));
  }
}

std::string Document::text() const {
  std::string text = (preface.empty() ? "" : printable(preface) + '\n') + printable(answer) + '\n';
  std::string heading;  // Held back, since one above figures alone is not shown.
  for (const Block& block : blocks) {
    std::visit(
        Overloads{
            [&](const Heading& next) { heading = fmt::format("\n{}\n", printable(next.text)); },
            [&](const std::string& paragraph) { text += std::exchange(heading, "") + printable(paragraph) + '\n'; },
            [&](const Table& table) {
              text += fmt::format("{}\n{}\n{}", std::exchange(heading, ""), printable(table.caption), table.text());
              heading = "\n";
            },
            [](const Figure auto&) {}},
        block);
  }
  for (std::size_t at = 0; (at = text.find("\n\n\n", at)) != std::string::npos;) text.erase(at, 1);
  return text;
}

std::string Document::html() const {
  std::string page = fmt::format(
      "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width\">\n<link rel=\"icon\" href=\"data:,\">\n"
      "<title>{0}</title>\n<style>{1}</style>\n<h1>{0}</h1>\n<p class=\"answer\">{2}</p>\n",
      escape_xml(title), kStyle, escape_xml(answer));
  for (const std::string& warning : warnings)
    page += fmt::format("<p><strong>Warning:</strong> {}.</p>\n", escape_xml(warning));
  if (!preface.empty()) page += fmt::format("<p>{}</p>\n", escape_xml(preface));
  for (const Block& block : blocks) {
    page += std::visit(
        Overloads{[](const Heading& heading) { return fmt::format("<h2>{}</h2>\n", escape_xml(heading.text)); },
                  [](const std::string& paragraph) { return fmt::format("<p>{}</p>\n", escape_xml(paragraph)); },
                  [](const Table& table) { return fmt::format("<div class=\"wide\">{}</div>\n", table.html()); },
                  [](const Figure auto& figure) {
                    return fmt::format("<figure>{}<figcaption>{}</figcaption></figure>\n", figure.svg(),
                                       escape_xml(figure.caption));
                  }},
        block);
  }
  return page + "</html>\n";
}

void Document::write(const Path& page) const {
  const Path folder = page.parent_path() / (page.stem().string() + "-files");
  make_folder(folder);
  std::string names;
  const auto put = [&](const std::string& name, const std::string& text) {
    write_file(folder / name, text);
    names += name + '\n';
  };
  // An earlier report's figures could be taken for this one's. Only files that its list names are removed.
  std::ifstream earlier(folder / kContents);
  for (std::string name; std::getline(earlier, name);) {
    std::error_code ignored;
    std::filesystem::remove(folder / Path(name).filename(), ignored);
  }
  for (const Block& block : blocks) {
    std::visit(Overloads{[](const Heading&) {}, [](const std::string&) {},
                         [&](const Table& table) {
                           put(table.name + ".csv", table.csv());
                           put(table.name + ".tex", table.latex());
                         },
                         [&](const Figure auto& figure) {
                           put(figure.name + ".svg", figure.svg());
                           put(figure.name + ".csv", figure.points().csv());
                         }},
               block);
  }
  write_file(folder / kContents, names);
  write_file(page, html());
}

}  // namespace hrrp::report
