#include "rig.hpp"

#include <algorithm>

namespace rescue_test {

support::Window& shared_window() {
    static support::Window window;
    return window;
}

Rig::Rig(Layers layers, DWORD flags) {
    IDirect3D9* const below = strict.wrap(test::shared_direct3d(layers != Layers::plain_on_plain));
    direct3d.Attach(layers == Layers::plain_on_ex ? rescue.wrap_as_plain(static_cast<IDirect3D9Ex*>(below))
                                                  : rescue.wrap(below));
    parameters.BackBufferWidth = Scene::tile_count * Scene::tile_size;
    parameters.BackBufferHeight = Scene::tile_size;
    parameters.BackBufferFormat = D3DFMT_X8R8G8B8;
    parameters.SwapEffect = D3DSWAPEFFECT_DISCARD;
    parameters.Windowed = TRUE;
    parameters.EnableAutoDepthStencil = TRUE;
    parameters.AutoDepthStencilFormat = D3DFMT_D24S8;
    parameters.PresentationInterval = D3DPRESENT_INTERVAL_IMMEDIATE;
    REQUIRE(direct3d->CreateDevice(0, D3DDEVTYPE_HAL, shared_window().handle(),
                                   D3DCREATE_HARDWARE_VERTEXPROCESSING | flags, &parameters,
                                   &device) == D3D_OK);
}

Rig::~Rig() {
    CHECK(findings(FindingKind::not_rescued).size() == failures_expected);
    CHECK(device.Reset() == 0);
    CHECK(direct3d.Reset() == 0);
    CHECK(strict.alive().empty());
    for (const report::Finding& finding : strict.findings()) {
        // Asking a plain device on another thread is only refused, and rescue expects that.
        const bool only_asked = finding.call && finding.call->method == "TestCooperativeLevel";
        if (finding.kind == FindingKind::blocker || finding.kind == FindingKind::illegal_call ||
            (finding.kind == FindingKind::wrong_thread && !only_asked)) {
            FAIL_CHECK(finding.detail, (finding.object ? finding.object->description : ""));
        }
    }
}

HRESULT Rig::reset(UINT width) {
    parameters.BackBufferWidth = width;
    return device->Reset(&parameters);
}

void Rig::present() const {
    REQUIRE(device->Present(nullptr, nullptr, nullptr, nullptr) == D3D_OK);
}

void Rig::ride_out() const {
    for (int frame = 0; frame < 4; ++frame) {
        present();
        REQUIRE(device->TestCooperativeLevel() == D3D_OK);
    }
    const report::Totals totals = rescue.report().totals;
    REQUIRE(totals.recoveries == totals.losses);
}

void Rig::suffer(Loss loss) const {
    const std::uint64_t before = rescue.report().totals.recoveries;
    strict.injector().lose(loss);
    ride_out();
    REQUIRE(rescue.report().totals.recoveries == before + 1);
}

support::Picture Rig::picture(Scene& scene) const {
    scene.draw();
    return support::read_picture(*device.Get());
}

ComPtr<IDirect3DTexture9> Rig::texture(D3DPOOL pool, UINT side, UINT levels, DWORD usage,
                                       D3DFORMAT format) const {
    ComPtr<IDirect3DTexture9> made;
    REQUIRE(device->CreateTexture(side, side, levels, usage, format, pool, &made, nullptr) == D3D_OK);
    return made;
}

D3DCOLOR Rig::sample(IDirect3DBaseTexture9* texture, float u, float v, float w) const {
    const float corners[3][7] = {{-1, -1, 0, 1, u, v, w}, {20, -1, 0, 1, u, v, w}, {-1, 20, 0, 1, u, v, w}};
    device->SetFVF(D3DFVF_XYZRHW | D3DFVF_TEX1 | D3DFVF_TEXCOORDSIZE3(0));
    device->SetTexture(0, texture);
    device->Clear(0, nullptr, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, 0xFF010203, 1, 0);
    device->BeginScene();
    device->DrawPrimitiveUP(D3DPT_TRIANGLELIST, 1, corners, sizeof corners[0]);
    device->EndScene();
    return support::read_picture(*device.Get()).at(2, 2);
}

std::vector<report::Finding> Rig::findings(FindingKind kind) const {
    std::vector<report::Finding> all = rescue.findings();
    std::erase_if(all, [kind](const report::Finding& finding) { return finding.kind != kind; });
    return all;
}

void fill(IDirect3DTexture9& texture, D3DCOLOR colour, UINT level, const RECT* rect, DWORD flags) {
    D3DSURFACE_DESC all{};
    texture.GetLevelDesc(level, &all);
    const RECT area =
        rect != nullptr ? *rect : RECT{0, 0, static_cast<LONG>(all.Width), static_cast<LONG>(all.Height)};
    D3DLOCKED_RECT locked{};
    REQUIRE(texture.LockRect(level, &locked, rect, flags) == D3D_OK);
    for (std::ptrdiff_t y = 0; y < area.bottom - area.top; ++y) {
        std::fill_n(reinterpret_cast<D3DCOLOR*>(static_cast<char*>(locked.pBits) + y * locked.Pitch),
                    area.right - area.left, colour);
    }
    REQUIRE(texture.UnlockRect(level) == D3D_OK);
}

D3DCOLOR peek(IDirect3DTexture9& texture, UINT level) {
    D3DLOCKED_RECT locked{};
    REQUIRE(texture.LockRect(level, &locked, nullptr, D3DLOCK_READONLY) == D3D_OK);
    const D3DCOLOR colour = *static_cast<const D3DCOLOR*>(locked.pBits);
    texture.UnlockRect(level);
    return colour;
}

} // namespace rescue_test
