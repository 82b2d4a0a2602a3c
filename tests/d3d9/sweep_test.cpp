// A fault at every Direct3D call in turn, under the doctor's strict rules. CI takes a sample.
#include "d3d9/strict.hpp"
#include "d3d9/zoo.hpp"
#include "support/thorough.hpp"

#include <algorithm>
#include <array>

using namespace test;
using losable::proxy::Loss;

namespace {

using Trace = std::vector<const char*>;

/// Reading state works on a lost device, so a loss at such a call is a loss at the next other one.
bool only_reads_state(std::string_view method) {
    constexpr std::array families{"State",    "Transform", "Light",  "ClipPlane", "Material",
                                  "Constant", "Stream",    "Shader", "FVF",       "Viewport",
                                  "Scissor",  "Indices",   "NPatch", "Software",  "Declaration"};
    return method == "GetTexture" ||
           (method.starts_with("Get") && std::ranges::any_of(families, [&](const char* word) {
                return method.find(word) != std::string_view::npos;
            }));
}

/// The 1-based positions to try: all of them, or `samples` spread evenly.
std::vector<std::size_t> sample_of(std::vector<std::size_t> all, std::size_t samples) {
    if (thorough() || all.size() <= samples) {
        return all;
    }
    std::vector<std::size_t> some(samples);
    for (std::size_t index = 0; index < samples; ++index) {
        some[index] = all[(2 * index + 1) * all.size() / (2 * samples)];
    }
    return some;
}

std::vector<std::size_t> positions_in(const Trace& trace, std::size_t samples) {
    std::vector<std::size_t> all;
    for (std::size_t index = 0; index < trace.size(); ++index) {
        if (index == 0 || !only_reads_state(trace[index]) || !only_reads_state(trace[index - 1])) {
            all.push_back(index + 1);
        }
    }
    return sample_of(std::move(all), samples);
}

/// Plays one program many times over on one device, which is far quicker than making a device for each.
class Sweep : public Strict {
public:
    explicit Sweep(Api api) : api_(api) { make_device(); }

    /// Loads a scene, sets a state once, draws, resets by request and draws again. Then it checks all.
    /// `arm` runs first, and `before_reset` before that request.
    void play(const std::function<void()>& arm, const std::function<void()>& before_reset = [] {}) {
        {
            AdoptOptions adoption{.restore_state = true};
            adoption.recovery = {.on_diagnostic = [] {},
                                 .short_life = {},
                                 .idle_when_away = false,
                                 .clock = [this] { return now_; }};
            adoption.replace = [this](IDirect3DDevice9** made) {
                return make_device() ? raw_.CopyTo(made) : E_FAIL;
            };
            Device device = must(Device::adopt(raw_.Get(), adoption));
            arm();
            Zoo zoo(device, true, true);
            device.get()->SetSamplerState(0, D3DSAMP_MAGFILTER, D3DTEXF_LINEAR);
            draw(device, zoo);
            before_reset();
            device.request_reset();
            draw(device, zoo);
            injector().trace(nullptr);
            creations_in_play_ = injector().creations();
            check(device, zoo);
        }
        raw_->SetSamplerState(0, D3DSAMP_MAGFILTER, D3DTEXF_POINT);
        CHECK(leaks() == "");
        CHECK(findings() == "");
    }

    /// The count when the last play ended, before its check.
    [[nodiscard]] std::uint64_t creations_in_play() const { return creations_in_play_; }

    [[nodiscard]] Trace trace_of_play() {
        Trace trace;
        play([&] { injector().trace(&trace); });
        return trace;
    }

private:
    bool make_device() {
        raw_.Reset();
        D3DPRESENT_PARAMETERS parameters{};
        parameters.Windowed = parameters.EnableAutoDepthStencil = TRUE;
        parameters.AutoDepthStencilFormat = D3DFMT_D24S8;
        parameters.SwapEffect = D3DSWAPEFFECT_DISCARD;
        parameters.PresentationInterval = D3DPRESENT_INTERVAL_IMMEDIATE;
        ComPtr<IDirect3D9> direct3d;
        direct3d.Attach(options(api_).make_direct3d());
        return SUCCEEDED(direct3d->CreateDevice(0, D3DDEVTYPE_HAL, window_.handle(),
                                                D3DCREATE_HARDWARE_VERTEXPROCESSING, &parameters, &raw_));
    }

    void draw(Device& device, Zoo& zoo, const std::function<void(IDirect3DDevice9&)>& then = {}) {
        for (int attempt = 0; attempt < 50; ++attempt, now_ += std::chrono::seconds(1)) {
            if (const Frame frame = device.begin_frame()) {
                frame->Clear(0, nullptr, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, 0xFF404040, 1, 0);
                zoo.draw(*frame);
                return then ? then(*frame) : void();
            }
        }
        FAIL("It never came back: ", (device.problem() ? "" : device.problem().error().message));
    }

    void check(Device& device, Zoo& zoo) {
        // A loss in the last calls, or a second one, may still be on its way.
        for (std::uint64_t generation = 0;
             std::exchange(generation, device.generation()) != device.generation();) {
            draw(device, zoo);
            draw(device, zoo);
        }
        draw(device, zoo, [&](IDirect3DDevice9& raw) {
            const support::Picture picture = support::read_picture(raw);
            REQUIRE_FALSE(picture.pixels.empty());
            expected_ = expected_.pixels.empty() ? picture : expected_;
            CHECK(support::count_differences(expected_, picture) == 0);
            CHECK(zoo.faults() == "");
        });
    }

    const Api api_;
    support::Window window_{L"sweep", {200, 64}};
    ComPtr<IDirect3DDevice9> raw_;
    losable::Duration now_{};
    std::uint64_t creations_in_play_ = 0;
    support::Picture expected_;
};

void sweep_losses(Api api, Loss loss, std::size_t samples) {
    Sweep sweep(api);
    const Trace trace = sweep.trace_of_play();
    const auto positions = positions_in(trace, samples);
    MESSAGE(positions.size(), " positions among ", trace.size(), " calls");
    for (const std::size_t position : positions) {
        INFO("call ", position, ": ", std::string(trace[position - 1]));
        sweep.play([&] { sweep.injector().lose_at_call(sweep.injector().calls() + position, loss); });
    }
}

void sweep_second_losses(Api api, std::size_t samples) {
    Sweep sweep(api);
    Trace trace;
    sweep.play([] {},
               [&] {
                   sweep.injector().lose();
                   sweep.injector().trace(&trace);
               });
    const auto positions = positions_in(trace, samples);
    MESSAGE(positions.size(), " positions among ", trace.size(), " calls");
    for (const std::size_t position : positions) {
        INFO("call ", position, ": ", std::string(trace[position - 1]));
        sweep.play([] {},
                   [&] {
                       sweep.injector().lose();
                       sweep.injector().lose_again_after(std::max<std::size_t>(position - 1, 1));
                   });
    }
}

} // namespace

TEST_CASE("sweep: a loss at every call, on a plain device") {
    sweep_losses(Api::plain, Loss::ordinary, 8);
}

TEST_CASE("sweep: a loss at every call, on 9Ex") {
    sweep_losses(Api::ex, Loss::ordinary, 24);
}

TEST_CASE("sweep: a removal at every call, on 9Ex") {
    sweep_losses(Api::ex, Loss::removal, 4);
}

TEST_CASE("sweep: a second loss at every call of a recovery, on a plain device") {
    sweep_second_losses(Api::plain, 6);
}

TEST_CASE("sweep: a second loss at every call of a recovery, on 9Ex") {
    sweep_second_losses(Api::ex, 16);
}

TEST_CASE("sweep: no video memory at every creation") {
    Sweep sweep(Api::plain);
    const std::uint64_t before = sweep.injector().creations();
    sweep.play([] {});
    std::vector<std::size_t> all;
    for (std::size_t creation = 1; creation <= sweep.creations_in_play() - before; ++creation) {
        all.push_back(creation);
    }
    MESSAGE(all.size(), " creations");
    for (const std::size_t creation : sample_of(all, 6)) {
        CAPTURE(creation);
        sweep.play([&] { sweep.injector().run_out_of_memory_at(sweep.injector().creations() + creation); });
    }
}

TEST_CASE("sweep: a loss at every call of making the device") {
    for (const Api api : {Api::plain, Api::ex}) {
        Trace trace;
        {
            const Strict strict;
            strict.injector().trace(&trace);
            const Rig rig(strict.options(api));
            strict.injector().trace(nullptr);
        }
        for (const std::size_t position : positions_in(trace, 2)) {
            INFO("call ", position, ": ", std::string(trace[position - 1]));
            const Strict strict;
            strict.injector().lose_at_call(position);
            {
                DeviceOptions options = strict.options(api);
                options.recovery.idle_when_away = true;
                Rig rig(options);
                const Texture texture = solid_texture(rig.device, "early", 0xFF00FF00);
                REQUIRE((rig.frame() && rig.frame()));
                CHECK(rig.picture([&](IDirect3DDevice9& raw) {
                             raw.SetTexture(0, texture.get());
                             draw_quad(raw, {0, 0, 4, 4});
                         })
                          .at(1, 1) == 0xFF00FF00);
            }
            CHECK(strict.findings() == "");
            CHECK(strict.doctor.alive().empty());
        }
    }
}
