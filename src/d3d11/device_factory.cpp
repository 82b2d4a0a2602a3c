#include "d3d11/device_factory.hpp"

#include "core/text.hpp"
#include "d3d11/hresult.hpp"

#include <algorithm>

namespace losable::d3d11 {
namespace {

/// It stands in for a missing display driver without the software flag.
constexpr std::pair<UINT, UINT> basic_render_driver{0x1414, 0x8c};

} // namespace

std::vector<DeviceFactory::Adapter> DeviceFactory::list_adapters() {
    const auto open = win32::find_export<decltype(CreateDXGIFactory1)>(L"dxgi.dll", "CreateDXGIFactory1");
    std::vector<Adapter> adapters;
    if (open == nullptr || FAILED(open(IID_PPV_ARGS(factory_.ReleaseAndGetAddressOf())))) {
        return adapters;
    }
    for (ComPtr<IDXGIAdapter1> adapter; SUCCEEDED(factory_->EnumAdapters1(
             static_cast<UINT>(adapters.size()), adapter.ReleaseAndGetAddressOf()));) {
        DXGI_ADAPTER_DESC1 desc{};
        adapter->GetDesc1(&desc);
        const std::pair model(desc.VendorId, desc.DeviceId);
        adapters.push_back(
            {adapter, model, (desc.Flags & DXGI_ADAPTER_FLAG_SOFTWARE) != 0 || model == basic_render_driver});
    }
    return adapters;
}

/// Without an adapter, on Windows' own rasteriser.
HRESULT DeviceFactory::create_on(IDXGIAdapter* adapter, ComPtr<ID3D11Device>& device) const {
    const auto make = win32::find_export<decltype(D3D11CreateDevice)>(L"d3d11.dll", "D3D11CreateDevice");
    if (make == nullptr) {
        return DXGI_ERROR_UNSUPPORTED;
    }
    return make(adapter, adapter != nullptr ? D3D_DRIVER_TYPE_UNKNOWN : D3D_DRIVER_TYPE_WARP, nullptr,
                options_.flags, options_.feature_levels.data(),
                static_cast<UINT>(options_.feature_levels.size()), D3D11_SDK_VERSION, &device, nullptr,
                nullptr);
}

Result<ComPtr<ID3D11Device>> DeviceFactory::create() {
    std::vector<Adapter> adapters = list_adapters();
    if (chosen_) {
        // Two cards of one model are told apart by their place in the list.
        if (options_.adapter < adapters.size()) {
            std::swap(adapters.front(), adapters[options_.adapter]);
        }
        if (const auto same = std::ranges::find(adapters, *chosen_, &Adapter::model);
            same != adapters.end()) {
            std::rotate(adapters.begin(), same, same + 1);
        }
    } else if (options_.adapter < adapters.size()) {
        std::swap(adapters.front(), adapters[options_.adapter]);
        chosen_ = adapters.front().model;
    } else if (options_.adapter != 0) {
        return Error(Code::invalid_argument, core::concat("There is no adapter ", options_.adapter));
    }
    std::erase_if(adapters, [](const Adapter& adapter) { return adapter.is_software; });

    ComPtr<ID3D11Device> device;
    HRESULT result = S_OK;
    in_software_ = false;
    for (const Adapter& adapter : adapters) {
        result = create_on(adapter.object.Get(), device);
        if (SUCCEEDED(result)) {
            return device;
        }
    }
    if (options_.software_fallback) {
        result = create_on(nullptr, device);
        in_software_ = SUCCEEDED(result);
    }
    if (in_software_) {
        return device;
    }
    return Error(Code::no_device,
                 FAILED(result) ? failure("D3D11CreateDevice", result).cause()
                                : "There is no graphics card with a driver, and software_fallback is off",
                 result);
}

bool DeviceFactory::hardware_arrived() {
    return in_software_ && factory_ != nullptr && !factory_->IsCurrent() &&
           !std::ranges::all_of(list_adapters(), &Adapter::is_software);
}

} // namespace losable::d3d11
