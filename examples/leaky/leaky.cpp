// A Direct3D 9 program that handles device loss the usual way, with two of the usual mistakes.
// `losable test -- leaky.exe` names both. With --fixed it makes neither.
#include "support/window.hpp"

#include <d3d9.h>

#include <cmath>
#include <string_view>
#include <utility>

namespace {

bool fixed = false;

struct Vertex {
    float x, y, z, rhw;
    D3DCOLOR colour;
    float u, v;
};

void draw_quad(IDirect3DDevice9& device, float x, float y, float width, float height, D3DCOLOR top,
               D3DCOLOR bottom) {
    const Vertex corners[] = {{x, y, 0, 1, top, 0, 0},
                              {x + width, y, 0, 1, top, 1, 0},
                              {x, y + height, 0, 1, bottom, 0, 1},
                              {x + width, y + height, 0, 1, bottom, 1, 1}};
    device.SetRenderState(D3DRS_LIGHTING, FALSE);
    device.SetFVF(D3DFVF_XYZRHW | D3DFVF_DIFFUSE | D3DFVF_TEX1);
    device.DrawPrimitiveUP(D3DPT_TRIANGLESTRIP, 2, corners, sizeof(Vertex));
}

void draw_skyline(IDirect3DDevice9& device, float width, float height, int frame) {
    draw_quad(device, 0, 0, width, height, 0xFF1B2A5C, 0xFFF29A6B);
    for (int tower = 0; tower < 16; ++tower) {
        const float rise = 0.3F + 0.18F * std::sin(static_cast<float>(tower * 250 + frame) / 100);
        draw_quad(device, width * static_cast<float>(tower) / 16, height * (1 - rise), width / 18,
                  height * rise, 0xFF39406E, 0xFF11142B);
    }
}

} // namespace

class Mirror {
public:
    void create(IDirect3DDevice9& device) {
        device.CreateTexture(256, 128, 1, D3DUSAGE_RENDERTARGET, D3DFMT_X8R8G8B8, D3DPOOL_DEFAULT, &texture_,
                             nullptr);
        texture_->GetSurfaceLevel(0, &surface_);
    }

    void release() {
        if (fixed) {
            surface_->Release(); // Mistake one: a level keeps its whole texture alive.
        }
        texture_->Release();
    }

    void draw(IDirect3DDevice9& device, int frame) {
        IDirect3DSurface9* screen = nullptr;
        device.GetRenderTarget(0, &screen);
        device.SetRenderTarget(0, surface_);
        draw_skyline(device, 256, 128, -frame);
        device.SetRenderTarget(0, screen);
        screen->Release();

        draw_quad(device, 188, 16, 264, 136, 0xFFE8EAF2, 0xFF9AA0B8);
        device.SetTexture(0, texture_);
        draw_quad(device, 192, 20, 256, 128, 0xFFFFFFFF, 0xFFFFFFFF);
        device.SetTexture(0, nullptr);
    }

private:
    IDirect3DTexture9* texture_ = nullptr;
    IDirect3DSurface9* surface_ = nullptr;
};

D3DSURFACE_DESC describe_screen(IDirect3DDevice9& device) {
    IDirect3DSurface9* back_buffer = nullptr;
    device.GetBackBuffer(0, 0, D3DBACKBUFFER_TYPE_MONO, &back_buffer);
    D3DSURFACE_DESC description{};
    back_buffer->GetDesc(&description);
    if (fixed) {
        back_buffer->Release(); // Mistake two: every Get call adds a reference.
    }
    return description;
}

int main(int count, char** arguments) {
    fixed = count > 1 && std::string_view(arguments[1]) == "--fixed";
    const support::Window window(L"leaky", {640, 360});
    D3DPRESENT_PARAMETERS parameters{};
    parameters.Windowed = TRUE;
    parameters.SwapEffect = D3DSWAPEFFECT_DISCARD;
    IDirect3D9* direct3d = Direct3DCreate9(D3D_SDK_VERSION);
    IDirect3DDevice9* device = nullptr;
    if (direct3d == nullptr ||
        FAILED(direct3d->CreateDevice(D3DADAPTER_DEFAULT, D3DDEVTYPE_HAL, window.handle(),
                                      D3DCREATE_SOFTWARE_VERTEXPROCESSING, &parameters, &device))) {
        return 1;
    }
    const D3DSURFACE_DESC screen = describe_screen(*device);

    Mirror mirror;
    bool has_mirror = false;
    for (int frame = 0; support::pump_messages(); ++frame) {
        Sleep(10);
        HRESULT status = device->TestCooperativeLevel();
        if (status == D3DERR_DEVICENOTRESET) {
            if (std::exchange(has_mirror, false)) {
                mirror.release();
            }
            status = device->Reset(&parameters);
        }
        if (FAILED(status)) {
            continue;
        }
        if (!std::exchange(has_mirror, true)) {
            mirror.create(*device);
        }
        device->BeginScene();
        draw_skyline(*device, static_cast<float>(screen.Width), static_cast<float>(screen.Height), frame);
        mirror.draw(*device, frame);
        device->EndScene();
        device->Present(nullptr, nullptr, nullptr, nullptr);
    }
    if (has_mirror) {
        mirror.release();
    }
    device->Release();
    direct3d->Release();
}
