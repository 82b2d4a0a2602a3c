#include "harness.hpp"

#include "d3d9/com.hpp"
#include "support/window.hpp"

#include <losable/d3d9.hpp>

// What a guest's turn costs, against the state block that most overlays make on every frame.
namespace bench {
namespace {

void compare_guest_turns() {
    using namespace losable::d3d9;
    const support::Window window;
    for (const DWORD pure : {0L, D3DCREATE_PUREDEVICE}) {
        auto host = Device::create({.window = window.handle(),
                                    .api = Api::plain,
                                    .behavior = D3DCREATE_HARDWARE_VERTEXPROCESSING | pure});
        IDirect3DDevice9& device = *host->get();
        Guest guest(&device);
        const auto turns = [&](auto turn) -> Contender {
            return [&, turn] {
                const Frame frame = host->begin_frame();
                device.SetRenderState(D3DRS_LIGHTING, FALSE);
                return time_of([&] {
                           for (int count = 0; count < 20; ++count) {
                               turn();
                           }
                       }) /
                       20;
            };
        };
        const auto as_guest = [&] {
            const Drawing drawing = guest.draw(&device);
            drawing ? (void)drawing->SetRenderState(D3DRS_ALPHABLENDENABLE, TRUE)
                    : fail("the guest did not draw");
        };
        const auto with_block = [&] {
            ComPtr<IDirect3DStateBlock9> block;
            if (FAILED(device.CreateStateBlock(D3DSBT_ALL, &block))) {
                fail("there is no state block");
            }
            device.SetRenderState(D3DRS_ALPHABLENDENABLE, TRUE);
            block->Apply();
        };
        const auto times = medians({turns(as_guest), turns(with_block)}, 31);
        record("Guest's turn ÷ a state block made and applied", {},
               pure != 0 ? "pure device" : "ordinary device", times[0], times[1]);
    }
}

const Group guest_group("guest", compare_guest_turns);

} // namespace
} // namespace bench
