#pragma once

#include <doctest/doctest.h>
#include <losable/manager.hpp>

#include <functional>
#include <string>

namespace test {

using namespace losable;
using namespace std::chrono_literals;

/// A resource that writes "-name" when it is released and "+name" when it is restored.
class Probe : public Resource {
public:
    Probe(std::string& log, std::string name, const Traits& traits = {})
        : Resource(traits), log_(log), name_(std::move(name)) {}

    std::function<void()> when_lost;
    std::function<Status()> when_reset;
    Recovery last_kind = Recovery::soft_reset;

private:
    void on_lost(Recovery kind) override {
        log_ += "-" + name_;
        last_kind = kind;
        if (when_lost) {
            when_lost();
        }
    }

    Status on_reset(Recovery kind) override {
        log_ += "+" + name_;
        last_kind = kind;
        return when_reset ? when_reset() : Status();
    }

    std::string& log_;
    std::string name_;
};

inline constexpr Traits lazy{.lost_by = Recovery::reset, .timing = Timing::on_demand};

inline Status no_room() {
    return Error(Code::out_of_video_memory, "No room");
}

/// A clock that moves only when told, and a record of what was said.
struct Surroundings {
    [[nodiscard]] RecoveryOptions options() {
        return {.on_diagnostic = [this](const Diagnostic& diagnostic) { said.push_back(diagnostic); },
                .clock = [this] { return now; }};
    }

    [[nodiscard]] std::string take_log() { return std::exchange(log, {}); }

    [[nodiscard]] std::size_t count(Code code) const {
        std::size_t found = 0;
        for (const Diagnostic& diagnostic : said) {
            found += diagnostic.error.code == code ? 1 : 0;
        }
        return found;
    }

    Handle<Probe> probe(Owner& owner, const char* name, const Traits& traits = {}, Dependencies needs = {}) {
        return *owner.make<Probe>({name, std::move(needs)}, log, name, traits);
    }

    Duration now{};
    std::string log;
    std::vector<Diagnostic> said;
};

inline bool mentions(const Error& error, std::string_view words) {
    return error.message.find(words) != std::string::npos;
}

} // namespace test
