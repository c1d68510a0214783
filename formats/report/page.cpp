// The sections of the report, in the order that an artist needs them.
#include "formats/report/page.h"

#include <fmt/core.h>

#include "formats/report/pictures.h"

namespace probekiln {
namespace {

using Rows = std::vector<std::vector<std::string>>;

constexpr int most_slices = 12;

constexpr const char* page_style = R"(
body { margin: 0 auto; padding: 1em 2em 4em; max-width: 1320px; font: 15px/1.5 system-ui, sans-serif; background: #16181d; color: #dde }
h1, h2, h3 { font-weight: 600; overflow-wrap: anywhere } h2 { margin-top: 2em; border-bottom: 1px solid #343843 } h3 { margin-bottom: 0.3em }
p, figcaption, th { color: #9aa2b4 } figcaption { font-size: 13px }
table { border-collapse: collapse } th, td { padding: 0.15em 2em 0.15em 0; text-align: left; vertical-align: top; overflow-wrap: anywhere }
figure { display: inline-block; margin: 0 8px 8px 0; vertical-align: top; max-width: 100% } img, svg { display: block; max-width: 100% }
img.cells { image-rendering: pixelated } svg { background: #fff } .warnings td:first-child { color: #ffc857; white-space: nowrap }
.grid { fill: none; stroke: #1673ff; stroke-width: 1.5; stroke-dasharray: 6 4 } .probe { fill: #ff8c1a14; stroke: #f07800; stroke-width: 1.5 }
.eye { fill: #f07800; stroke: #fff } text { font-size: 12px; text-anchor: middle; stroke: #fff; stroke-width: 3; paint-order: stroke }
)";

std::string percent(float share) {
  return fmt::format("{:.2f}%", 100 * share);
}

std::string bytes_text(std::uint64_t bytes) {
  const auto size = static_cast<double>(bytes);
  return size < 1e6 ? fmt::format("{:.1f} kB", size / 1e3) : fmt::format("{:.1f} MB", size / 1e6);
}

std::string warnings_section(const PageContent& content) {
  std::string text;
  for (const std::string& note : content.notes) text += "<p>" + html::text(note) + "</p>\n";
  if (content.warnings.empty()) return text;
  Rows rows = {{"Code", "Message"}};
  for (const auto& [code, message] : content.warnings) rows.push_back({code, message});
  return text + R"(<h2>Warnings</h2><div class="warnings">)" + html::table(rows) + "</div>";
}

std::string plans_section(const PageContent& content) {
  if (content.plans.empty()) return "";
  std::string text =
      "<h2>Plan</h2><p>From above, with +X to the right and +Z down. Reflection probes are orange, and grids "
      "blue.</p>\n";
  for (const LevelSection& plan : content.plans) {
    text +=
        fmt::format("<figure>{}<figcaption>Cut at y = {:.3g}; {:.3g} units across</figcaption></figure>\n",
                    draw_plan(plan, content), plan.corner.y, plan.pixel_size * plan.width);
  }
  return text;
}

std::string probes_section(const PageContent& content) {
  std::string text =
      "<h2>Reflections</h2><p>Panoramas with +X in the middle. Each row has its own exposure.</p>\n";
  for (const auto& [spec, noise, levels] : content.probes) {
    text += "<h3>" + html::text(spec.name) + "</h3>";
    if (levels.empty()) continue;
    const float exposure = exposure_for(levels[0].second.texels);
    const std::string place =
        fmt::format("at {:.4g}, {:.4g}, {:.4g}; priority {}; noise {}; ", spec.position.x, spec.position.y,
                    spec.position.z, spec.volume.priority, percent(noise));
    text += fmt::format("<p>{} px; {}exposure {:+.1f} stops</p>\n", spec.cube.resolution,
                        spec.name == "sky" ? "" : place, std::log2(exposure));
    for (const auto& [roughness, image] : levels)
      text += html::figure(expose(image, exposure), fmt::format("Roughness {:.2f}", roughness),
                           roughness == 0 ? 380 : 190);
  }
  return text;
}

std::string grids_section(const PageContent& content) {
  using Cell = PageContent::Cell;
  if (content.grids.empty()) return "";
  Rows rows = {{"Grid", "Cells", "Probes", "Moved", "Buried", "Error", "Worst probe", "As seen: median",
                "Upper quartile"}};
  std::string slices;
  for (const PageContent::Grid& grid : content.grids) {
    const auto count = [&](Cell kind) {
      return static_cast<std::size_t>(std::ranges::count(grid.cells, kind));
    };
    const glm::ivec3 counts = grid.spec.counts;
    rows.push_back({grid.spec.name, fmt::format("{} × {} × {}", counts.x, counts.y, counts.z),
                    std::to_string(grid.cells.size() - count(Cell::absent)),
                    std::to_string(count(Cell::moved)), std::to_string(count(Cell::buried)),
                    percent(grid.error), percent(grid.worst_error),
                    grid.seen_error.points > 0 ? percent(grid.seen_error.median) : "",
                    grid.seen_error.points > 0 ? percent(grid.seen_error.upper_quartile) : ""});
    slices += "<h3>" + html::text(grid.spec.name) + "</h3>\n";
    const float exposure = exposure_for(grid.light);
    for (int i = 0, shown = std::min(counts.y, most_slices); i < shown; ++i) {
      const int layer = (2 * i + 1) * counts.y / (2 * shown);
      const html::Picture picture = draw_slice(grid, layer, exposure);
      slices += html::figure(picture,
                             fmt::format("Layer {}, y = {:.3g}", layer, grid.spec.position({0, layer, 0}).y),
                             picture.width * (picture.pixels.size() < 40'000 ? 2 : 1), "cells");
    }
  }
  return "<h2>Grids</h2>" + html::table(rows) +
         "<p>Each layer from above shows its probes' mean light. A pink cross is a buried probe, filled in "
         "from its "
         "neighbours, and a green dot is one that was moved into the open.</p>\n" +
         slices;
}

std::string lightmaps_section(const PageContent& content) {
  if (content.lit_nodes.empty()) return "";
  Rows rows = {{"Node", "Light", "Texels", "In the game"}};
  for (const auto& [name, page, size, uses_probes] : content.lit_nodes) {
    rows.push_back({name, page ? fmt::format("Page {}", *page) : "At its vertices",
                    page ? fmt::format("{} × {}", size.x, size.y) : "", uses_probes ? "Lit by probes" : ""});
  }
  std::string text = fmt::format(
      "<h2>Lightmaps</h2><p>The noise is {}.</p><details><summary>Nodes: {}</summary>{}</details>\n",
      percent(content.lightmap_noise), content.lit_nodes.size(), html::table(rows));
  for (const auto& [caption, image] : content.lightmaps)
    text += html::figure(expose(image, exposure_for(image.texels)), caption, 640, "cells");
  return text;
}

}  // namespace

std::string encode_report(const PageContent& content) {
  Rows files = {{"File", "Size"}};
  std::uint64_t total = 0;
  for (const auto& [name, size] : content.files) {
    files.push_back({name, bytes_text(size)});
    total += size;
  }
  return fmt::format(R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{0}</title><style>{1}</style></head><body><h1>{0}</h1>
<p>Baked by probekiln's {2} method, to a target error of {3:g}%. {4} in all.</p>
{5}{6}{7}{8}{9}<h2>Files</h2>{10}</body></html>
)",
                     html::text(content.title), page_style, html::text(content.method),
                     100 * content.target_error, bytes_text(total), warnings_section(content),
                     plans_section(content), probes_section(content), grids_section(content),
                     lightmaps_section(content), html::table(files));
}

}  // namespace probekiln
