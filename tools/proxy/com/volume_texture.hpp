#pragma once

#include "proxy/com/base_texture.hpp"

namespace losable::proxy {

class VolumeTexture final : public BaseTexture<IDirect3DVolumeTexture9> {
public:
    using BaseTexture::BaseTexture;

    HRESULT WINAPI GetLevelDesc(UINT level, D3DVOLUME_DESC* out) override;
    HRESULT WINAPI GetVolumeLevel(UINT level, IDirect3DVolume9** out) override;
    HRESULT WINAPI LockBox(UINT level, D3DLOCKED_BOX* out, const D3DBOX* box, DWORD flags) override;
    HRESULT WINAPI UnlockBox(UINT level) override;
    HRESULT WINAPI AddDirtyBox(const D3DBOX* box) override;
};

} // namespace losable::proxy
