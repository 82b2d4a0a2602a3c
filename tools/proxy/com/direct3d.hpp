#pragma once

#include "proxy/com/parts.hpp"

#include <atomic>
#include <memory>

namespace losable::proxy {

class Direct3D final : public IDirect3D9Ex {
public:
    /// Takes over the caller's reference to `real`, which may be an IDirect3D9Ex or another wrapper.
    /// `parts` is kept until this object and its devices are gone.
    [[nodiscard]] static IDirect3D9* wrap(IDirect3D9* real, std::shared_ptr<const Parts> parts);

    Direct3D(IDirect3D9* real, std::shared_ptr<const Parts> parts);

    [[nodiscard]] IDirect3D9* real() const { return real_; }
    [[nodiscard]] const Parts& parts() const { return *parts_; }
    /// Records a reference that the runtime has already counted.
    IDirect3D9* take();

    HRESULT WINAPI QueryInterface(REFIID id, void** out) noexcept override;
    ULONG WINAPI AddRef() noexcept override;
    ULONG WINAPI Release() noexcept override;
    HRESULT WINAPI CreateDevice(UINT adapter, D3DDEVTYPE type, HWND window, DWORD flags,
                                D3DPRESENT_PARAMETERS* parameters, IDirect3DDevice9** out) noexcept override;
    HRESULT WINAPI CreateDeviceEx(UINT adapter, D3DDEVTYPE type, HWND window, DWORD flags,
                                  D3DPRESENT_PARAMETERS* parameters, D3DDISPLAYMODEEX* mode,
                                  IDirect3DDevice9Ex** out) noexcept override;

    HRESULT WINAPI RegisterSoftwareDevice(void* function) noexcept override {
        return real_->RegisterSoftwareDevice(function);
    }
    UINT WINAPI GetAdapterCount() noexcept override { return real_->GetAdapterCount(); }
    HRESULT WINAPI GetAdapterIdentifier(UINT adapter, DWORD flags,
                                        D3DADAPTER_IDENTIFIER9* out) noexcept override {
        return real_->GetAdapterIdentifier(adapter, flags, out);
    }
    UINT WINAPI GetAdapterModeCount(UINT adapter, D3DFORMAT format) noexcept override {
        return real_->GetAdapterModeCount(adapter, format);
    }
    HRESULT WINAPI EnumAdapterModes(UINT adapter, D3DFORMAT format, UINT mode,
                                    D3DDISPLAYMODE* out) noexcept override {
        return real_->EnumAdapterModes(adapter, format, mode, out);
    }
    HRESULT WINAPI GetAdapterDisplayMode(UINT adapter, D3DDISPLAYMODE* out) noexcept override {
        return real_->GetAdapterDisplayMode(adapter, out);
    }
    HRESULT WINAPI CheckDeviceType(UINT adapter, D3DDEVTYPE type, D3DFORMAT display, D3DFORMAT format,
                                   BOOL windowed) noexcept override {
        return real_->CheckDeviceType(adapter, type, display, format, windowed);
    }
    HRESULT WINAPI CheckDeviceFormat(UINT adapter, D3DDEVTYPE type, D3DFORMAT display, DWORD usage,
                                     D3DRESOURCETYPE resource, D3DFORMAT format) noexcept override {
        return real_->CheckDeviceFormat(adapter, type, display, usage, resource, format);
    }
    HRESULT WINAPI CheckDeviceMultiSampleType(UINT adapter, D3DDEVTYPE type, D3DFORMAT format, BOOL windowed,
                                              D3DMULTISAMPLE_TYPE samples,
                                              DWORD* qualities) noexcept override {
        return real_->CheckDeviceMultiSampleType(adapter, type, format, windowed, samples, qualities);
    }
    HRESULT WINAPI CheckDepthStencilMatch(UINT adapter, D3DDEVTYPE type, D3DFORMAT display, D3DFORMAT target,
                                          D3DFORMAT depth) noexcept override {
        return real_->CheckDepthStencilMatch(adapter, type, display, target, depth);
    }
    HRESULT WINAPI CheckDeviceFormatConversion(UINT adapter, D3DDEVTYPE type, D3DFORMAT from,
                                               D3DFORMAT to) noexcept override {
        return real_->CheckDeviceFormatConversion(adapter, type, from, to);
    }
    HRESULT WINAPI GetDeviceCaps(UINT adapter, D3DDEVTYPE type, D3DCAPS9* out) noexcept override {
        return real_->GetDeviceCaps(adapter, type, out);
    }
    HMONITOR WINAPI GetAdapterMonitor(UINT adapter) noexcept override {
        return real_->GetAdapterMonitor(adapter);
    }
    UINT WINAPI GetAdapterModeCountEx(UINT adapter, const D3DDISPLAYMODEFILTER* filter) noexcept override {
        return real_->GetAdapterModeCountEx(adapter, filter);
    }
    HRESULT WINAPI EnumAdapterModesEx(UINT adapter, const D3DDISPLAYMODEFILTER* filter, UINT mode,
                                      D3DDISPLAYMODEEX* out) noexcept override {
        return real_->EnumAdapterModesEx(adapter, filter, mode, out);
    }
    HRESULT WINAPI GetAdapterDisplayModeEx(UINT adapter, D3DDISPLAYMODEEX* mode,
                                           D3DDISPLAYROTATION* rotation) noexcept override {
        return real_->GetAdapterDisplayModeEx(adapter, mode, rotation);
    }
    HRESULT WINAPI GetAdapterLUID(UINT adapter, LUID* out) noexcept override {
        return real_->GetAdapterLUID(adapter, out);
    }

private:
    template <class Api, class Create>
    HRESULT create_device(const Call& call, Api** out, Create create);

    /// The 9Ex methods can be reached only if it has them.
    IDirect3D9Ex* real_;
    std::shared_ptr<const Parts> parts_;
    /// Guarded by the mutex. The program's references share `self_`; each device has its own copy.
    ULONG references_ = 1;
    std::shared_ptr<Direct3D> self_;
    std::weak_ptr<Direct3D> weak_self_;
};

} // namespace losable::proxy
