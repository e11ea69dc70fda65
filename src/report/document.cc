#include "report/document.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <span>
#include <utility>

#include "experiment/build_id.h"
#include "report/escape.h"

namespace hrrp::report {
namespace {

constexpr std::string_view kContents = ".contents";

constexpr std::string_view kStyle = R"(
body { font: 16px/1.5 system-ui, sans-serif; color: #1a1a1a; background: white; max-width: 66rem; margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1.1rem; color: #555; margin: 0; }
h2 { font-size: 1.2rem; margin: 2.2rem 0 0.6rem; border-bottom: 1px solid #ddd; }
p, dd { overflow-wrap: anywhere; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 0.1rem 1rem; font-size: 0.88rem; background: #f5f5f5; padding: 0.7rem 1rem; }
dt { color: #555; }
dd { margin: 0; }
.answer { font-size: 1.4rem; line-height: 1.35; margin-top: 0.3rem; }
.wide { overflow-x: auto; margin: 1rem 0; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; font-size: 0.92rem; }
caption, figcaption { text-align: left; color: #555; font-size: 0.88rem; }
caption { min-width: 24rem; padding-bottom: 0.3rem; }
th, td { padding: 0.2rem 0.7rem; border-bottom: 1px solid #e4e4e4; text-align: left; white-space: nowrap; }
th { border-bottom-color: #444; }
.r { text-align: right; }
.figures { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(24rem, 100%), 1fr)); gap: 1.5rem; margin: 1rem 0; }
figure { margin: 0; }
figure.page { grid-column: 1 / -1; }
svg { width: 100%; height: auto; }
)";

template <class... Visitors>
struct Overloads : Visitors... {
  using Visitors::operator()...;
};
template <class... Visitors>
Overloads(Visitors...) -> Overloads<Visitors...>;

template <class Block>
concept Figure = requires(const Block& block) { block.svg(); };

std::string origin_html(const Document& document) {
  std::string list;
  for (const auto& [name, value] : document.origin)
    list += fmt::format("<dt>{}</dt><dd>{}</dd>\n", escape_xml(name), escape_xml(value));
  list += fmt::format("<dt>Version</dt><dd>hrrp {}, build {}</dd>\n", HRRP_VERSION, build_id());
  if (!document.command.empty())
    list += fmt::format("<dt>To repeat</dt><dd><code>{}</code></dd>\n", escape_xml(document.command));
  return "<dl>\n" + list + "</dl>\n";
}

// Neighbouring figures share a grid. A heading is held back until something stands under it.
std::string blocks_html(std::span<const Document::Block> blocks) {
  constexpr std::size_t kLongTable = 12;
  std::string page;
  std::string heading;
  std::string figures;
  std::string long_tables;
  const auto end_grid = [&] {
    if (!figures.empty())
      page +=
          fmt::format("{}<div class=\"figures\">\n{}</div>\n", std::exchange(heading, ""), std::exchange(figures, ""));
  };
  const auto put = [&](const std::string& element) {
    end_grid();
    page += std::exchange(heading, "") + element;
  };
  for (const Document::Block& block : blocks) {
    std::visit(Overloads{[&](const Heading& next) {
                           end_grid();
                           heading = fmt::format("<h2>{}</h2>\n", escape_xml(next.text));
                         },
                         [&](const std::string& paragraph) { put(fmt::format("<p>{}</p>\n", escape_xml(paragraph))); },
                         [&](const Table& table) {
                           const std::string element = fmt::format("<div class=\"wide\">{}</div>\n", table.html());
                           table.rows.size() > kLongTable ? void(long_tables += element) : put(element);
                         },
                         [&](const Figure auto& figure) {
                           figures += fmt::format("<figure{}>{}<figcaption>{}</figcaption></figure>\n",
                                                  figure.is_wide() ? " class=\"page\"" : "", figure.svg(),
                                                  escape_xml(figure.caption));
                         }},
               block);
  }
  end_grid();
  return long_tables.empty() ? page : page + "<h2>Long tables</h2>\n" + long_tables;
}

}  // namespace

void Document::append(const Document& other, const std::string& prefix) {
  add(Heading{other.title});
  if (!other.answer.empty()) add(other.answer);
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
  page += origin_html(*this);
  for (const std::string& warning : warnings)
    page += fmt::format("<p><strong>Warning:</strong> {}.</p>\n", escape_xml(warning));
  if (!preface.empty()) page += fmt::format("<p>{}</p>\n", escape_xml(preface));
  return page + blocks_html(blocks) + "</html>\n";
}

void Document::write(const Path& page) const {
  const Path folder = page.parent_path() / (page.stem().string() + "-files");
  std::vector<std::pair<std::string, std::string>> files;
  for (const Block& block : blocks) {
    std::visit(Overloads{[](const Heading&) {}, [](const std::string&) {},
                         [&](const Table& table) {
                           files.emplace_back(table.name + ".csv", table.csv());
                           files.emplace_back(table.name + ".tex", table.latex());
                         },
                         [&](const Figure auto& figure) {
                           files.emplace_back(figure.name + ".svg", figure.svg());
                           files.emplace_back(figure.name + ".csv", figure.points().csv());
                         }},
               block);
  }
  OutputRule::require_replaceable(page);
  for (const auto& [name, text] : files) OutputRule::require_replaceable(folder / name);
  make_folder(folder);

  // An earlier report's figures could be taken for this one's. Only the unchanged files of its list are removed.
  std::ifstream earlier(folder / kContents);
  for (std::string name; std::getline(earlier, name);) {
    const Path path = folder / Path(name).filename();
    const bool is_replaced = std::ranges::any_of(files, [&](const auto& file) { return file.first == name; });
    std::error_code ignored;
    if (!is_replaced && is_own_file(path, OutputRule::current_kind())) std::filesystem::remove(path, ignored);
  }
  std::string names;
  for (const auto& [name, text] : files) {
    write_file(folder / name, text);
    names += name + '\n';
  }
  write_file(folder / kContents, names);
  write_file(page, html());
}

}  // namespace hrrp::report
