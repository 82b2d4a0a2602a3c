#pragma once

#include "proxy/watch/stacks.hpp"

namespace losable::proxy {

/// Who holds the references to one interface pointer.
///
/// Release does not say which reference it ends. It is taken to end one from this frame or else the last,
/// but a call site is believed to be balanced only when that has happened to it again and again.
class Ledger {
public:
    struct Suspect {
        Site site;
        std::uint64_t references = 0;
        bool certain = false;
    };

    void take(const Site& site);
    /// There must be a reference outstanding.
    void release(std::uint64_t frame, const void* caller);

    [[nodiscard]] std::uint64_t outstanding() const { return outstanding_; }
    [[nodiscard]] std::vector<Suspect> suspects(std::uint64_t frame);

private:
    /// The references taken at one site since the count was last 0.
    struct Hold {
        Site site;
        /// Not matched with a Release.
        std::uint64_t open = 0;
        /// Those of `open` from this frame, and from the last.
        std::uint32_t fresh = 0;
        std::uint32_t recent = 0;
        /// Matched with a Release. Stops at `trusted`.
        std::uint8_t matched = 0;
        /// One of them stayed for two frames in which no Release could have ended it.
        bool kept = false;
        /// The Release that has matched it, and one that did so once since, which may be another owner's.
        const void* usual_release = nullptr;
        const void* odd_release = nullptr;

        void match(std::uint32_t count);
        void match_at(const void* caller);
    };
    static constexpr std::uint8_t trusted = 2;
    static constexpr std::size_t most_holds = 64;

    void move_to(std::uint64_t frame);
    Hold& hold_for(const Site& site);
    Hold* fresh_hold_ended_at(const void* caller);
    void release_older(const void* caller);

    std::vector<Hold> holds_;
    std::uint64_t outstanding_ = 0;
    std::uint64_t frame_ = 0;
    /// The sum of Hold::fresh, and how many Releases ended one of those without showing which.
    std::uint32_t fresh_ = 0;
    std::uint32_t unmatched_ = 0;
};

} // namespace losable::proxy
