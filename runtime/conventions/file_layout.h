// Constants that the writers and the runtime's readers agree on. docs/files.md specifies the formats.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "probekiln copies little-endian files straight into memory"
#endif

namespace probekiln::layout {

constexpr std::uint32_t format_version = 1;

constexpr std::string_view index_name = "probes.index";
constexpr std::string_view index_magic{"PKINDEX\x1a", 8};
constexpr std::string_view grid_magic{"PKSH9\r\n\x1a", 8};
constexpr std::string_view ktx2_magic{"\xabKTX 20\xbb\r\n\x1a\n", 12};
constexpr std::string_view ktx1_magic{"\xabKTX 11\xbb\r\n\x1a\n", 12};

constexpr std::size_t section_alignment = 8;
constexpr std::uint32_t section_required =
    1;  // A reader that does not know the section must refuse the file.

constexpr std::uint32_t tag(std::string_view name) {
  return static_cast<std::uint32_t>(name[0] | name[1] << 8 | name[2] << 16 | name[3] << 24);
}

constexpr std::uint32_t file_tag = tag("FILE");
constexpr std::uint32_t grid_tag = tag("GRID");
constexpr std::uint32_t probe_tag = tag("PROB");
constexpr std::uint32_t sky_tag = tag("SKY ");
constexpr std::uint32_t lattice_tag = tag("LATT");
constexpr std::uint32_t light_tag = tag("LGHT");
constexpr std::uint32_t visibility_tag = tag("SGHT");
constexpr std::uint32_t brick_tag = tag("BRCK");
constexpr std::uint32_t sun_tag = tag("SUN ");

constexpr std::uint32_t layer_tag = tag("LAYR");
constexpr std::uint32_t sky_group_tag = tag("SKYG");

constexpr std::uint32_t probe_group_tag = tag("PGRP");
constexpr std::uint32_t page_tag = tag("PAGE");
constexpr std::uint32_t surfaces_tag = tag("SRFS");
constexpr std::uint32_t surface_tag = tag("SURF");
constexpr std::uint32_t surface_group_tag = tag("SGRP");
constexpr std::uint32_t unwrap_tag = tag("UNWR");
constexpr std::string_view surfaces_magic{"PKSURF\n\x1a", 8};
constexpr std::uint32_t no_page = 0xffffffff;
constexpr float steepest_slope = 2;  // Which a page of slopes stores as 0 or 1.

constexpr std::uint32_t changes_tag = tag("CHNG");
constexpr std::uint32_t lamp_tag = tag("LAMP");
constexpr std::uint32_t table_tag = tag("TABL");
constexpr std::uint32_t opened_cube_tag = tag("CUBE");
constexpr std::string_view changes_magic{"PKCHNG\n\x1a", 8};

constexpr std::size_t most_groups = 16;
constexpr std::string_view default_group = "default";

constexpr std::uint32_t no_file = 0xffffffff;
constexpr std::size_t max_name_bytes = 200;

// Larger numbers in a file are damage. The limit leaves room to sum and convolve light in floats.
constexpr float max_magnitude = 1e30F;

constexpr std::string_view cube_key = "probekiln.cube";
constexpr int max_scale_log2 = 100;
constexpr std::uint32_t ktx1_endianness = 0x04030201;

// Until a bake has given a file its final name, the file is called NAME + this suffix: a dot, its checksum
// in 16 hexadecimal digits, and ".staged". The result ends with a zero.
constexpr std::array<char, 25> staged_suffix(std::uint64_t checksum) {
  std::array<char, 25> suffix{".0000000000000000.staged"};
  for (int digit = 16; digit > 0; --digit, checksum >>= 4) suffix[digit] = "0123456789abcdef"[checksum & 15];
  return suffix;
}

}  // namespace probekiln::layout
