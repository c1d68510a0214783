// Loads the plug-in, from the program's own search path for libraries.
#include "scenes/images/image_plugin.h"

#ifdef _WIN32
#define NOMINMAX
#include <windows.h>
#else
#include <dlfcn.h>
#endif

#include <stdexcept>

namespace probekiln {
namespace {

OpenImage* load_plugin() {
#ifdef _WIN32
  const HMODULE plugin = LoadLibraryA(PROBEKILN_IMAGE_PLUGIN);
  const void* symbol = plugin ? GetProcAddress(plugin, open_image_symbol) : nullptr;
  const char* problem = symbol ? nullptr : PROBEKILN_IMAGE_PLUGIN;
#else
  void* plugin = dlopen(PROBEKILN_IMAGE_PLUGIN, RTLD_LAZY);
  const void* symbol = plugin ? dlsym(plugin, open_image_symbol) : nullptr;
  const char* problem = symbol ? nullptr : dlerror();
#endif
  if (!symbol)
    throw std::runtime_error(std::string("the image reader is not installed properly: ") + problem);
  return *static_cast<OpenImage* const*>(symbol);
}

}  // namespace

std::unique_ptr<PluginImage> open_with_plugin(const std::string& name, std::span<const std::uint8_t> bytes) {
  static OpenImage* const open = load_plugin();
  return open(name, bytes);
}

}  // namespace probekiln
