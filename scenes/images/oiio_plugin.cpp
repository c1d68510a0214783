// The plug-in, and the only file that calls OpenImageIO.
#include <OpenImageIO/filesystem.h>
#include <OpenImageIO/imageio.h>

#include "scenes/images/image_plugin.h"

namespace probekiln {
namespace {

class OiioImage final : public PluginImage {
 public:
  OiioImage(const std::string& name, std::span<const std::uint8_t> bytes)
      : proxy_(const_cast<std::uint8_t*>(bytes.data()), bytes.size()) {
    // Images are decoded side by side, within the user's thread count, so the library needs no threads.
    [[maybe_unused]] static const bool serial =
        OIIO::attribute("threads", 1) && OIIO::attribute("exr_threads", -1);
    OIIO::ImageSpec config;
    config.attribute("oiio:UnassociatedAlpha", 1);
    OIIO::Filesystem::IOProxy* proxy = bytes.empty() ? nullptr : &proxy_;
    if (proxy) config.attribute("oiio:ioproxy", OIIO::TypeDesc::PTR, static_cast<const void*>(&proxy));
    input_ = OIIO::ImageInput::open(name, &config, proxy);
    if (!input_) {
      problem = OIIO::geterror();
      if (problem.empty()) problem = "it cannot be opened";
      return;
    }
    const OIIO::ImageSpec& spec = input_->spec();
    stored = {spec.x, spec.y, spec.width, spec.height};
    shown = {spec.full_x, spec.full_y, spec.full_width, spec.full_height};
    channels = spec.nchannels;
    is_floating_point = spec.format.is_floating_point();
    if (spec.width < 1 || spec.height < 1 || spec.depth != 1 || channels < 1)
      problem = "it is not a flat image";
  }

  void read(int count, Sample sample, void* texels, std::size_t texel_bytes) override {
    const OIIO::TypeDesc type = sample == Sample::byte ? OIIO::TypeDesc::UINT8 : OIIO::TypeDesc::FLOAT;
    const bool is_read =
        input_->read_image(0, 0, 0, count, type, texels, static_cast<OIIO::stride_t>(texel_bytes));
    // A truncated JPEG reads as a success, with only a message to show for it.
    problem = input_->geterror();
    if (!is_read && problem.empty()) problem = "its texels cannot be read";
  }

 private:
  OIIO::Filesystem::IOMemReader proxy_;
  OIIO::ImageInput::unique_ptr input_;
};

std::unique_ptr<PluginImage> open_oiio_image(const std::string& name, std::span<const std::uint8_t> bytes) {
  return std::make_unique<OiioImage>(name, bytes);
}

}  // namespace
}  // namespace probekiln

extern "C" OIIO_EXPORT probekiln::OpenImage* const probekiln_open_image = probekiln::open_oiio_image;
