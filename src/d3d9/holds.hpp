#pragma once

#include "d3d9/com.hpp"

#include <losable/resource.hpp>

#include <string>
#include <vector>

namespace losable::d3d9 {

/// Objects of ours that someone else still references, and that would therefore block a plain Reset.
/// One reference to each is kept, since that is the only safe way to see the others go.
class Holds {
public:
    /// Takes over the reference that `owner` had.
    void take(ComPtr<IUnknown> object, const Resource& owner);

    /// Releases those that are now free, and fails with the names of the rest.
    Status check();
    void release_free();
    /// Releases all, as must happen before any Reset, and remembers who was still held.
    void let_go();
    /// Those names as a phrase; empty if there were none.
    [[nodiscard]] const std::string& last_held() const { return last_held_; }
    void forget() { last_held_.clear(); }

private:
    struct Hold {
        ComPtr<IUnknown> object;
        std::string name;
    };

    [[nodiscard]] std::string names() const;

    std::vector<Hold> holds_;
    std::string last_held_;
};

} // namespace losable::d3d9
