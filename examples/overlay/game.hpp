#pragma once

#include <d3d9.h>

/// A plain Direct3D 9 program, which knows nothing of overlays or of losable. Like many, it sets its
/// state once after each Reset and counts on finding it there.
class Game {
public:
    explicit Game(HWND window);
    ~Game();
    Game(const Game&) = delete;
    Game& operator=(const Game&) = delete;

    /// Recovers if it must, and draws. False while the device is away.
    bool draw();
    void present();

    /// Resets the device to the window's size, or the desktop's.
    HRESULT set_mode(bool full_screen);
    /// Destroys the device and makes another, as a change of adapter does.
    HRESULT restart();
    /// Gives what the last Release returned: 0, unless someone else keeps the device alive.
    ULONG destroy_device();

    [[nodiscard]] IDirect3DDevice9* device() const { return device_; }
    [[nodiscard]] bool full_screen() const { return full_screen_; }

private:
    [[nodiscard]] D3DPRESENT_PARAMETERS parameters() const;
    void set_state();

    HWND window_;
    IDirect3D9* direct3d_ = Direct3DCreate9(D3D_SDK_VERSION);
    IDirect3DDevice9* device_ = nullptr;
    bool full_screen_ = false;
};
