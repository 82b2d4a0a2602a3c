// The manager's own costs, with no graphics API behind it.
#include "harness.hpp"

#include <fmt/format.h>
#include <losable/manager.hpp>

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <numeric>
#include <random>
#include <set>

namespace bench {
namespace {

/// Reuses the memory of the last object to go, which takes the allocator out of a timing.
struct Recycled {
    static void* operator new(std::size_t size) {
        return spare != nullptr ? std::exchange(spare, nullptr) : std::malloc(size);
    }
    static void operator delete(void* memory) { std::free(std::exchange(spare, memory)); }
    static inline void* spare = nullptr;
};
struct FromHeap {};

template <class Memory = FromHeap>
class Idle : public losable::Resource, public Memory {
    void on_lost(losable::Recovery /*kind*/) override {}
    losable::Status on_reset(losable::Recovery /*kind*/) override { return {}; }
};

struct Roll {
    std::mutex mutex;
    std::set<const void*> members;
};

/// The classic design: an object that puts `this` in a set.
template <class Memory>
class SetMember : public Memory {
public:
    explicit SetMember(Roll& roll) : roll_(roll) {
        const std::lock_guard lock(roll_.mutex);
        roll_.members.insert(this);
    }
    ~SetMember() {
        const std::lock_guard lock(roll_.mutex);
        roll_.members.erase(this);
    }

private:
    Roll& roll_;
};

/// With 100,000 alive, each in random order leaves and a new one enrols. The set's time, then ours.
template <class Memory>
std::vector<Seconds> time_enrolment() {
    constexpr std::size_t count = 100'000;
    std::vector<std::size_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::mt19937 random(1);
    const auto churn = [&](auto& all, auto make) {
        std::ranges::generate(all, make);
        return [&, make] {
            std::ranges::shuffle(order, random);
            const auto replace_each = [&] {
                for (const std::size_t index : order) {
                    all[index].reset();
                    all[index] = make();
                }
            };
            return time_of(replace_each) / count;
        };
    };
    Roll roll;
    losable::Manager manager;
    std::vector<std::unique_ptr<SetMember<Memory>>> members(count);
    std::vector<losable::Handle<Idle<Memory>>> handles(count);
    return medians({churn(members, [&] { return std::make_unique<SetMember<Memory>>(roll); }),
                    churn(handles, [&] { return *manager.make<Idle<Memory>>("idle"); })},
                   15);
}

void measure_enrolment() {
    const auto alone = time_enrolment<Recycled>();
    record("enrol_vs_set", at_least(2), "100,000 resources", alone[0], alone[1]);
    const auto allocating = time_enrolment<FromHeap>();
    record("enrol_vs_set_allocating", at_least(1), "the same, with each object from the heap", allocating[0],
           allocating[1]);
}

Seconds broadcast_cost_each(std::size_t count) {
    losable::Manager manager;
    std::vector<losable::Handle<Idle<>>> handles(count);
    std::ranges::generate(handles, [&] { return *manager.make<Idle<>>("idle"); });
    const auto both = [&] {
        manager.before_reset();
        manager.after_reset();
    };
    return medians({[&] { return time_of(both); }}, 7)[0] / static_cast<double>(count);
}

const Group manager_group("manager", [] {
    measure_enrolment();
    remark(fmt::format("both broadcasts, each resource: {} among 1,000", to_text(broadcast_cost_each(1000))));
    record("broadcast_growth", at_most(2), "cost each, among 1,000,000 and 100,000",
           broadcast_cost_each(1'000'000), broadcast_cost_each(100'000));
});

} // namespace
} // namespace bench
