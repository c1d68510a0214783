// Dear ImGui's one texture, tinted.
layout(binding = 4) uniform sampler2D font;
in vec2 uv;
in vec4 tint;
out vec4 color;

void main() { color = tint * texture(font, uv); }
