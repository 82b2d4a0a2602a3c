#include "fixture.hpp"

#include "core/pixels.hpp"
#include "d3d11/description.hpp"
#include "support/shader.hpp"

#include <map>
#include <random>

namespace d3d11_test {

void must(const Status& status) {
    if (!status) {
        FAIL(status.error().message);
    }
}

bool mentions(std::string_view text, std::string_view part) {
    const bool found = text.find(part) != std::string_view::npos;
    if (!found) {
        MESSAGE("The text was: ", std::string(text));
    }
    return found;
}

Data pattern(std::uint64_t size, unsigned seed) {
    std::minstd_rand random(seed + 1);
    Data data(static_cast<std::size_t>(size));
    for (std::byte& byte : data) {
        byte = static_cast<std::byte>(random() >> 8);
    }
    return data;
}

Data read_raw(Device& device, ID3D11Resource* object, const losable::Layout& layout) {
    REQUIRE(belongs_to(device, object));
    Description shape = description_of(*object);
    shape.usage = D3D11_USAGE_STAGING;
    shape.cpu_access = D3D11_CPU_ACCESS_READ;
    shape.bind = shape.misc = shape.stride = 0;
    ComPtr<ID3D11Resource> copy;
    REQUIRE(create_object(*device.get(), shape, nullptr, copy) == S_OK);
    ID3D11DeviceContext& context = *device.context();
    context.CopyResource(copy.Get(), object);
    Data data;
    for (UINT layer = 0; layer < layout.layers; ++layer) {
        for (UINT level = 0; level < layout.levels; ++level) {
            const UINT index = layer * shape.levels + level;
            D3D11_MAPPED_SUBRESOURCE mapped{};
            REQUIRE(context.Map(copy.Get(), index, D3D11_MAP_READ, 0, &mapped) == S_OK);
            const auto size = losable::core::footprint_of(layout.block, layout.whole(level));
            for (std::size_t row = 0; row < size.rows * size.slices; ++row) {
                const std::byte* start = static_cast<std::byte*>(mapped.pData) +
                                         row / size.rows * mapped.DepthPitch +
                                         row % size.rows * mapped.RowPitch;
                data.insert(data.end(), start, start + size.row_bytes);
            }
            context.Unmap(copy.Get(), index);
        }
    }
    return data;
}

bool belongs_to(const Device& device, ID3D11DeviceChild* object) {
    ComPtr<ID3D11Device> parent;
    if (object != nullptr) {
        object->GetDevice(&parent);
    }
    return parent != nullptr && parent.Get() == device.get();
}

void clear(ID3D11DeviceContext& context, ID3D11RenderTargetView* target, std::uint32_t argb) {
    const auto channel = [argb](int shift) { return static_cast<float>(argb >> shift & 255) / 255; };
    if (target != nullptr) {
        context.ClearRenderTargetView(target,
                                      std::array{channel(16), channel(8), channel(0), channel(24)}.data());
    }
}

void clear_bound(ID3D11DeviceContext& context, std::uint32_t argb) {
    ComPtr<ID3D11RenderTargetView> target;
    context.OMGetRenderTargets(1, &target, nullptr);
    clear(context, target.Get(), argb);
}

const Data& shader(const char* source, const char* profile) {
    static std::map<std::string, Data> compiled;
    Data& code = compiled[source];
    if (code.empty()) {
        code = support::compile_shader(source, profile);
    }
    REQUIRE(!code.empty());
    return code;
}

namespace {

/// Never destroyed, since without a window manager Wine takes two seconds over that.
const support::Window& shared_window(std::size_t index) {
    static const auto* const windows = new std::array<support::Window, 2>;
    return windows->at(index);
}

} // namespace

Rig::Rig() : window(shared_window(0)), side(shared_window(1)) {
    window.resize({64, 48});
    side.resize({40, 30});
    injector::begin();
}

Rig::~Rig() {
    // The next test takes these for new windows.
    RemovePropW(window.handle(), L"losable.flipped");
    RemovePropW(side.handle(), L"losable.flipped");
    device.reset();
    CHECK(injector::end() == 0);
    for (const Diagnostic& diagnostic : heard) {
        CHECK_MESSAGE(severity_of(diagnostic.error.code) == losable::Severity::note,
                      diagnostic.error.message);
    }
}

losable::RecoveryOptions Rig::recovery() {
    return {.on_diagnostic = [this](const Diagnostic& diagnostic) { heard.push_back(diagnostic); },
            .idle_when_away = false,
            .clock = [this] { return now; }};
}

Device& Rig::open(DeviceOptions options, bool windowed) {
    options.window = windowed ? window.handle() : nullptr;
    options.presentation.interval = 0;
    options.recovery = recovery();
    return device.emplace(must(Device::create(options)));
}

void Rig::settle() {
    for (int tries = 0; !device->recover(); ++tries) {
        REQUIRE_MESSAGE(tries < 100, complaint(device->problem()));
        now += 100ms;
    }
}

void Rig::survive_removal() {
    const void* const old = device->get();
    now += 1min;
    injector::remove();
    settle();
    CHECK(device->get() != old);
    CHECK(device->get() == injector::newest_device());
    CHECK(injector::references_to_old_devices() == 0);
}

std::string Rig::take(Code code) {
    std::string messages;
    std::erase_if(heard, [&](const Diagnostic& diagnostic) {
        messages += diagnostic.error.code == code ? diagnostic.error.message + "\n" : "";
        return diagnostic.error.code == code;
    });
    return messages;
}

support::Picture Rig::picture() {
    return support::read_picture(*device->context(), device->back_buffer());
}

} // namespace d3d11_test
