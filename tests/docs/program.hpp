#pragma once

// The rest of the program that the manual's code is a part of.

#include <losable/d3d9.hpp>

#include <d3dx9.h>

#include <future>

bool pump_messages();
void draw_world(IDirect3DDevice9& device);
void draw_interface();
void start_trails_again();
bool read_file(const std::string& path, std::span<std::byte> bytes);
void write_log(const std::string& line);
void release_my_resources();
void restore_my_resources();
void install_hooks();
void remove_hooks();

struct Water {
    void OnLostDevice();
    HRESULT OnResetDevice();
};

bool ImGui_ImplDX9_Init(IDirect3DDevice9* device);
bool ImGui_ImplDX9_CreateDeviceObjects();
void ImGui_ImplDX9_InvalidateDeviceObjects();
void ImGui_ImplDX9_Shutdown();
