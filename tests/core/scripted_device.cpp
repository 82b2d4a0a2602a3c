#include "core/scripted_device.hpp"

namespace test {
namespace {

class MemoryResource : public core::ContentResource {
public:
    explicit MemoryResource(core::Contents contents)
        : ContentResource(lazy, std::move(contents)), layout_(layout()) {}

    int failing_writes = 0;

private:
    [[nodiscard]] Script& script() const { return static_cast<Script&>(registry().link()); }

    [[nodiscard]] bool write_fails() {
        CHECK(registry().on_device_thread());
        return std::exchange(failing_writes, std::max(failing_writes - 1, 0)) > 0;
    }

    void on_lost(Recovery /*kind*/) override {
        script().objects -= memory_.empty() ? 0 : 1;
        memory_ = std::vector<std::byte>();
    }

    Status create(const std::byte* contents) override {
        if (script().condition.fault) {
            return Error(Code::device_away, "Lost");
        }
        memory_.resize(static_cast<std::size_t>(layout_.bytes()));
        ++script().objects;
        expose(&memory_);
        return fill(contents);
    }

    Status fill(const std::byte* contents) override {
        return core::for_each_level(layout_, [&](const Region& all) {
            return upload(all, contents != nullptr ? core::locate(layout_, contents, all) : ConstPixels{},
                          {});
        });
    }

    Status upload(const Region& region, ConstPixels pixels, WriteMode mode) override {
        const Pixels mapped = map(region, mode);
        if (mapped.data == nullptr) {
            return Error(Code::native_failure, "Lock failed");
        }
        core::copy_pixels(mapped, pixels, core::footprint_of(layout_.block, region));
        return {};
    }

    Pixels map(const Region& region, WriteMode /*mode*/) override {
        CHECK_FALSE(memory_.empty());
        return write_fails() ? Pixels{} : core::locate(layout_, memory_.data(), region);
    }

    void unmap(const Region& /*region*/) override {}
    Status redraw() override { return Error(Code::unsupported, "It is no target"); }
    Status read_back(std::byte* /*contents*/) override { return redraw(); }

    const Layout layout_;
    std::vector<std::byte> memory_;
};

} // namespace

Result<MemoryImage> MemoryImage::create(ScriptedDevice& device, const Layout& layout,
                                        detail::ContentSource source) {
    auto contents = core::Contents::prepare(core::Access::registry(device).store(), std::move(source), layout,
                                            {.mappable = true}, false);
    if (!contents) {
        return contents.error();
    }
    return core::make_as<MemoryImage, MemoryResource>(device, "image", std::move(*contents));
}

void MemoryImage::fail_writes(int count) const {
    static_cast<MemoryResource*>(resource())->failing_writes = count;
}

} // namespace test
