// The managed pool on 9Ex, which has none.
#include "rig.hpp"

#include <algorithm>
#include <random>

using namespace rescue_test;

TEST_CASE("the program sees a plain device, and the runtime's reference counts") {
    const Rig rig(Layers::plain_on_ex, D3DCREATE_PUREDEVICE);
    ComPtr<IUnknown> ex;
    CHECK(rig->QueryInterface(IID_IDirect3DDevice9Ex, &ex) == E_NOINTERFACE);
    CHECK(rig.direct3d->QueryInterface(IID_IDirect3D9Ex, &ex) == E_NOINTERFACE);
    D3DCAPS9 caps{};
    rig->GetDeviceCaps(&caps);
    CHECK((caps.Caps2 & D3DCAPS2_CANSHARERESOURCE) == 0);
    D3DDEVICE_CREATION_PARAMETERS creation{};
    rig->GetCreationParameters(&creation);
    CHECK((creation.BehaviorFlags & D3DCREATE_PUREDEVICE) != 0);

    const auto texture = rig.texture(D3DPOOL_MANAGED, 8, 0);
    ComPtr<IDirect3DSurface9> level;
    texture->GetSurfaceLevel(3, &level);
    CHECK(d3d9::description_of(*level.Get()).pool == D3DPOOL_MANAGED);
    CHECK(d3d9::description_of(*texture.Get()).usage == 0);
    CHECK(d3d9::reference_count(*texture.Get()) == 2);
    CHECK(d3d9::reference_count(*rig.device.Get()) == 2);
    CHECK(d3d9::reference_count(*rig.direct3d.Get()) == 2);
    CHECK(texture->SetPriority(5) == 0);
    CHECK(texture->GetPriority() == 5);

    ComPtr<IDirect3DTexture9> refused;
    CHECK(rig->CreateTexture(4, 4, 1, D3DUSAGE_DYNAMIC, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED, &refused,
                             nullptr) == D3DERR_INVALIDCALL);
    CHECK(rig->UpdateTexture(rig.texture(D3DPOOL_SYSTEMMEM, 8, 0).Get(), texture.Get()) ==
          D3DERR_INVALIDCALL);
}

TEST_CASE("a released object goes at once, unless it is bound or in a state block") {
    const Rig rig;
    const auto textures_alive = [&] {
        return std::ranges::count(rig.strict.alive(), "texture", &report::Object::kind);
    };
    CHECK(rig.texture(D3DPOOL_MANAGED).Reset() == 0);
    CHECK(textures_alive() == 0);
    rig->SetTexture(0, rig.texture(D3DPOOL_MANAGED).Get());
    ComPtr<IDirect3DStateBlock9> block;
    rig->CreateStateBlock(D3DSBT_ALL, &block);
    rig->SetTexture(0, nullptr);
    rig.present();
    CHECK(textures_alive() == 1);
    block.Reset();
    CHECK(textures_alive() == 0);
}

TEST_CASE("dirty regions, eviction, PreLoad and LOD decide what is drawn") {
    const Rig rig;
    const auto texture = rig.texture(D3DPOOL_MANAGED, 4, 0);
    fill(*texture.Get(), 0xFF000011);
    fill(*texture.Get(), 0xFF000022, 1);
    texture->PreLoad();
    fill(*texture.Get(), 0xFF003300, 0, nullptr, D3DLOCK_NO_DIRTY_UPDATE);
    CHECK(peek(*texture.Get()) == 0xFF003300);
    CHECK(rig.sample(texture.Get()) == 0xFF000011);
    const RECT corner{0, 0, 2, 2};
    texture->AddDirtyRect(&corner);
    CHECK(rig.sample(texture.Get()) == 0xFF003300);
    CHECK(rig.sample(texture.Get(), 0.9F, 0.9F) == 0xFF000011);
    rig->EvictManagedResources();
    CHECK(rig.sample(texture.Get(), 0.9F, 0.9F) == 0xFF003300);

    CHECK(texture->SetLOD(9) == 0);
    CHECK(texture->SetLOD(1) == 2);
    CHECK(rig.sample(texture.Get()) == 0xFF000022);
    DWORD filter = 9;
    rig->GetSamplerState(0, D3DSAMP_MIPFILTER, &filter);
    CHECK(filter == D3DTEXF_NONE);
    rig.suffer(Loss::removal);
    CHECK(rig.sample(texture.Get()) == 0xFF000022);
}

TEST_CASE("a lock on the top level makes the levels below it dirty too") {
    const Rig rig;
    const auto texture = rig.texture(D3DPOOL_MANAGED, 4, 0);
    fill(*texture.Get(), 0xFF000011);
    texture->PreLoad();
    fill(*texture.Get(), 0xFF000022, 1, nullptr, D3DLOCK_NO_DIRTY_UPDATE);
    fill(*texture.Get(), 0xFF000033);
    texture->SetLOD(1);
    CHECK(rig.sample(texture.Get()) == 0xFF000022);
}

TEST_CASE("random locks of every level give what a real managed texture gives") {
    const Rig rig;
    const support::Window window;
    ComPtr<IDirect3D9> plain;
    plain.Attach(test::shared_direct3d(false));
    ComPtr<IDirect3DDevice9> reference;
    D3DPRESENT_PARAMETERS parameters = rig.parameters;
    parameters.hDeviceWindow = window.handle();
    plain->CreateDevice(0, D3DDEVTYPE_HAL, window.handle(), D3DCREATE_HARDWARE_VERTEXPROCESSING, &parameters,
                        &reference);
    std::mt19937 random(6); // NOLINT(cert-msc51-cpp): it must be repeatable.
    for (const D3DFORMAT format : {D3DFMT_A8R8G8B8, D3DFMT_R5G6B5, D3DFMT_L8, D3DFMT_DXT1, D3DFMT_DXT5}) {
        CAPTURE(format);
        const auto emulated = rig.texture(D3DPOOL_MANAGED, 20, 0, 0, format);
        ComPtr<IDirect3DTexture9> real;
        REQUIRE(reference->CreateTexture(20, 20, 0, 0, format, D3DPOOL_MANAGED, &real, nullptr) == D3D_OK);
        const LONG block = format == D3DFMT_DXT1 || format == D3DFMT_DXT5 ? 4 : 1;
        for (int round = 0; round < 200; ++round) {
            const auto level = static_cast<UINT>(random() % 6);
            const LONG side = std::max(20 >> level, 1);
            const RECT rect{static_cast<LONG>(random() % side) / block * block,
                            static_cast<LONG>(random() % side) / block * block, side, side};
            const RECT* const part = random() % 3 != 0 ? &rect : nullptr;
            D3DLOCKED_RECT ours{};
            D3DLOCKED_RECT theirs{};
            const HRESULT result = real->LockRect(level, &theirs, part, 0);
            REQUIRE(emulated->LockRect(level, &ours, part, 0) == result);
            if (SUCCEEDED(result)) {
                CHECK(ours.Pitch == theirs.Pitch);
                CHECK(*static_cast<BYTE*>(ours.pBits) == *static_cast<BYTE*>(theirs.pBits));
                *static_cast<BYTE*>(ours.pBits) = *static_cast<BYTE*>(theirs.pBits) =
                    static_cast<BYTE>(random());
                CHECK(emulated->LockRect(level, &ours, nullptr, 0) ==
                      real->LockRect(level, &theirs, nullptr, 0));
            }
            CHECK(emulated->UnlockRect(level) == real->UnlockRect(level));
        }
    }
}

TEST_CASE("cube faces, volumes and device contexts reach the GPU, and come back") {
    const Rig rig;
    ComPtr<IDirect3DCubeTexture9> cube;
    rig->CreateCubeTexture(1, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED, &cube, nullptr);
    D3DLOCKED_RECT face{};
    REQUIRE(cube->LockRect(D3DCUBEMAP_FACE_NEGATIVE_Y, 0, &face, nullptr, 0) == D3D_OK);
    *static_cast<D3DCOLOR*>(face.pBits) = 0xFF0A0B0C;
    cube->UnlockRect(D3DCUBEMAP_FACE_NEGATIVE_Y, 0);

    ComPtr<IDirect3DVolumeTexture9> volume;
    rig->CreateVolumeTexture(2, 2, 2, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED, &volume, nullptr);
    volume->PreLoad();
    D3DLOCKED_BOX voxel{};
    const D3DBOX last{1, 1, 2, 2, 1, 2};
    REQUIRE(volume->LockBox(0, &voxel, &last, 0) == D3D_OK);
    *static_cast<D3DCOLOR*>(voxel.pBits) = 0xFF1A1B1C;
    volume->UnlockBox(0);

    const auto text = rig.texture(D3DPOOL_MANAGED, 4, 1, 0, D3DFMT_X8R8G8B8);
    ComPtr<IDirect3DSurface9> surface;
    text->GetSurfaceLevel(0, &surface);
    HDC context = nullptr;
    REQUIRE(surface->GetDC(&context) == D3D_OK);
    SetPixel(context, 0, 0, RGB(0x2A, 0x2B, 0x2C));
    REQUIRE(surface->ReleaseDC(context) == D3D_OK);

    for (const bool is_replaced : {false, true}) {
        if (is_replaced) {
            rig.suffer(Loss::removal);
        }
        CHECK(rig.sample(cube.Get(), 0, -1, 0) == 0xFF0A0B0C);
        CHECK(rig.sample(volume.Get(), 0.9F, 0.9F, 0.9F) == 0xFF1A1B1C);
        CHECK(rig.sample(text.Get()) == 0xFF2A2B2C);
    }
}
