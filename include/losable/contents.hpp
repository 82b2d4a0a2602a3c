#pragma once

#include <losable/layout.hpp>
#include <losable/resource.hpp>

#include <cstddef>
#include <span>
#include <type_traits>
#include <vector>

// Where a resource's contents come from, and how to write them. The same for every graphics API.
namespace losable {

template <class Range>
concept PlainData = requires(const Range& range) {
    requires std::is_trivially_copyable_v<typename decltype(std::span(range))::value_type>;
};

/// Your data, borrowed for the length of one call. An array, vector or span converts to it.
struct Bytes {
    Bytes() = default;
    Bytes(const void* start, std::size_t length, std::size_t element = 1)
        : data(static_cast<const std::byte*>(start)), size(length), element_size(element) {}
    template <PlainData Range>
    Bytes(const Range& range)
        : Bytes(std::span(range).data(), std::span(range).size_bytes(), sizeof(*std::span(range).data())) {}

    const std::byte* data = nullptr;
    std::size_t size = 0;
    /// 0 if no data was given at all.
    std::size_t element_size = 0;
};

/// Memory for you to fill: a region of one level, or a range of a buffer.
struct Mapping {
    std::byte* data = nullptr;
    Pitch pitch{};
    /// In pixels; a buffer's width is in bytes.
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::uint32_t depth = 0;

    /// The start of a row. In a compressed format, rows are rows of blocks.
    template <class T>
    [[nodiscard]] T* row(std::uint32_t y, std::uint32_t z = 0) const {
        return reinterpret_cast<T*>(data + y * pitch.row + z * pitch.slice);
    }
    /// A buffer's range, or the first row, as whole elements.
    template <class T>
    [[nodiscard]] std::span<T> as() const {
        return {row<T>(0), row_bytes / sizeof(T)};
    }

    /// The bytes of a row that belong to the region.
    std::size_t row_bytes = 0;
};

/// All of a resource's contents, zeroed, for a Reload callback to fill. Good until it returns.
struct Canvas {
    Layout layout;
    /// Packed as Layout describes.
    std::span<std::byte> bytes;

    /// Has no data if there is no such level.
    [[nodiscard]] Mapping level(std::uint32_t level = 0, std::uint32_t layer = 0) const;
};

/// The library keeps one copy, which follows every update() and lock(). The default for all but
/// targets; passing data alone means the same. Without data it starts as zeros.
struct Kept {
    Bytes data{};
};

/// No copy: `fill` is called on the device's thread whenever the contents are needed.
struct Reload {
    Callback<const Canvas&> fill;
};

/// No copy and no callback: you rewrite it every frame. It comes back as zeros.
struct Transient {};

/// A size that follows the back buffer: 0.5 is half its width and height, rounded, and at least 1.
struct BackBufferScale {
    float factor = 1;
};

/// `{width, height}` or a BackBufferScale.
struct Extent {
    Extent() = default;
    Extent(std::uint32_t width, std::uint32_t height) : fixed{width, height} {}
    Extent(Size size) : fixed(size) {}
    Extent(BackBufferScale scale) : follows(true), factor(scale.factor) {}

    [[nodiscard]] Size resolve(Size back_buffer) const;

    Size fixed{};
    bool follows = false;
    float factor = 1;
};

enum class WriteMode : std::uint8_t {
    /// Everything outside the region stays.
    preserve,
    /// You need nothing outside the region any more, so a dynamic resource need not wait for the GPU.
    discard,
    /// No draw since the last discard uses the region, so a dynamic buffer need not wait either.
    append,
};

namespace core {
class ContentResource;
struct LockedCopy;
} // namespace core

namespace detail {

enum class Policy : std::uint8_t { unchosen, kept, reloaded, loaded, redrawn, transient };

/// The part of a back end's Contents that is the same for all of them.
struct ContentSource {
    ContentSource() = default;
    template <PlainData Range>
    ContentSource(const Range& range) : policy(Policy::kept), data(range) {}
    ContentSource(Bytes bytes) : policy(Policy::kept), data(bytes) {}
    ContentSource(const Kept& kept) : policy(Policy::kept), data(kept.data) {}
    ContentSource(Reload reload) : policy(Policy::reloaded), fill(std::move(reload.fill)) {}
    ContentSource(Transient /*transient*/) : policy(Policy::transient) {}

    Policy policy = Policy::unchosen;
    Bytes data;
    Callback<const Canvas&> fill;
};

} // namespace detail

/// An open write. What you put there takes effect when the lock ends, and its memory stays valid
/// until then whatever happens to the device or the handle. End it on the thread that took it.
///
/// A kept resource shows its contents, unless the mode is discard. Any other shows nothing useful, so
/// write the whole region.
class Lock : public Mapping {
public:
    Lock() noexcept {} // NOLINT(modernize-use-equals-default): that would zero it a second time.
    /// The library's own, for a range of a buffer that it has mapped.
    Lock(core::ContentResource& resource, std::byte* range, std::uint32_t offset, std::uint32_t size) noexcept
        : Mapping{range, {size, size}, size, 1, 1, size}, resource_(&resource),
          region_{.x = offset, .width = size, .height = 1, .depth = 1} {}
    Lock(Lock&& other) noexcept { take(other); }
    Lock& operator=(Lock&& other) noexcept {
        if (this != &other) {
            unlock();
            take(other);
        }
        return *this;
    }
    ~Lock() { unlock(); }

    void unlock() noexcept {
        if (resource_ != nullptr) {
            end();
        }
    }

private:
    friend class core::ContentResource;

    void end() noexcept;
    void take(Lock& other) noexcept {
        static_cast<Mapping&>(*this) = std::exchange(static_cast<Mapping&>(other), {});
        resource_ = std::exchange(other.resource_, nullptr);
        copy_ = other.copy_;
        region_ = other.region_;
    }

    core::ContentResource* resource_ = nullptr;
    /// Null when the lock is on the API object itself.
    core::LockedCopy* copy_ = nullptr;
    Region region_;
};

/// A resource with contents. These calls work on any thread and while the device is away; what cannot
/// reach the device now does so before the object is next used.
class ContentHandle : public ResourceHandle {
public:
    /// Runs the Reload or Redraw callback again.
    Status refresh();

    /// True once each time that the contents became zeros, creation included. On the device's thread
    /// it restores the resource first.
    [[nodiscard]] bool take_cleared();

    [[nodiscard]] Layout layout() const;

protected:
    [[nodiscard]] core::ContentResource* contents() const;
};

class ImageHandle : public ContentHandle {
public:
    /// The top level's size.
    [[nodiscard]] Size size() const;

    /// Replaces everything. `data` is packed as Layout describes.
    Status update(Bytes data);
    /// Replaces one region. With a pitch, `data` may be a part of a larger image.
    Status update(const Region& region, Bytes data, Pitch pitch = {}, WriteMode mode = WriteMode::preserve);
    Result<Lock> lock(const Region& region = {}, WriteMode mode = WriteMode::preserve);
};

/// An image that may be a render target. These calls wait for the GPU, need the device's thread, and
/// fail while the device is away or if it is not a colour target.
class TargetHandle : public ImageHandle {
public:
    /// Keeps its present pixels, which every later recovery brings back until its size changes.
    Status save();
    /// Its present pixels, packed as Layout describes.
    [[nodiscard]] Result<std::vector<std::byte>> read() const;
};

/// Offsets and sizes are in bytes.
class BufferHandle : public ContentHandle {
public:
    [[nodiscard]] std::uint32_t size() const { return layout().width; }

    Status update(std::uint32_t offset, Bytes data, WriteMode mode = WriteMode::preserve);
    Result<Lock> lock(std::uint32_t offset = 0, std::uint32_t size = to_end,
                      WriteMode mode = WriteMode::preserve);
};

} // namespace losable
