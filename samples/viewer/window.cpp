// Draws in a GLFW window, and moves the camera.
#include <imgui.h>

#include "app.h"
#include "scenes/input/errors.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

namespace viewer {
namespace {

void steer(GLFWwindow* window, glm::vec2 drag, float seconds, Camera& camera) {
  camera.yaw -= drag.x / 300;
  camera.pitch = glm::clamp(camera.pitch - drag.y / 300, -1.55F, 1.55F);
  const auto axis = [window](int more, int less) {
    return static_cast<float>(glfwGetKey(window, more) - glfwGetKey(window, less));
  };
  const glm::vec3 way = camera.forward() * axis(GLFW_KEY_W, GLFW_KEY_S) +
                        camera.right() * axis(GLFW_KEY_D, GLFW_KEY_A) +
                        glm::vec3(0, axis(GLFW_KEY_E, GLFW_KEY_Q), 0);
  camera.position += way * camera.scale * seconds * (glfwGetKey(window, GLFW_KEY_LEFT_SHIFT) ? 4.0F : 1.0F);
}

// In the framebuffer's pixels.
glm::vec2 read_mouse(GLFWwindow* window, glm::ivec2 pixels) {
  glm::dvec2 at;
  glm::ivec2 size;
  glfwGetCursorPos(window, &at.x, &at.y);
  glfwGetWindowSize(window, &size.x, &size.y);
  const glm::vec2 mouse = at * glm::dvec2(pixels) / glm::dvec2(glm::max(size, 1));
  ImGui::GetIO().MousePos = {mouse.x, mouse.y};
  ImGui::GetIO().MouseDown[0] = glfwGetMouseButton(window, GLFW_MOUSE_BUTTON_LEFT) == GLFW_PRESS;
  return mouse;
}

}  // namespace

void run_in_window(const Options& options) {
  if (!glfwInit()) probekiln::fail("there is no display; --shot and --seconds work without one");
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  GLFWwindow* window = glfwCreateWindow(options.size.x, options.size.y, "probekiln", nullptr, nullptr);
  if (!window) probekiln::fail("the display has no OpenGL 4.3");
  glfwMakeContextCurrent(window);
  glfwSwapInterval(1);
  // So that a press between two slow frames is not lost.
  glfwSetInputMode(window, GLFW_STICKY_KEYS, GLFW_TRUE);
  glfwSetInputMode(window, GLFW_STICKY_MOUSE_BUTTONS, GLFW_TRUE);
  {
    App app(options);
    glm::vec2 last_mouse(0);
    bool was_down = false;
    for (double before = glfwGetTime();
         !glfwWindowShouldClose(window) && !glfwGetKey(window, GLFW_KEY_ESCAPE); glfwPollEvents()) {
      const auto seconds = static_cast<float>(glfwGetTime() - before);
      before += seconds;
      glm::ivec2 size;
      glfwGetFramebufferSize(window, &size.x, &size.y);
      const glm::vec2 mouse = read_mouse(window, size);
      const ImGuiIO& io = ImGui::GetIO();
      steer(window, was_down && io.MouseDown[0] && !io.WantCaptureMouse ? mouse - last_mouse : glm::vec2(0),
            seconds, app.camera);
      last_mouse = mouse;
      was_down = io.MouseDown[0];
      app.draw(glm::max(size, 1), 0, seconds);
      glfwSwapBuffers(window);
    }
  }
  glfwTerminate();
}

}  // namespace viewer
