#pragma once

#include "proxy/com/resource.hpp"

namespace losable::proxy {

class Volume final : public WithPrivateData<IDirect3DVolume9> {
public:
    using WithPrivateData::WithPrivateData;

    HRESULT WINAPI GetContainer(REFIID id, void** out) override;
    HRESULT WINAPI GetDesc(D3DVOLUME_DESC* out) override;
    HRESULT WINAPI LockBox(D3DLOCKED_BOX* out, const D3DBOX* box, DWORD flags) override;
    HRESULT WINAPI UnlockBox() override;
};

} // namespace losable::proxy
