#pragma once

#include <doctest/doctest.h>
#include <losable/contents.hpp>

#include <atomic>
#include <cstring>
#include <random>
#include <thread>
#include <vector>

namespace test {

/// Creates, writes and destroys kept 32-bit images at random, and remembers what each should hold.
template <class World>
class Actor {
public:
    Actor(World& world, const losable::Layout& layout, std::uint32_t seed)
        : world_(world), layout_(layout), random_(seed) {}

    void act() {
        const std::uint32_t choice = below(10);
        if (items_.empty() || (choice < 2 && items_.size() < 8)) {
            std::vector<std::byte> model = noise(static_cast<std::size_t>(layout_.bytes()));
            items_.push_back({world_.create(model), std::move(model)});
        } else if (choice < 4) {
            std::swap(items_[below(items_.size())], items_.back());
            items_.pop_back();
        } else {
            write(items_[below(items_.size())], choice % 2 == 0);
        }
    }

    /// These two need the device's thread.
    void use_one() {
        if (!items_.empty()) {
            (void)items_[below(items_.size())].image.get();
        }
    }
    void check() {
        CHECK(surprises_ == 0);
        for (const Item& item : items_) {
            CHECK((world_.read(item.image) == item.model));
        }
        items_.clear();
    }

    std::uint32_t below(std::size_t limit) { return static_cast<std::uint32_t>(random_() % limit); }

private:
    struct Item {
        typename World::Image image;
        std::vector<std::byte> model;
    };

    std::vector<std::byte> noise(std::size_t size) {
        std::vector<std::byte> bytes(size);
        for (std::byte& byte : bytes) {
            byte = static_cast<std::byte>(random_());
        }
        return bytes;
    }

    void write(Item& item, bool by_lock) {
        const losable::Region all = layout_.whole(below(2));
        losable::Region part = all;
        part.x = below(all.width);
        part.y = below(all.height);
        part.width = 1 + below(all.width - part.x);
        part.height = 1 + below(all.height - part.y);
        const std::size_t row = std::size_t{part.width} * 4;
        const std::vector<std::byte> data = noise(row * part.height);
        const std::size_t level_start = part.level == 0 ? 0 : std::size_t{layout_.width} * layout_.height * 4;
        const losable::Lock lock = by_lock ? *item.image.lock(part) : losable::Lock();
        for (std::uint32_t y = 0; y < part.height; ++y) {
            std::byte* const modelled =
                &item.model[level_start + (std::size_t{part.y + y} * all.width + part.x) * 4];
            if (by_lock) {
                surprises_ += std::memcmp(lock.row<std::byte>(y), modelled, row) == 0 ? 0 : 1;
                std::memcpy(lock.row<std::byte>(y), &data[y * row], row);
            }
            std::memcpy(modelled, &data[y * row], row);
        }
        if (!by_lock) {
            surprises_ += item.image.update(part, data) ? 0 : 1;
        }
    }

    World& world_;
    losable::Layout layout_;
    std::mt19937 random_;
    std::vector<Item> items_;
    int surprises_ = 0;
};

/// Runs actors on three other threads, on this one and in a hook, while the device is disturbed.
template <class World>
void run_history(World& world, const losable::Layout& layout, std::uint32_t seed, int steps) {
    std::vector<Actor<World>> actors;
    actors.reserve(5);
    for (std::uint32_t index = 0; index < 5; ++index) {
        actors.emplace_back(world, layout, seed * 5 + index);
    }
    Actor<World>& here = actors[0];
    Actor<World>& in_hook = actors[1];
    auto hook =
        *world.device.hook("actor", [&] { in_hook.act(); }, [&] { in_hook.act(), in_hook.use_one(); });

    // Each side waits for the other, so that the steps spread over many frames, whatever the scheduler does.
    constexpr int steps_per_frame = 8;
    std::atomic<int> frames{0};
    std::atomic<int> steps_done{0};
    std::vector<std::thread> threads;
    for (std::size_t index = 2; index < actors.size(); ++index) {
        threads.emplace_back([&, index] {
            for (int step = 0; step < steps; ++step, ++steps_done) {
                while (step > frames * steps_per_frame) {
                    std::this_thread::sleep_for(std::chrono::microseconds(50));
                }
                actors[index].act();
            }
        });
    }
    while (frames++ * steps_per_frame < steps) {
        if (here.below(4) == 0) {
            world.disturb(here.below(1000));
        }
        here.act();
        if (world.frame()) {
            here.use_one();
        }
        while (steps_done < (frames - 1) * steps_per_frame * 3) {
            std::this_thread::sleep_for(std::chrono::microseconds(50));
        }
    }
    for (std::thread& thread : threads) {
        thread.join();
    }
    hook.reset();
    while (!world.frame()) {
    }
    for (Actor<World>& actor : actors) {
        actor.check();
    }
}

} // namespace test
