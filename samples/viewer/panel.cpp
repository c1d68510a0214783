// Names from the bake are never used as formats.
#include "panel.h"

#include <imgui.h>

namespace viewer {
namespace {

constexpr ImGuiWindowFlags fixed = ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove;

void show_slot(const pk_slot& slot, const std::string& name) {
  ImGui::ProgressBar(slot.fade, {60, 0}, "");
  ImGui::SameLine();
  ImGui::TextUnformatted(slot.id == 0 ? "-" : name.c_str());
}

}  // namespace

void show_progress(const std::string& what, float share) {
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({size.x / 2, size.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::Begin("Loading", nullptr, fixed | ImGuiWindowFlags_NoTitleBar);
  ImGui::TextUnformatted(what.c_str());
  ImGui::ProgressBar(share, {300, 0});
  ImGui::End();
}

void show_panel(Controls& controls, const BakedLight& light, const Shadows& shadows,
                const std::string& problem) {
  ImGui::SetNextWindowPos({8, 8});
  ImGui::Begin("probekiln", nullptr, fixed);
  ImGui::TextUnformatted("Drag to turn, WASDQE to move");
  int column = 0;
  for (const auto& [name, value] : controls.switches()) {
    if (value == &controls.panel) continue;
    if (column++ % 2 == 1) ImGui::SameLine(130);
    ImGui::Checkbox(name.c_str(), value);
  }
  ImGui::SliderFloat("exposure", &controls.exposure, -6, 6, "%.1f stops");
  for (std::uint32_t i = 0; i < pk_bake_group_count(light.bake()); ++i) {
    const char* group = pk_bake_group_name(light.bake(), i);
    ImGui::PushID(static_cast<int>(i));
    ImGui::SliderFloat(group, &controls.groups.try_emplace(group, 1).first->second, 0, 2);
    ImGui::PopID();
  }
  if (ImGui::CollapsingHeader("Cube slots", ImGuiTreeNodeFlags_DefaultOpen)) {
    for (std::uint32_t i = 0; i < BakedLight::slot_count; ++i) {
      const pk_slot slot = pk_set_get_slot(light.set(), i);
      pk_probe_state probe{sizeof probe};
      show_slot(slot, pk_set_get_probe_state(light.set(), slot.id, &probe) == PK_OK ? probe.name : "(gone)");
    }
  }
  if (ImGui::CollapsingHeader("Shadow slots")) {
    for (std::uint32_t i = 0; i < Shadows::lamp_slots; ++i)
      show_slot(shadows.slot(i), "lamp " + std::to_string(shadows.slot(i).id));
  }
  if (!problem.empty()) ImGui::TextWrapped("%s", problem.c_str());
  ImGui::End();
}

}  // namespace viewer
