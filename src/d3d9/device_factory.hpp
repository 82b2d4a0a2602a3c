#pragma once

#include "d3d9/parameters.hpp"

#include <losable/d3d9/device.hpp>

namespace losable::d3d9 {

/// Makes devices as the program's options say. Each factory has a new IDirect3D9, whose list of
/// adapters is therefore current.
class DeviceFactory {
public:
    static Result<DeviceFactory> open(const DeviceOptions& options);

    [[nodiscard]] Adapter adapter() const { return {direct3d_.Get(), ordinal_, type_, ex_ != nullptr}; }
    [[nodiscard]] HRESULT create(D3DPRESENT_PARAMETERS parameters, ComPtr<IDirect3DDevice9>& device) const;

private:
    ComPtr<IDirect3D9> direct3d_;
    ComPtr<IDirect3D9Ex> ex_;
    UINT ordinal_ = D3DADAPTER_DEFAULT;
    D3DDEVTYPE type_ = D3DDEVTYPE_HAL;
    DWORD behavior_ = 0;
};

/// Reset or ResetEx, whichever suits the device.
[[nodiscard]] HRESULT reset_device(IDirect3DDevice9& device, IDirect3DDevice9Ex* ex,
                                   D3DPRESENT_PARAMETERS parameters);

} // namespace losable::d3d9
