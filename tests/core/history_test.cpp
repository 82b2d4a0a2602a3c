// Seeded random histories, checked against a simple model.
#include "core/scripted_device.hpp"
#include "support/history.hpp"
#include "support/thorough.hpp"

#include <malloc.h>

extern "C" std::size_t __sanitizer_get_current_allocated_bytes(); // GCC ships no header for it.

using namespace test;

namespace {

constexpr Layout history_layout{.width = 16, .height = 8, .levels = 2, .block = {1, 1, 4}};

struct ScriptedWorld {
    using Image = MemoryImage;

    Image create(Bytes data) { return *Image::create(device, history_layout, data); }
    static std::vector<std::byte> read(const Image& image) { return *image.get(); }
    bool frame() { return device.recover(); }

    void disturb(std::uint32_t choice) {
        if (choice % 4 == 0) {
            device.request_reset();
        } else {
            device.script().lose(choice % 4 == 1 ? Cause::removed : Cause::lost);
        }
    }

    ScriptedDevice device{{.on_diagnostic = [] {}, .short_life = {}}};
};

std::size_t heap_in_use() {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    return __sanitizer_get_current_allocated_bytes();
#else
    return mallinfo2().uordblks;
#endif
}

} // namespace

TEST_CASE("random histories on several threads end as the model says") {
    for (std::uint32_t seed = 1; seed <= (thorough() ? 2000U : 30U); ++seed) {
        CAPTURE(seed);
        ScriptedWorld world;
        run_history(world, history_layout, seed, 300);
        CHECK(world.device.script().blocked_resets == 0);
        CHECK(world.device.script().objects == 0);
    }
}

TEST_CASE("memory stays flat over many losses") {
    ScriptedWorld world;
    const std::vector<std::byte> data(history_layout.bytes(), std::byte{7});
    const MemoryImage image = world.create(data);
    const auto hook = *world.device.hook("hook", [] {}, [] {});
    const auto soak = [&](std::uint32_t losses) {
        for (std::uint32_t loss = 0; loss < losses; ++loss) {
            world.disturb(loss);
            const MemoryImage passing = world.create(data);
            REQUIRE(world.frame());
            REQUIRE(*image.get() == data);
        }
        return heap_in_use();
    };
    const std::size_t warm = soak(1000);
    CHECK(soak(thorough() ? 100'000 : 5000) < warm + 4096);
}

TEST_CASE("writes that pile up while the device is away take bounded memory") {
    ScriptedWorld world;
    auto ring = *MemoryImage::create(world.device, {.width = 1024}, Transient{});
    world.device.script().condition = {core::Fault{}, true};
    REQUIRE_FALSE(world.frame());
    const auto write = [&](std::uint32_t count) {
        for (std::uint32_t index = 0; index < count; ++index) {
            REQUIRE(ring.update({.x = index * 4 % 1024, .width = 4}, std::array{index}));
        }
        return heap_in_use();
    };
    const std::size_t warm = write(2048);
    CHECK(write(20'000) <= warm);
}
