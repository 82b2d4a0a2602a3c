#pragma once

#include "proxy/com/object.hpp"

namespace losable::proxy {

/// Points a wrapper and its parts at whichever real object stands behind it now.
class Tie {
public:
    explicit Tie(Object& wrapper) : wrapper_(wrapper) {}

    /// The real object is about to go. Its private data waits here for the next.
    void vacate();
    void occupy(IUnknown& real);

private:
    struct Datum {
        Object* owner;
        GUID id;
        std::vector<std::byte> bytes;
        ComPtr<IUnknown> object;
    };

    void save_private_data(Object& owner);

    Object& wrapper_;
    std::vector<Datum> data_;
};

/// Leaves a wrapper, its levels and its back buffers without real objects.
void vacate_wrapper(Object& wrapper);
void occupy_wrapper(Object& wrapper, IUnknown* real);

} // namespace losable::proxy
