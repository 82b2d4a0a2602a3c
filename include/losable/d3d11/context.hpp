#pragma once

#include <losable/vocabulary.hpp>

#include <d3d11.h>

// What every Direct3D 11 resource has in common.
namespace losable::d3d11 {

// So that `using namespace losable::d3d11;` is all that a program needs.
using namespace vocabulary;

class Device;
class SwapChain;

/// The base of your own kinds of Direct3D 11 resource. See losable::Resource.
class CustomResource : public Resource {
protected:
    using Resource::Resource;

    /// Borrowed. Only in on_reset().
    [[nodiscard]] ID3D11Device* device() const { return static_cast<ID3D11Device*>(native_device()); }
};

using Lifecycle = BasicLifecycle<ID3D11Device>;

/// No copy: `draw` is called on the device's thread whenever the contents of something that the GPU writes
/// are needed. It starts with the resource cleared and Direct3D's default state; the program's own state
/// is put back afterwards.
///
/// A colour or depth target is bound, with its viewport, and `draw` is called for the top level of each
/// layer, cube face or volume slice. Anything else is bound whole, to the compute stage's unordered-access
/// slot 0 or else to stream-output slot 0, and `draw` is called once.
struct Redraw {
    Callback<ID3D11DeviceContext&, UINT> draw;
};

/// Where a resource's contents come from: data, Kept, Reload, Redraw or Transient.
struct Contents : detail::ContentSource {
    using ContentSource::ContentSource;
    Contents(Redraw redraw) : draw(std::move(redraw.draw)) { policy = detail::Policy::redrawn; }

    Callback<ID3D11DeviceContext&, UINT> draw;
};

/// An array of one object, which lasts until the end of the statement.
template <class Interface>
struct Address {
    operator Interface* const*() const&& { return &object; }

    Interface* object;
};

/// A handle to something that Direct3D binds from arrays.
template <class Interface, class Base = ResourceHandle>
class Bindable : public HandleTo<Interface, Base> {
public:
    /// get(), as an array: `frame->PSSetSamplers(0, 1, sampler.address())`.
    [[nodiscard]] Address<Interface> address() const { return {this->get()}; }
};

/// Makes an object in a way of its own, such as with a DDS loader, and hands over its reference. It is
/// called on the device's thread whenever the object is needed.
template <class Interface>
using Loader = Callback<ID3D11Device&, Interface**>;

} // namespace losable::d3d11
