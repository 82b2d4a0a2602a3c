/* Direct3D 9 in the C interface. The conventions at the top of core.h hold here. */
#ifndef LOSABLE_C_D3D9_H
#define LOSABLE_C_D3D9_H

#include <losable/c/core.h>

#include <d3d9.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- A device of your own ---- */

typedef enum losable_d3d9_api {
    losable_d3d9_automatic,
    losable_d3d9_plain,
    losable_d3d9_ex
} losable_d3d9_api;

typedef struct losable_d3d9_presentation {
    size_t struct_size;
    /* In a window; 0 follows the client area. */
    UINT width, height;
    int full_screen;
    /* 0 is the desktop's. */
    UINT full_screen_width, full_screen_height, refresh_rate;
    D3DFORMAT format;
    /* D3DFMT_D24S8 by default. */
    D3DFORMAT depth_format;
    int no_depth_buffer;
    D3DMULTISAMPLE_TYPE multisample;
    DWORD multisample_quality;
    UINT back_buffers;
    D3DSWAPEFFECT swap_effect;
    UINT interval;
    DWORD flags;
} losable_d3d9_presentation;

typedef int(LOSABLE_CALL* losable_d3d9_state_fn)(void* user, IDirect3DDevice9* device);

typedef struct losable_d3d9_options {
    size_t struct_size;
    HWND window;
    const losable_d3d9_presentation* presentation;
    const losable_recovery_options* recovery;
    losable_d3d9_state_fn on_state_lost;
    /* Replaces Direct3DCreate9, and hands over a reference. */
    IDirect3D9*(LOSABLE_CALL* make_direct3d)(void* user);
    void* user;
    losable_d3d9_api api;
    UINT adapter;
    D3DDEVTYPE type;
    /* D3DCREATE_FPU_PRESERVE by default. */
    DWORD behavior;
} losable_d3d9_options;

typedef struct losable_d3d9_adopt_options {
    size_t struct_size;
    const losable_recovery_options* recovery;
    losable_d3d9_state_fn on_state_lost;
    /* Makes a device in place of a removed one, and hands over a reference. */
    int(LOSABLE_CALL* replace)(void* user, IDirect3DDevice9** made);
    void* user;
    int restore_state;
} losable_d3d9_adopt_options;

losable_code LOSABLE_CALL losable_d3d9_create(const losable_d3d9_options* options, losable_device** made,
                                              losable_error* error) LOSABLE_NOEXCEPT;
/* `options` may be null. */
losable_code LOSABLE_CALL losable_d3d9_adopt(IDirect3DDevice9* device,
                                             const losable_d3d9_adopt_options* options, losable_device** made,
                                             losable_error* error) LOSABLE_NOEXCEPT;

/* Null when there is nothing to draw on. Otherwise draw, and end the frame, which presents it. */
IDirect3DDevice9* LOSABLE_CALL losable_d3d9_begin_frame(losable_device* device) LOSABLE_NOEXCEPT;
losable_code LOSABLE_CALL losable_d3d9_end_frame(losable_device* device,
                                                 losable_error* error) LOSABLE_NOEXCEPT;

losable_code LOSABLE_CALL losable_d3d9_before_reset(losable_device* device,
                                                    losable_error* error) LOSABLE_NOEXCEPT;
losable_code LOSABLE_CALL losable_d3d9_after_reset(losable_device* device, HRESULT result,
                                                   const D3DPRESENT_PARAMETERS* parameters,
                                                   losable_error* error) LOSABLE_NOEXCEPT;
losable_code LOSABLE_CALL losable_d3d9_before_replace(losable_device* device,
                                                      losable_error* error) LOSABLE_NOEXCEPT;
losable_code LOSABLE_CALL losable_d3d9_after_replace(losable_device* device, IDirect3DDevice9* replacement,
                                                     losable_error* error) LOSABLE_NOEXCEPT;

losable_code LOSABLE_CALL losable_d3d9_set_presentation(losable_device* device,
                                                        const losable_d3d9_presentation* presentation,
                                                        losable_error* error) LOSABLE_NOEXCEPT;
void LOSABLE_CALL losable_d3d9_set_full_screen(losable_device* device, int full_screen) LOSABLE_NOEXCEPT;
/* `pixels` is width * height values of A8R8G8B8. */
losable_code LOSABLE_CALL losable_d3d9_set_cursor(losable_device* device, UINT width, UINT height,
                                                  const D3DCOLOR* pixels, UINT hot_x, UINT hot_y,
                                                  losable_error* error) LOSABLE_NOEXCEPT;
void LOSABLE_CALL losable_d3d9_set_gamma_ramp(losable_device* device,
                                              const D3DGAMMARAMP* ramp) LOSABLE_NOEXCEPT;

/* ---- A guest in someone else's ---- */

typedef enum losable_d3d9_draw_on {
    losable_d3d9_on_back_buffer,
    losable_d3d9_on_host_target
} losable_d3d9_draw_on;

typedef HRESULT(WINAPI* losable_d3d9_reset_fn)(IDirect3DDevice9*, D3DPRESENT_PARAMETERS*);
typedef HRESULT(WINAPI* losable_d3d9_reset_ex_fn)(IDirect3DDevice9Ex*, D3DPRESENT_PARAMETERS*,
                                                  D3DDISPLAYMODEEX*);
typedef HRESULT(WINAPI* losable_d3d9_create_device_fn)(IDirect3D9*, UINT, D3DDEVTYPE, HWND, DWORD,
                                                       D3DPRESENT_PARAMETERS*, IDirect3DDevice9**);
typedef HRESULT(WINAPI* losable_d3d9_create_device_ex_fn)(IDirect3D9Ex*, UINT, D3DDEVTYPE, HWND, DWORD,
                                                          D3DPRESENT_PARAMETERS*, D3DDISPLAYMODEEX*,
                                                          IDirect3DDevice9Ex**);

/* `device` and `options` may be null. */
losable_code LOSABLE_CALL losable_d3d9_guest_create(IDirect3DDevice9* device,
                                                    const losable_recovery_options* options,
                                                    losable_device** made,
                                                    losable_error* error) LOSABLE_NOEXCEPT;
losable_code LOSABLE_CALL losable_d3d9_guest_detach(losable_device* guest, unsigned patience_milliseconds,
                                                    losable_error* error) LOSABLE_NOEXCEPT;

/* If it gives nonzero, draw on `device` and end the drawing. If not, do neither. */
int LOSABLE_CALL losable_d3d9_guest_begin_drawing(losable_device* guest, IDirect3DDevice9* device,
                                                  losable_d3d9_draw_on target) LOSABLE_NOEXCEPT;
void LOSABLE_CALL losable_d3d9_guest_end_drawing(losable_device* guest) LOSABLE_NOEXCEPT;

/* The hooks. With a null guest they only call `original`. */
HRESULT LOSABLE_CALL losable_d3d9_guest_reset(losable_device* guest, losable_d3d9_reset_fn original,
                                              IDirect3DDevice9* device,
                                              D3DPRESENT_PARAMETERS* parameters) LOSABLE_NOEXCEPT;
HRESULT LOSABLE_CALL losable_d3d9_guest_reset_ex(losable_device* guest, losable_d3d9_reset_ex_fn original,
                                                 IDirect3DDevice9Ex* device,
                                                 D3DPRESENT_PARAMETERS* parameters,
                                                 D3DDISPLAYMODEEX* mode) LOSABLE_NOEXCEPT;
HRESULT LOSABLE_CALL losable_d3d9_guest_create_device(losable_device* guest,
                                                      losable_d3d9_create_device_fn original,
                                                      IDirect3D9* direct3d, UINT adapter, D3DDEVTYPE type,
                                                      HWND window, DWORD behavior,
                                                      D3DPRESENT_PARAMETERS* parameters,
                                                      IDirect3DDevice9** device) LOSABLE_NOEXCEPT;
HRESULT LOSABLE_CALL losable_d3d9_guest_create_device_ex(
    losable_device* guest, losable_d3d9_create_device_ex_fn original, IDirect3D9Ex* direct3d, UINT adapter,
    D3DDEVTYPE type, HWND window, DWORD behavior, D3DPRESENT_PARAMETERS* parameters, D3DDISPLAYMODEEX* mode,
    IDirect3DDevice9Ex** device) LOSABLE_NOEXCEPT;

/* ---- Either ---- */

IDirect3DDevice9* LOSABLE_CALL losable_d3d9_device(const losable_device* device) LOSABLE_NOEXCEPT;
int LOSABLE_CALL losable_d3d9_is_ex(const losable_device* device) LOSABLE_NOEXCEPT;
/* Either pointer may be null. */
void LOSABLE_CALL losable_d3d9_back_buffer_size(const losable_device* device, UINT* width,
                                                UINT* height) LOSABLE_NOEXCEPT;

/* ---- Resources ---- */

typedef enum losable_d3d9_kind {
    losable_d3d9_kind_texture,
    losable_d3d9_kind_cube_texture,
    losable_d3d9_kind_volume_texture,
    losable_d3d9_kind_render_target,
    losable_d3d9_kind_depth_stencil,
    losable_d3d9_kind_offscreen_surface,
    losable_d3d9_kind_vertex_buffer,
    losable_d3d9_kind_index_buffer,
    /* These three take only a label, and their code or elements as the contents' data. */
    losable_d3d9_kind_vertex_shader,
    losable_d3d9_kind_pixel_shader,
    losable_d3d9_kind_vertex_declaration,
    /* This reads `record` if it is not null, and otherwise captures the present state of `block_type`. */
    losable_d3d9_kind_state_block,
    losable_d3d9_kind_query,
    /* A second window. With no width and height it follows the client area. */
    losable_d3d9_kind_swap_chain
} losable_d3d9_kind;

/* A kind reads the fields that Direct3D's own Create call has for it. */
typedef struct losable_d3d9_desc {
    size_t struct_size;
    losable_label label;
    losable_contents contents;
    int(LOSABLE_CALL* redraw)(void* user, IDirect3DDevice9* device, D3DCUBEMAP_FACES face);
    /* Makes and fills a texture or buffer in a way of its own, and hands over a reference to the kind's
     * interface. It gets contents.user, and only the label and kind are then read. */
    int(LOSABLE_CALL* load)(void* user, IDirect3DDevice9* device, void** made);
    losable_d3d9_kind kind;
    /* A cube's edge, or a buffer's bytes, is its width. A buffer's is the size of its data by default. */
    UINT width, height, depth;
    /* Nonzero replaces the width and height: 0.5 is half the back buffer's. */
    float back_buffer_scale;
    /* 1 by default, or LOSABLE_ALL_LEVELS. */
    UINT levels;
    /* D3DFMT_A8R8G8B8 by default, and D3DFMT_D24S8 for a depth surface. An index buffer needs one. */
    D3DFORMAT format;
    /* For a buffer, D3DUSAGE_WRITEONLY by default. */
    DWORD usage;
    D3DPOOL pool;
    D3DTEXTUREFILTERTYPE mip_filter;
    D3DMULTISAMPLE_TYPE multisample;
    DWORD multisample_quality;
    int lockable;
    int discard;
    DWORD fvf;
    HWND window;
    /* Sets the states of a block, whenever that is made. It gets contents.user. */
    losable_d3d9_state_fn record;
    /* D3DSBT_ALL by default. */
    D3DSTATEBLOCKTYPE block_type;
    D3DQUERYTYPE query_type;
    UINT interval;
} losable_d3d9_desc;

losable_code LOSABLE_CALL losable_d3d9_resource_create(losable_device* device, const losable_d3d9_desc* desc,
                                                       losable_resource** made,
                                                       losable_error* error) LOSABLE_NOEXCEPT;

/* The object, made now if it is missing. Borrowed until the next recovery, so ask each frame. */
IDirect3DTexture9* LOSABLE_CALL losable_d3d9_texture(const losable_resource* resource) LOSABLE_NOEXCEPT;
IDirect3DCubeTexture9* LOSABLE_CALL losable_d3d9_cube_texture(const losable_resource* resource)
    LOSABLE_NOEXCEPT;
IDirect3DVolumeTexture9* LOSABLE_CALL losable_d3d9_volume_texture(const losable_resource* resource)
    LOSABLE_NOEXCEPT;
/* Any of the three textures, as SetTexture takes it. */
IDirect3DBaseTexture9* LOSABLE_CALL losable_d3d9_base_texture(const losable_resource* resource)
    LOSABLE_NOEXCEPT;
/* Any of the three surfaces, or one level of a texture or of a cube's face. */
IDirect3DSurface9* LOSABLE_CALL losable_d3d9_surface(const losable_resource* resource, UINT level,
                                                     D3DCUBEMAP_FACES face) LOSABLE_NOEXCEPT;
IDirect3DVertexBuffer9* LOSABLE_CALL losable_d3d9_vertex_buffer(const losable_resource* resource)
    LOSABLE_NOEXCEPT;
IDirect3DIndexBuffer9* LOSABLE_CALL losable_d3d9_index_buffer(const losable_resource* resource)
    LOSABLE_NOEXCEPT;
IDirect3DVertexShader9* LOSABLE_CALL losable_d3d9_vertex_shader(const losable_resource* resource)
    LOSABLE_NOEXCEPT;
IDirect3DPixelShader9* LOSABLE_CALL losable_d3d9_pixel_shader(const losable_resource* resource)
    LOSABLE_NOEXCEPT;
IDirect3DVertexDeclaration9* LOSABLE_CALL losable_d3d9_vertex_declaration(const losable_resource* resource)
    LOSABLE_NOEXCEPT;
IDirect3DStateBlock9* LOSABLE_CALL losable_d3d9_state_block(const losable_resource* resource)
    LOSABLE_NOEXCEPT;
IDirect3DQuery9* LOSABLE_CALL losable_d3d9_query(const losable_resource* resource) LOSABLE_NOEXCEPT;
IDirect3DSwapChain9* LOSABLE_CALL losable_d3d9_swap_chain(const losable_resource* resource) LOSABLE_NOEXCEPT;

/* Captures the present state, and keeps it through recoveries as the block's own Capture would not. */
losable_code LOSABLE_CALL losable_d3d9_block_capture(losable_resource* block,
                                                     losable_error* error) LOSABLE_NOEXCEPT;
losable_code LOSABLE_CALL losable_d3d9_block_apply(const losable_resource* block,
                                                   losable_error* error) LOSABLE_NOEXCEPT;

void LOSABLE_CALL losable_d3d9_query_begin(losable_resource* query) LOSABLE_NOEXCEPT;
void LOSABLE_CALL losable_d3d9_query_end(losable_resource* query) LOSABLE_NOEXCEPT;
/* Anything but a query is lost. */
losable_query_state LOSABLE_CALL losable_d3d9_query_poll(losable_resource* query, void* data,
                                                         DWORD size) LOSABLE_NOEXCEPT;

/* The surface to draw into, at the window's present size. Borrowed until the next call or recovery. */
IDirect3DSurface9* LOSABLE_CALL losable_d3d9_chain_back_buffer(losable_resource* chain) LOSABLE_NOEXCEPT;
losable_code LOSABLE_CALL losable_d3d9_chain_present(losable_resource* chain,
                                                     losable_error* error) LOSABLE_NOEXCEPT;

#ifdef __cplusplus
}
#endif

#endif
