#include "proxy/com/base_texture.hpp"

#include "proxy/com/device.hpp"
#include "proxy/com/surface.hpp"
#include "proxy/com/volume.hpp"

#include <algorithm>

namespace losable::proxy {
namespace {

std::unique_ptr<Object> wrap_level(Object& texture, UINT index, UINT level, IUnknown* real) {
    Origin origin{Role::level, texture.description, &texture, index};
    Description& description = origin.description;
    for (UINT* length : {&description.width, &description.height, &description.depth}) {
        *length = std::max(*length >> level, 1U);
    }
    if (description.kind == Kind::volume_texture) {
        return std::make_unique<Volume>(texture.device(), real, origin);
    }
    return std::make_unique<Surface>(texture.device(), real, origin);
}

} // namespace

IUnknown* hand_out_level(Object& texture, const Call& call, UINT face, UINT level, IUnknown* real) {
    const UINT index = face * texture.description.levels + level;
    Lock lock(texture.device().parts().mutex);
    if (index >= texture.levels.size()) {
        texture.levels.resize(std::size_t{index} + 1);
    }
    if (!texture.levels[index]) {
        texture.levels[index] = wrap_level(texture, index, level, real);
    }
    Object& wrapper = *texture.levels[index];
    lock.unlock();
    return wrapper.take(call);
}

} // namespace losable::proxy
