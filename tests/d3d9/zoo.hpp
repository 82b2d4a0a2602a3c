#pragma once

#include <losable/d3d9.hpp>

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace test {

/// One resource of every kind under every content policy that suits it, each knowing what it should
/// hold. Additional swap chains, which full screen rules out, are tested on their own.
class Zoo {
public:
    /// It may be made on any thread and while the device is away. A creation that runs out of memory is
    /// tried again. With `pools`, it has managed (on a plain device) and system-memory resources too.
    /// A `lean` one has every kind and every policy, but not every pair of them.
    explicit Zoo(losable::d3d9::Context& device, bool pools = true, bool lean = false);

    /// What a frame does: refills whatever was cleared, and draws with everything. Inside a scene.
    void draw(IDirect3DDevice9& device);

    /// Reads everything back, after draw() has run once. Gives the names of those that are wrong, one a
    /// line. What says that it was cleared must be zeros.
    [[nodiscard]] std::string faults();

    [[nodiscard]] std::size_t size() const { return specimens_.size(); }

    struct Specimen {
        std::string name;
        std::function<void(IDirect3DDevice9&, const RECT&)> draw;
        std::function<bool()> is_whole;
    };

private:
    std::vector<Specimen> specimens_;
};

} // namespace test
