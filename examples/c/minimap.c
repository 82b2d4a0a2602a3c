/* The C interface, in C89: a kept texture and a redrawn target go through a real loss of the device. */
#include <losable/losable.h>

#include <stdio.h>
#include <stdlib.h>

static losable_error error;
static int recoveries;

static void require(losable_code code) {
    if (code != losable_ok) {
        fprintf(stderr, "%s: %s\n", losable_code_id(code), error.message);
        exit(1);
    }
}

static void LOSABLE_CALL on_recovery(void* user, const losable_recovery_report* report) {
    (void)user;
    printf("Recovered: %u released, %u restored\n", (unsigned)report->released, (unsigned)report->restored);
    recoveries += report->cause == losable_cause_lost;
}

static HRESULT draw_square(IDirect3DDevice9* device, const losable_resource* texture, float size) {
    float corners[4][6] = {{0, 0, 0, 1, 0, 0}, {0, 0, 0, 1, 1, 0}, {0, 0, 0, 1, 0, 1}, {0, 0, 0, 1, 1, 1}};
    corners[1][0] = corners[2][1] = corners[3][0] = corners[3][1] = size;
    IDirect3DDevice9_SetTexture(device, 0, losable_d3d9_base_texture(texture));
    IDirect3DDevice9_SetFVF(device, D3DFVF_XYZRHW | D3DFVF_TEX1);
    return IDirect3DDevice9_DrawPrimitiveUP(device, D3DPT_TRIANGLESTRIP, 2, corners, sizeof corners[0]);
}

static int LOSABLE_CALL draw_minimap(void* terrain, IDirect3DDevice9* device, D3DCUBEMAP_FACES face) {
    (void)face;
    return draw_square(device, terrain, 64);
}

static void run_frames(losable_device* device, const losable_resource* minimap, int count) {
    while (count-- > 0) {
        IDirect3DDevice9* frame = NULL;
        MSG message;
        while (PeekMessageA(&message, NULL, 0, 0, PM_REMOVE)) {
            DispatchMessageA(&message);
        }
        frame = losable_d3d9_begin_frame(device); /* It recovers when it can. */
        if (frame != NULL) {
            IDirect3DDevice9_Clear(frame, 0, NULL, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, 0, 1, 0);
            draw_square(frame, minimap, 256);
            require(losable_d3d9_end_frame(device, &error));
        }
        Sleep(20);
    }
}

int main(void) {
    static const D3DCOLOR land[4] = {0xFF208020, 0xFF2040C0, 0xFFC0C060, 0xFF808080};
    static D3DCOLOR seen[64][64];
    losable_device* device = NULL;
    losable_resource* terrain = NULL;
    losable_resource* minimap = NULL;
    losable_recovery_options recovery;
    losable_d3d9_options options;
    losable_d3d9_desc desc;
    WNDCLASSA window_class;

    memset(&window_class, 0, sizeof window_class);
    window_class.lpfnWndProc = DefWindowProcA;
    window_class.lpszClassName = "minimap";
    RegisterClassA(&window_class);

    LOSABLE_INIT(recovery);
    recovery.on_recovery = on_recovery;
    LOSABLE_INIT(options);
    options.window = CreateWindowA("minimap", "losable in C", WS_OVERLAPPEDWINDOW | WS_VISIBLE, 0, 0, 640,
                                   480, NULL, NULL, NULL, NULL);
    options.api = losable_d3d9_plain; /* 9Ex would not be lost. */
    options.recovery = &recovery;
    require(losable_d3d9_create(&options, &device, &error));

    LOSABLE_INIT(desc);
    LOSABLE_LABEL(desc.label, "terrain");
    desc.width = desc.height = 2;
    desc.contents.data = land;
    desc.contents.size = sizeof land;
    require(losable_d3d9_resource_create(device, &desc, &terrain, &error));

    LOSABLE_INIT(desc);
    LOSABLE_LABEL(desc.label, "minimap");
    desc.width = desc.height = 64;
    desc.usage = D3DUSAGE_RENDERTARGET;
    desc.redraw = draw_minimap;
    desc.contents.user = terrain;
    require(losable_d3d9_resource_create(device, &desc, &minimap, &error));

    /* Full screen, away and back, as Alt+Tab does. */
    SetForegroundWindow(options.window);
    losable_d3d9_set_full_screen(device, 1);
    run_frames(device, minimap, 5);
    SetForegroundWindow(GetDesktopWindow());
    run_frames(device, minimap, 5);
    ShowWindow(options.window, SW_RESTORE);
    SetForegroundWindow(options.window);
    run_frames(device, minimap, 10);

    require(losable_target_read(minimap, seen, sizeof seen, &error));
    losable_resource_destroy(minimap);
    losable_resource_destroy(terrain);
    losable_device_destroy(device);
    if (recoveries == 0 || seen[8][8] != land[0] || seen[8][56] != land[1] || seen[56][8] != land[2]) {
        puts(recoveries == 0 ? "The device was never lost." : "The minimap is wrong.");
        return 1;
    }
    puts("The minimap is whole.");
    return 0;
}
