// Builds a new frame sixty times a second, and draws it straight into an SDL2 texture.
// `window N` draws N frames as fast as it can, and prints what one costs.
#include <SDL.h>

#include <chrono>
#include <cstdlib>
#include <iostream>

#include "rasterizer/frame/error.h"
#include "rasterizer/renderer.h"

using namespace topleft;
using Clock = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;

constexpr int kWidth = 1280, kHeight = 720, kCards = 1000;

// Meshes and textures are made once, and shared by all frames.
Draw make_card() {
  const Vec3 positions[] = {{-1, 1, 0}, {1, 1, 0}, {-1, -1, 0}, {1, -1, 0}};
  const Vec2 uvs[] = {{0, 0}, {1, 0}, {0, 1}, {1, 1}};
  Image checks(64, 64);
  for (int y = 0; y < 64; ++y) {
    for (int x = 0; x < 64; ++x)
      encode_pixel(Format::rgba8, (x ^ y) & 16 ? kWhite : Color{0.3f, 0.3f, 0.3f}, checks.pixel(x, y));
  }
  return {.mesh = make_mesh({.elements = {element("POSITION", positions), element("TEXCOORD", uvs)}}),
          .topology = Topology::triangle_strip,
          .raster = {.cull = Cull::none},
          .view = look_at_lh({0, 16, -48}, {0, -4, 0}),
          .projection = perspective_fov_lh(45, float{kWidth} / kHeight, 1, 200),
          .stages = {{.source = {make_texture(checks)}}}};
}

// The cards turn in a spiral.
Frame build_frame(const Draw& card, float seconds) {
  Frame frame(kWidth, kHeight);
  frame.passes[0].clear_color = Color{0, 0, 0.25f};
  frame.passes[0].draws.reserve(kCards);
  for (int i = 0; i < kCards; ++i) {
    const float share = static_cast<float>(i) / kCards;
    Draw& draw = frame.add(card);
    draw.world = rotation_x(90 * seconds + 3600 * share) * translation({4 + 26 * share, 0, 0}) *
                 rotation_y(10 * seconds + 137.5f * static_cast<float>(i));
    draw.tint = {1 - share, 0.7f, share};
  }
  return frame;
}

template <class Object>
Object* checked(Object* object) {
  if (!object) fail(SDL_GetError());
  return object;
}

bool asked_to_quit() {
  for (SDL_Event event; SDL_PollEvent(&event);) {
    if (event.type == SDL_QUIT || (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE))
      return true;
  }
  return false;
}

int main(int argc, char** argv) try {
  const int limit = argc > 1 ? std::atoi(argv[1]) : 0;
  SDL_Window* window = checked(
      SDL_CreateWindow("topleft", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, kWidth, kHeight, 0));
  SDL_Renderer* screen = checked(SDL_CreateRenderer(window, -1, limit > 0 ? 0 : SDL_RENDERER_PRESENTVSYNC));
  SDL_Texture* texture = checked(
      SDL_CreateTexture(screen, SDL_PIXELFORMAT_BGRA32, SDL_TEXTUREACCESS_STREAMING, kWidth, kHeight));

  const Draw card = make_card();
  Renderer renderer;
  Milliseconds building{}, drawing{};
  const auto start = Clock::now();
  int frames = 0;
  do {
    void* pixels = nullptr;
    int pitch = 0;
    if (SDL_LockTexture(texture, nullptr, &pixels, &pitch) != 0) fail(SDL_GetError());
    const auto begun = Clock::now();
    // A timed run draws the same frames on every machine.
    const float seconds =
        limit > 0 ? static_cast<float>(frames) / 60 : std::chrono::duration<float>(begun - start).count();
    const Frame frame = build_frame(card, seconds);
    const auto built = Clock::now();
    renderer.render(frame, {kWidth, kHeight, Format::bgra8, static_cast<std::uint8_t*>(pixels), pitch});
    building += built - begun;
    drawing += Clock::now() - built;
    SDL_UnlockTexture(texture);
    SDL_RenderCopy(screen, texture, nullptr, nullptr);
    SDL_RenderPresent(screen);
  } while (++frames != limit && !asked_to_quit());

  const Milliseconds total = Clock::now() - start;
  std::cout << frames << " frames, each " << building.count() / frames << " ms to build, "
            << drawing.count() / frames << " ms to draw, and " << total.count() / frames << " ms in all\n";
  SDL_Quit();
  return 0;
} catch (const Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
