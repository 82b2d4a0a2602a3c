#pragma once

// The rest of the program that the code in d3d11.md is a part of.

#include <d3d11.h>

bool pump_messages();
void draw_world(ID3D11DeviceContext& context);

struct Renderer {
    void make_new_device();

    ID3D11Device* device;
    IDXGISwapChain* swap_chain;
};

bool ImGui_ImplDX11_Init(ID3D11Device* device, ID3D11DeviceContext* context);
void ImGui_ImplDX11_Shutdown();
