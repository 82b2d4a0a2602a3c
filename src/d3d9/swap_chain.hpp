#pragma once

#include "d3d9/object_resource.hpp"

#include <losable/d3d9/objects.hpp>

namespace losable::d3d9 {

class SwapChainResource : public ObjectResource<IDirect3DSwapChain9> {
public:
    explicit SwapChainResource(const SwapChainDesc& desc);

    [[nodiscard]] IDirect3DSurface9* back_buffer();
    Status present();
    /// Does a present() that had to wait for the frame's scene to end.
    Status present_if_due();
    [[nodiscard]] bool has_area() const { return !client_size(parameters_.hDeviceWindow).empty(); }

private:
    void on_lost(Recovery kind) override;
    Status on_reset(Recovery kind) override;
    [[nodiscard]] Size wanted_size() const;
    void resize();

    D3DPRESENT_PARAMETERS parameters_{};
    const bool follows_window_;
    ComPtr<IDirect3DSurface9> back_buffer_;
    bool present_due_ = false;
};

} // namespace losable::d3d9
