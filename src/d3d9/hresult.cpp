#include "d3d9/hresult.hpp"

#include "core/text.hpp"

namespace losable::d3d9 {

std::string result_name(HRESULT result) {
#define LOSABLE_CASE(name)                                                                                   \
    case name: return #name
    switch (result) {
        LOSABLE_CASE(D3D_OK);
        LOSABLE_CASE(S_FALSE);
        LOSABLE_CASE(S_PRESENT_MODE_CHANGED);
        LOSABLE_CASE(S_PRESENT_OCCLUDED);
        LOSABLE_CASE(D3DERR_DEVICEHUNG);
        LOSABLE_CASE(D3DERR_DEVICELOST);
        LOSABLE_CASE(D3DERR_DEVICENOTRESET);
        LOSABLE_CASE(D3DERR_DEVICEREMOVED);
        LOSABLE_CASE(D3DERR_DRIVERINTERNALERROR);
        LOSABLE_CASE(D3DERR_INVALIDCALL);
        LOSABLE_CASE(D3DERR_NOTAVAILABLE);
        LOSABLE_CASE(D3DERR_NOTFOUND);
        LOSABLE_CASE(D3DERR_OUTOFVIDEOMEMORY);
        LOSABLE_CASE(E_FAIL);
        LOSABLE_CASE(E_INVALIDARG);
        LOSABLE_CASE(E_OUTOFMEMORY);
    default: break;
    }
#undef LOSABLE_CASE
    return core::hex(result);
}

Error failure(std::string_view call, HRESULT result) {
    Code code = Code::native_failure;
    switch (result) {
    case D3DERR_OUTOFVIDEOMEMORY: code = Code::out_of_video_memory; break;
    case E_OUTOFMEMORY: code = Code::out_of_memory; break;
    case D3DERR_NOTAVAILABLE: code = Code::unsupported; break;
    case D3DERR_DEVICELOST: code = Code::device_away; break;
    default: break;
    }
    return {code, core::concat(call, " failed with ", result_name(result)), result};
}

} // namespace losable::d3d9
