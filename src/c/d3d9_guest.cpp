#include "c/d3d9_boxes.hpp"

using namespace losable;
using namespace losable::c;

losable_code LOSABLE_CALL losable_d3d9_guest_create(IDirect3DDevice9* device,
                                                    const losable_recovery_options* options,
                                                    losable_device** made, losable_error* error) noexcept {
    return hand_over(made, error, [&] {
        const auto recovery = read_recovery(options);
        return recovery ? box_device<GuestBox, d3d9::Guest>(d3d9::Guest(device, *recovery))
                        : recovery.error();
    });
}

losable_code LOSABLE_CALL losable_d3d9_guest_detach(losable_device* guest, unsigned patience_milliseconds,
                                                    losable_error* error) noexcept {
    GuestBox* const box = GuestBox::of(guest);
    return code_of(box != nullptr ? box->value.detach(std::chrono::milliseconds(patience_milliseconds))
                                  : wrong_handle("a guest"),
                   error);
}

int LOSABLE_CALL losable_d3d9_guest_begin_drawing(losable_device* guest, IDirect3DDevice9* device,
                                                  losable_d3d9_draw_on target) noexcept {
    GuestBox* const box = GuestBox::of(guest);
    const auto on =
        target == losable_d3d9_on_host_target ? d3d9::DrawOn::host_target : d3d9::DrawOn::back_buffer;
    d3d9::Drawing drawing = box != nullptr ? box->value.draw(device, on) : d3d9::Drawing();
    return drawing && box->turn.emplace(std::move(drawing));
}

void LOSABLE_CALL losable_d3d9_guest_end_drawing(losable_device* guest) noexcept {
    if (GuestBox* const box = GuestBox::of(guest); box != nullptr && box->turn) {
        // Another thread may begin as soon as this one ends, so the box is emptied first.
        d3d9::Drawing(std::move(*box->turn)).end();
    }
}

HRESULT LOSABLE_CALL losable_d3d9_guest_reset(losable_device* guest, losable_d3d9_reset_fn original,
                                              IDirect3DDevice9* device,
                                              D3DPRESENT_PARAMETERS* parameters) noexcept {
    GuestBox* const box = GuestBox::of(guest);
    return box != nullptr ? box->value.reset(original, device, parameters) : original(device, parameters);
}

HRESULT LOSABLE_CALL losable_d3d9_guest_reset_ex(losable_device* guest, losable_d3d9_reset_ex_fn original,
                                                 IDirect3DDevice9Ex* device,
                                                 D3DPRESENT_PARAMETERS* parameters,
                                                 D3DDISPLAYMODEEX* mode) noexcept {
    GuestBox* const box = GuestBox::of(guest);
    return box != nullptr ? box->value.reset_ex(original, device, parameters, mode)
                          : original(device, parameters, mode);
}

HRESULT LOSABLE_CALL losable_d3d9_guest_create_device(losable_device* guest,
                                                      losable_d3d9_create_device_fn original,
                                                      IDirect3D9* direct3d, UINT adapter, D3DDEVTYPE type,
                                                      HWND window, DWORD behavior,
                                                      D3DPRESENT_PARAMETERS* parameters,
                                                      IDirect3DDevice9** device) noexcept {
    GuestBox* const box = GuestBox::of(guest);
    return box != nullptr ? box->value.create_device(original, direct3d, adapter, type, window, behavior,
                                                     parameters, device)
                          : original(direct3d, adapter, type, window, behavior, parameters, device);
}

HRESULT LOSABLE_CALL losable_d3d9_guest_create_device_ex(
    losable_device* guest, losable_d3d9_create_device_ex_fn original, IDirect3D9Ex* direct3d, UINT adapter,
    D3DDEVTYPE type, HWND window, DWORD behavior, D3DPRESENT_PARAMETERS* parameters, D3DDISPLAYMODEEX* mode,
    IDirect3DDevice9Ex** device) noexcept {
    GuestBox* const box = GuestBox::of(guest);
    return box != nullptr ? box->value.create_device_ex(original, direct3d, adapter, type, window, behavior,
                                                        parameters, mode, device)
                          : original(direct3d, adapter, type, window, behavior, parameters, mode, device);
}
