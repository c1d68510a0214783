// The font is the only texture.
#include "panel_backend.h"

#include <imgui.h>

namespace viewer {

PanelBackend::PanelBackend() : font_(new_texture(GL_TEXTURE_2D, GL_LINEAR)) {
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  unsigned char* texels = nullptr;
  glm::ivec2 size;
  ImGui::GetIO().Fonts->GetTexDataAsRGBA32(&texels, &size.x, &size.y);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size.x, size.y, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);

  glGenVertexArrays(1, &array_);
  glBindVertexArray(array_);
  glVertexAttribFormat(0, 4, GL_FLOAT, GL_FALSE, offsetof(ImDrawVert, pos));  // And the UV that follows it.
  glVertexAttribFormat(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, offsetof(ImDrawVert, col));
  for (GLuint i = 0; i < 2; ++i) {
    glVertexAttribBinding(i, 0);
    glEnableVertexAttribArray(i);
  }
}

PanelBackend::~PanelBackend() {
  ImGui::DestroyContext();
}

void PanelBackend::begin(glm::ivec2 size, float seconds) {
  ImGui::GetIO().DisplaySize = {static_cast<float>(size.x), static_cast<float>(size.y)};
  ImGui::GetIO().DeltaTime = std::max(seconds, 1e-4F);
  ImGui::NewFrame();
}

void PanelBackend::end() const {
  ImGui::Render();
  const ImDrawData& data = *ImGui::GetDrawData();
  program_.use();
  program_.set("size", glm::vec3(data.DisplaySize.x, data.DisplaySize.y, 0));
  bind_texture(material_units, GL_TEXTURE_2D, font_);
  glBindVertexArray(array_);
  glDisable(GL_DEPTH_TEST);
  glDisable(GL_CULL_FACE);
  glEnable(GL_SCISSOR_TEST);
  glEnable(GL_BLEND);
  glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
  for (int i = 0; i < data.CmdListsCount; ++i) {
    const ImDrawList& list = *data.CmdLists[i];
    const GLuint vertices =
        new_buffer(GL_ARRAY_BUFFER, std::vector(list.VtxBuffer.begin(), list.VtxBuffer.end()));
    glBindVertexBuffer(0, vertices, 0, sizeof(ImDrawVert));
    for (const ImDrawCmd& command : list.CmdBuffer) {
      const glm::ivec4 clip(command.ClipRect.x, command.ClipRect.y, command.ClipRect.z, command.ClipRect.w);
      glScissor(clip.x, static_cast<int>(data.DisplaySize.y) - clip.w, std::max(clip.z - clip.x, 0),
                std::max(clip.w - clip.y, 0));
      const ImDrawIdx* first = list.IdxBuffer.Data + command.IdxOffset;
      const GLuint indices =
          new_buffer(GL_ELEMENT_ARRAY_BUFFER, std::vector<GLuint>(first, first + command.ElemCount));
      glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(command.ElemCount), GL_UNSIGNED_INT, nullptr);
      glDeleteBuffers(1, &indices);
    }
    glDeleteBuffers(1, &vertices);
  }
  glDisable(GL_BLEND);
  glDisable(GL_SCISSOR_TEST);
}

}  // namespace viewer
