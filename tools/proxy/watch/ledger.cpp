#include "proxy/watch/ledger.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace losable::proxy {
namespace {

/// The one element that passes, or null.
template <class Element, class Test>
Element* only(std::vector<Element>& elements, Test test) {
    Element* found = nullptr;
    for (Element& element : elements) {
        if (test(element)) {
            if (found != nullptr) {
                return nullptr;
            }
            found = &element;
        }
    }
    return found;
}

} // namespace

void Ledger::Hold::match(std::uint32_t count) {
    open -= count;
    matched = static_cast<std::uint8_t>(std::min<std::uint32_t>(matched + count, trusted));
}

void Ledger::Hold::match_at(const void* caller) {
    if (matched < trusted || usual_release == nullptr || caller == odd_release) {
        usual_release = caller;
        odd_release = nullptr;
    } else if (caller != usual_release) {
        odd_release = caller;
    }
    match(1);
}

void Ledger::move_to(std::uint64_t frame) {
    if (frame == frame_) {
        return;
    }
    const bool next = frame == frame_ + 1;
    for (Hold& hold : holds_) {
        const std::uint32_t left = unmatched_ == 0 ? hold.fresh : 0;
        hold.kept |= hold.recent != 0 || (!next && left != 0);
        hold.recent = next ? left : 0;
        hold.fresh = 0;
    }
    frame_ = frame;
    fresh_ = 0;
    unmatched_ = 0;
}

Ledger::Hold& Ledger::hold_for(const Site& site) {
    for (Hold& hold : holds_) {
        if (hold.site.stack == site.stack && hold.site.method == site.method) {
            return hold;
        }
    }
    if (holds_.size() == most_holds) {
        // Forget the site that is least likely to hold anything.
        const auto least = std::ranges::min_element(holds_, {}, [](const Hold& hold) {
            return std::tuple(hold.open != 0, hold.kept, hold.matched < trusted, hold.open);
        });
        fresh_ -= least->fresh;
        unmatched_ = std::min(unmatched_, fresh_);
        holds_.erase(least);
    }
    return holds_.emplace_back(Hold{.site = site});
}

void Ledger::take(const Site& site) {
    move_to(site.frame);
    Hold& hold = hold_for(site);
    ++hold.open;
    ++hold.fresh;
    ++fresh_;
    ++outstanding_;
}

Ledger::Hold* Ledger::fresh_hold_ended_at(const void* caller) {
    if (Hold* hold = only(holds_, [](const Hold& h) { return h.fresh != 0; })) {
        return hold;
    }
    if (Hold* hold =
            only(holds_, [caller](const Hold& h) { return h.fresh != 0 && h.usual_release == caller; })) {
        return hold;
    }
    const std::uintptr_t function = function_of(caller);
    return only(holds_, [function](const Hold& h) {
        return h.fresh != 0 && function != 0 && h.site.stack->function == function;
    });
}

void Ledger::release_older(const void* caller) {
    if (Hold* hold = only(holds_, [](const Hold& h) { return h.recent != 0; })) {
        --hold->recent;
        hold->match_at(caller);
        return;
    }
    for (Hold& hold : holds_) {
        hold.recent = 0;
    }
}

void Ledger::release(std::uint64_t frame, const void* caller) {
    if (--outstanding_ == 0) {
        holds_.clear();
        fresh_ = 0;
        unmatched_ = 0;
        return;
    }
    move_to(frame);
    if (fresh_ == 0) {
        release_older(caller);
        return;
    }
    if (Hold* hold = fresh_hold_ended_at(caller)) {
        --hold->fresh;
        --fresh_;
        hold->match_at(caller);
    } else {
        ++unmatched_;
    }
    if (unmatched_ != 0 && unmatched_ >= fresh_) {
        for (Hold& hold : holds_) {
            hold.match(std::exchange(hold.fresh, 0));
        }
        fresh_ = 0;
        unmatched_ = 0;
    }
}

std::vector<Ledger::Suspect> Ledger::suspects(std::uint64_t frame) {
    move_to(frame);
    std::vector<Suspect> found;
    std::uint64_t total = 0;
    // First without the balanced sites, and with them if the rest cannot account for every reference.
    for (const bool spare_balanced : {true, false}) {
        found.clear();
        total = 0;
        for (const Hold& hold : holds_) {
            const bool balanced = spare_balanced && hold.matched == trusted && !hold.kept;
            const bool doubtful =
                (hold.matched != 0 && hold.matched < trusted) || hold.odd_release != nullptr;
            if (const std::uint64_t most = (balanced ? 0 : hold.open) + (doubtful ? 1 : 0); most != 0) {
                found.push_back({hold.site, most});
                total += most;
            }
        }
        if (total >= outstanding_) {
            break;
        }
    }
    const std::uint64_t ended = total - std::min(total, outstanding_);
    for (Suspect& suspect : found) {
        suspect.certain = suspect.references > ended;
        suspect.references =
            suspect.certain ? suspect.references - ended : std::min(suspect.references, outstanding_);
    }
    std::ranges::stable_sort(found, std::ranges::greater(), &Suspect::certain);
    return found;
}

} // namespace losable::proxy
