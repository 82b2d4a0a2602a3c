#pragma once

#include "proxy/com/custody.hpp"
#include "proxy/com/mutex.hpp"

#include <functional>
#include <memory>
#include <optional>

// What the wrappers offer to the parts that give them a purpose. Wrappers can wrap wrappers, so a part
// that must sit above another gets a layer of its own.
namespace losable::proxy {

class Device;

/// What a part keeps about one object. It dies with the wrapper.
class Attachment {
public:
    virtual ~Attachment() = default;
};

/// Sees what the program does and is told. This base ignores it all.
class Observer {
public:
    virtual ~Observer() = default;

    virtual void device_created(Device&) {}
    /// The real device is already gone.
    virtual void device_destroyed(Device&) {}
    /// `code` is a shader's tokens or a declaration's elements. taken() follows.
    virtual void created(Object&, const void* /*code*/) {}
    /// The program got a reference. The mutex is held, and may be let go meanwhile.
    virtual void taken(Object&, const Call&, Lock&) {}
    /// The program is giving one up. The mutex is held.
    virtual void released(Object&, const void* /*caller*/) {}
    /// Only while the device is guarded, and for each status call, Present and Reset.
    virtual void calling(Device&, const Call&) {}
    /// Only while Device::attention is set.
    virtual void drawing(Device&, const Draw&, const Call&) {}
    virtual void cleared(Device&, DWORD /*flags*/) {}
    /// Only for a source that wants attention.
    virtual void copying(Object& /*source*/, const Call&) {}
    /// The result of a status call or Present.
    virtual void answered(Device&, const Call&, HRESULT) {}
    virtual void reset_answered(Device&, const Call&, const D3DPRESENT_PARAMETERS& /*requested*/, HRESULT) {}
};

/// May answer a call in the runtime's place. This base never does.
class Interceptor {
public:
    virtual ~Interceptor() = default;

    virtual std::optional<HRESULT> answer_create_device(const Call&) { return std::nullopt; }
    virtual void device_created(Device&) {}
    virtual void created(Object&) {}
    /// Only while the device is guarded, and for each status call, Present and Reset.
    virtual std::optional<HRESULT> answer(Device&, const Call&) { return std::nullopt; }
    /// The result of a status call, Present or Reset, whoever gave it.
    virtual void answered(Device&, const Call&, HRESULT) {}
};

/// One layer of wrappers shares these. Hooks run without the mutex unless they say otherwise. The runtime
/// calls back into programs under its own lock, so nothing but AddRef may call it under the mutex.
struct Parts {
    Mutex& mutex;
    Observer& observer;
    Interceptor& interceptor;
    /// Empty unless the layer's devices are in custody.
    std::function<std::unique_ptr<Custodian>(Device&, const D3DPRESENT_PARAMETERS*)> make_custodian{};
};

} // namespace losable::proxy
