#include "program.hpp"

#include <algorithm>
#include <array>

namespace proxy_test {
namespace {

ComPtr<IDirect3D9> direct3d_of(const Doctor& doctor, Api api) {
    return api == Api::ex ? ComPtr<IDirect3D9>(doctor.direct3d_ex().Get()) : doctor.direct3d();
}

} // namespace

const void* here() {
    return LOSABLE_CALLER;
}

bool Code::made(const report::Call& call, std::size_t depth) const {
    const auto* base = reinterpret_cast<const std::byte*>(GetModuleHandleW(nullptr));
    const void* address = depth < call.stack.size() ? base + call.stack[depth].offset : nullptr;
    return address >= begin && address < end;
}

support::Window& shared_window() {
    static support::Window window;
    return window;
}

report::Settings watching() {
    return {.pictures = false};
}

report::Settings testing() {
    return {.mode = report::Mode::test, .pictures = false};
}

Program::Program(Api api) : direct3d(direct3d_of(doctor, api)) {
    REQUIRE(create_device() == D3D_OK);
}

Program::Program(const report::Settings& settings, Api api, Doctor::Save save)
    : doctor(settings, {.program = "test"}, std::move(save)), direct3d(direct3d_of(doctor, api)) {
    REQUIRE(create_device() == D3D_OK);
}

Program::Program(ComPtr<IDirect3D9> made_elsewhere) : direct3d(std::move(made_elsewhere)) {
    REQUIRE(create_device() == D3D_OK);
}

D3DPRESENT_PARAMETERS Program::windowed() {
    D3DPRESENT_PARAMETERS p{};
    p.BackBufferWidth = 64;
    p.BackBufferHeight = 48;
    p.BackBufferFormat = D3DFMT_X8R8G8B8;
    p.SwapEffect = D3DSWAPEFFECT_DISCARD;
    p.Windowed = TRUE;
    p.EnableAutoDepthStencil = TRUE;
    p.AutoDepthStencilFormat = D3DFMT_D24S8;
    p.PresentationInterval = D3DPRESENT_INTERVAL_IMMEDIATE;
    return p;
}

HRESULT Program::create_device(DWORD flags) {
    device.Reset();
    D3DPRESENT_PARAMETERS copy = parameters;
    return direct3d->CreateDevice(0, D3DDEVTYPE_HAL, shared_window().handle(), flags, &copy, &device);
}

HRESULT Program::reset() const {
    D3DPRESENT_PARAMETERS copy = parameters;
    return device->Reset(&copy);
}

bool Program::frame() {
    if (lost_) {
        if (device->TestCooperativeLevel() == D3DERR_DEVICELOST) {
            return false;
        }
        on_lost();
        if (FAILED(reset())) {
            return false;
        }
        on_reset();
    }
    device->Clear(0, nullptr, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, 0, 1, 0);
    device->BeginScene();
    on_frame();
    device->EndScene();
    lost_ = FAILED(present());
    return !lost_;
}

void Program::run(int frames) {
    for (int turns = 0; frames > 0; ++turns) {
        REQUIRE(turns < 1000);
        frames -= frame() ? 1 : 0;
    }
}

void Program::lose() const {
    doctor.injector().lose();
    REQUIRE(present() == D3DERR_DEVICELOST);
    REQUIRE(device->TestCooperativeLevel() == D3DERR_DEVICELOST);
    REQUIRE(device->TestCooperativeLevel() == D3DERR_DEVICENOTRESET);
}

void Program::draw() const {
    static constexpr std::array<std::array<float, 6>, 3> corners{
        {{-1, -1, 0, 1, 0, 0}, {300, -1, 0, 1, 1, 0}, {-1, 300, 0, 1, 0, 1}}};
    device->SetFVF(D3DFVF_XYZRHW | D3DFVF_TEX1);
    device->DrawPrimitiveUP(D3DPT_TRIANGLELIST, 1, corners.data(), sizeof(corners[0]));
}

D3DCOLOR Program::colour_of(IDirect3DSurface9* target) const {
    D3DSURFACE_DESC size{};
    target->GetDesc(&size);
    ComPtr<IDirect3DSurface9> copy;
    device->CreateOffscreenPlainSurface(size.Width, size.Height, size.Format, D3DPOOL_SYSTEMMEM, &copy,
                                        nullptr);
    REQUIRE(device->GetRenderTargetData(target, copy.Get()) == D3D_OK);
    D3DLOCKED_RECT pixels{};
    REQUIRE(copy->LockRect(&pixels, nullptr, D3DLOCK_READONLY) == D3D_OK);
    const D3DCOLOR colour = *static_cast<const D3DCOLOR*>(pixels.pBits);
    copy->UnlockRect();
    return colour | 0xFF000000;
}

D3DCOLOR Program::back_buffer_colour() const {
    ComPtr<IDirect3DSurface9> buffer;
    device->GetBackBuffer(0, 0, D3DBACKBUFFER_TYPE_MONO, &buffer);
    return colour_of(buffer.Get());
}

ComPtr<IDirect3DTexture9> Program::texture(D3DPOOL pool, DWORD usage, UINT levels) const {
    ComPtr<IDirect3DTexture9> made;
    device->CreateTexture(16, 16, levels, usage, D3DFMT_A8R8G8B8, pool, &made, nullptr);
    return made;
}

ComPtr<IDirect3DSurface9> Program::target(UINT side) const {
    ComPtr<IDirect3DSurface9> made;
    device->CreateRenderTarget(side, side, D3DFMT_A8R8G8B8, D3DMULTISAMPLE_NONE, 0, FALSE, &made, nullptr);
    return made;
}

ComPtr<IDirect3DVertexBuffer9> Program::vertex_buffer(D3DPOOL pool) const {
    ComPtr<IDirect3DVertexBuffer9> made;
    device->CreateVertexBuffer(96, 0, 0, pool, &made, nullptr);
    return made;
}

std::vector<report::Finding> Program::findings(FindingKind kind) const {
    std::vector<report::Finding> found = doctor.findings();
    std::erase_if(found, [kind](const report::Finding& finding) { return finding.kind != kind; });
    return found;
}

report::Finding Program::only_finding() const {
    INFO(summary());
    REQUIRE(doctor.findings().size() == 1);
    return doctor.findings().front();
}

std::string Program::summary() const {
    std::string text;
    for (const report::Finding& finding : doctor.findings()) {
        text += (finding.object ? finding.object->description : "") + " " + finding.detail + "\n";
    }
    return text;
}

void fill(IDirect3DTexture9& texture, D3DCOLOR colour) {
    D3DLOCKED_RECT pixels{};
    if (SUCCEEDED(texture.LockRect(0, &pixels, nullptr, 0))) {
        std::fill_n(static_cast<D3DCOLOR*>(pixels.pBits), pixels.Pitch / 4 * 16, colour);
        texture.UnlockRect(0);
    }
}

} // namespace proxy_test
