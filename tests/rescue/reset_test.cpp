#include "rig.hpp"

using namespace rescue_test;

namespace {

DWORD alpha_reference(const Rig& rig) {
    DWORD value = 1;
    rig->GetRenderState(D3DRS_ALPHAREF, &value);
    return value;
}

} // namespace

TEST_CASE("Reset succeeds whatever is leaked, has its documented effect, and the leaks are named") {
    for (const Layers layers : plain_programs) {
        CAPTURE(layers);
        Rig rig(layers);
        Scene scene(*rig.device.Get());
        const support::Picture before = rig.picture(scene);
        ComPtr<IDirect3DSurface9> back_buffer;
        ComPtr<IDirect3DSurface9> depth;
        ComPtr<IDirect3DSwapChain9> chain;
        ComPtr<IDirect3DSurface9> chain_buffer;
        rig->GetRenderTarget(0, &back_buffer);
        rig->GetDepthStencilSurface(&depth);
        D3DPRESENT_PARAMETERS second = rig.parameters;
        REQUIRE(rig->CreateAdditionalSwapChain(&second, &chain) == D3D_OK);
        chain->GetBackBuffer(0, D3DBACKBUFFER_TYPE_MONO, &chain_buffer);
        rig->SetRenderTarget(0, chain_buffer.Get());
        rig->SetRenderState(D3DRS_ALPHAREF, 9);

        rig.parameters.BackBufferCount = 0;
        REQUIRE(rig.reset(0) == D3D_OK);
        CHECK(rig.parameters.BackBufferWidth == shared_window().client_size().width);
        CHECK(rig.parameters.BackBufferCount == 1);
        CHECK(alpha_reference(rig) == 0);
        ComPtr<IDirect3DBaseTexture9> texture;
        rig->GetTexture(0, &texture);
        CHECK(texture == nullptr);
        D3DVIEWPORT9 viewport{};
        rig->GetViewport(&viewport);
        CHECK(viewport.Width == rig.parameters.BackBufferWidth);
        CHECK(d3d9::description_of(*back_buffer.Get()).width == rig.parameters.BackBufferWidth);
        CHECK(rig.findings(FindingKind::blocker).size() == 9);

        REQUIRE(rig.reset() == D3D_OK);
        CHECK(rig->ColorFill(chain_buffer.Get(), nullptr, 0) == D3D_OK);
        CHECK(chain->Present(nullptr, nullptr, nullptr, nullptr, 0) == D3D_OK);
        CHECK(rig->SetRenderTarget(0, back_buffer.Get()) == D3D_OK);
        CHECK(rig->SetDepthStencilSurface(depth.Get()) == D3D_OK);
        scene.paint();
        scene.set_state();
        CHECK(rig.picture(scene) == before);
    }
}

TEST_CASE("a leaked surface that Reset has no successor for refuses calls, and can be released") {
    Rig rig;
    ComPtr<IDirect3DSurface9> depth;
    rig->GetDepthStencilSurface(&depth);
    rig.parameters.EnableAutoDepthStencil = FALSE;
    REQUIRE(rig.reset() == D3D_OK);
    D3DSURFACE_DESC description{};
    CHECK(depth->GetDesc(&description) == D3DERR_INVALIDCALL);
    CHECK(depth.Reset() == 0);
}

TEST_CASE("Reset succeeds while the device is lost, and when it is what meets the loss") {
    for (const Layers layers : plain_programs) {
        for (const bool is_known : {true, false}) {
            CAPTURE(layers);
            CAPTURE(is_known);
            Rig rig(layers);
            rig->SetRenderState(D3DRS_ALPHAREF, 9);
            if (is_known) {
                rig.strict.injector().stay_lost_for(5);
                rig.strict.injector().lose();
            } else {
                rig.strict.injector().fail(proxy::CallKind::reset, D3DERR_DEVICELOST);
            }
            CHECK(rig.reset(100) == D3D_OK);
            CHECK(alpha_reference(rig) == 0);
            rig.ride_out();
            CHECK(support::read_picture(*rig.device.Get()).size.width == 100);
            CHECK(alpha_reference(rig) == 0);
        }
    }
}

TEST_CASE("bad parameters are still refused, and a good Reset then works") {
    for (const Layers layers : plain_programs) {
        Rig rig(layers);
        const auto texture = rig.texture(D3DPOOL_DEFAULT, 4, 1, D3DUSAGE_DYNAMIC);
        fill(*texture.Get(), 0xFF102030);
        for (const D3DSWAPEFFECT effect : {D3DSWAPEFFECT_FLIPEX, D3DSWAPEFFECT{}}) {
            D3DPRESENT_PARAMETERS bad = rig.parameters;
            bad.SwapEffect = effect;
            CHECK(rig->Reset(&bad) == D3DERR_INVALIDCALL);
            CHECK(rig->TestCooperativeLevel() == D3DERR_DEVICENOTRESET);
            CHECK(rig.reset() == D3D_OK);
        }
        CHECK(rig.sample(texture.Get()) == 0xFF102030);
    }
}
