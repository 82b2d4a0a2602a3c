// The manager's own costs, with no graphics API behind it.
#include "harness.hpp"

#include <fmt/format.h>
#include <losable/manager.hpp>

#include <algorithm>
#include <mutex>
#include <numeric>
#include <random>
#include <set>

namespace bench {
namespace {

class Idle : public losable::Resource {
    void on_lost(losable::Recovery /*kind*/) override {}
    losable::Status on_reset(losable::Recovery /*kind*/) override { return {}; }
};

struct Roll {
    std::mutex mutex;
    std::set<const void*> members;
};

/// The classic design: an object that puts `this` in a set.
class SetMember {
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
    std::vector<std::unique_ptr<SetMember>> members(count);
    std::vector<losable::Handle<Idle>> handles(count);
    return medians({churn(members, [&] { return std::make_unique<SetMember>(roll); }),
                    churn(handles, [&] { return *manager.make<Idle>("idle"); })},
                   15);
}

void measure_enrolment() {
    const auto times = time_enrolment();
    record("enrol_vs_set", at_least(2), "100,000 resources", times[0], times[1]);
}

Seconds broadcast_cost_each(std::size_t count) {
    losable::Manager manager;
    std::vector<losable::Handle<Idle>> handles(count);
    std::ranges::generate(handles, [&] { return *manager.make<Idle>("idle"); });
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
