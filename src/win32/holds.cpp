#include "win32/holds.hpp"

#include "core/registry.hpp"
#include "core/text.hpp"

namespace losable::win32 {

void Holds::take(ComPtr<IUnknown> object, const Resource* owner, std::string_view part) {
    if (reference_count(*object.Get()) > 1) {
        holds_.push_back(
            {std::move(object), core::concat(part, owner != nullptr ? core::name_of(*owner) : "")});
    }
}

void Holds::release_free() {
    std::erase_if(holds_, [](const Hold& hold) { return reference_count(*hold.object.Get()) == 1; });
}

Status Holds::check() {
    release_free();
    if (holds_.empty()) {
        return {};
    }
    return Error(
        Code::reset_blocked,
        core::concat("The reset is put off, since someone else still holds a reference to ", names()));
}

void Holds::let_go() {
    release_free();
    if (!holds_.empty()) {
        last_held_ = names();
    }
    holds_.clear();
}

std::string Holds::names() const {
    constexpr std::size_t most_named = 16;
    std::string text;
    for (std::size_t index = 0; index < holds_.size() && index < most_named; ++index) {
        text += core::concat(index == 0 ? "" : ", ", holds_[index].name);
    }
    return holds_.size() > most_named ? core::concat(text, " and ", holds_.size() - most_named, " more")
                                      : text;
}

} // namespace losable::win32
