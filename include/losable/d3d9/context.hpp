#pragma once

#include <losable/vocabulary.hpp>

#include <d3d9.h>

namespace losable::d3d9 {

// So that `using namespace losable::d3d9;` is all that a program needs.
using namespace vocabulary;

using Lifecycle = BasicLifecycle<IDirect3DDevice9>;

/// What Direct3D 9 resources are made on: a Device or a Guest.
class Context : public DeviceBase {
public:
    /// The device, borrowed: good until it is replaced, and null while there is none. The device's thread.
    [[nodiscard]] IDirect3DDevice9* get() const;
    /// Whether it is a 9Ex device. Any thread.
    [[nodiscard]] bool is_ex() const;
    /// Any thread.
    [[nodiscard]] Size back_buffer_size() const;

    /// Starts a library such as ImGui or D3DX on the device, takes it through every recovery, and ends it
    /// with the handle. Any thread; on another thread, or while the device is away, it starts later.
    Result<ResourceHandle> integrate(const Label& label, const Lifecycle& calls) {
        return enrol_lifecycle(label, calls);
    }

protected:
    using DeviceBase::DeviceBase;
    Context(Context&&) noexcept = default;
    Context& operator=(Context&&) noexcept = default;
    ~Context() = default;
};

/// The base of your own kinds of Direct3D 9 resource. See losable::Resource.
class CustomResource : public Resource {
protected:
    using Resource::Resource;

    /// Borrowed. Only in on_reset().
    [[nodiscard]] IDirect3DDevice9* device() const { return static_cast<IDirect3DDevice9*>(native_device()); }
};

/// No copy: `draw` is called on the device's thread whenever a target's pixels are needed, once for each
/// face of a cube. It starts inside a scene, with the target cleared and bound, no depth buffer, and
/// Direct3D's default state; the program's own state is put back afterwards. For a depth surface, a
/// throw-away colour target of the same size is bound with it.
struct Redraw {
    Callback<IDirect3DDevice9&, D3DCUBEMAP_FACES> draw;
};

/// Where a resource's contents come from: data, Kept, Reload, Redraw or Transient.
struct Contents : detail::ContentSource {
    using ContentSource::ContentSource;
    Contents(Redraw redraw) : draw(std::move(redraw.draw)) { policy = detail::Policy::redrawn; }

    Callback<IDirect3DDevice9&, D3DCUBEMAP_FACES> draw;
};

/// Makes an object in a way of its own, such as with D3DX, and hands over its reference. It is called on
/// the device's thread whenever the object is needed.
template <class Interface>
using Loader = Callback<IDirect3DDevice9&, Interface**>;

} // namespace losable::d3d9
