#pragma once

#include "proxy/com/object.hpp"

// The methods that several kinds of resource share.
namespace losable::proxy {

template <class Api>
class WithPrivateData : public Child<Api> {
public:
    using Child<Api>::Child;

    HRESULT WINAPI SetPrivateData(REFGUID id, const void* data, DWORD size, DWORD flags) noexcept override {
        LOSABLE_ADMIT(LOSABLE_CALL(CallKind::other))
        this->note_private_data(id, data, size, flags);
        return this->real()->SetPrivateData(id, data, size, flags);
    }
    HRESULT WINAPI GetPrivateData(REFGUID id, void* data, DWORD* size) noexcept override {
        LOSABLE_FORWARD(GetPrivateData(id, data, size));
    }
    HRESULT WINAPI FreePrivateData(REFGUID id) noexcept override { LOSABLE_FORWARD(FreePrivateData(id)); }

protected:
    HRESULT locked(HRESULT result, DWORD flags) {
        if (SUCCEEDED(result)) {
            this->note_lock(flags);
        }
        return result;
    }
};

template <class Api>
class Resource : public WithPrivateData<Api> {
public:
    using WithPrivateData<Api>::WithPrivateData;

    DWORD WINAPI SetPriority(DWORD priority) noexcept override {
        LOSABLE_FORWARD_ALWAYS(SetPriority(priority));
    }
    DWORD WINAPI GetPriority() noexcept override { LOSABLE_FORWARD_ALWAYS(GetPriority()); }
    void WINAPI PreLoad() noexcept override { LOSABLE_FORWARD_ALWAYS(PreLoad()); }
    D3DRESOURCETYPE WINAPI GetType() noexcept override { LOSABLE_FORWARD_ALWAYS(GetType()); }
};

} // namespace losable::proxy
