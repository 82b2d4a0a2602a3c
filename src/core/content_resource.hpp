#pragma once

#include "core/pixels.hpp"
#include "core/registry.hpp"

#include <losable/contents.hpp>

#include <cstring>

namespace losable::core {

/// What a back end's object allows.
struct Abilities {
    /// The GPU draws into it, so a copy is not its whole truth.
    bool is_target = false;
    /// Depth surfaces take no data.
    bool writable = true;
    /// Whether upload() works; otherwise only fill() does.
    bool partial = true;
    /// Whether map() can work.
    bool mappable = false;
    /// Otherwise it gets its contents when it is made, and at no other time.
    bool changeable = true;
};

/// A content policy with its first copy, checked against the resource that it is for.
struct Contents {
    /// Fails, changing nothing, if the policy or the data does not suit the resource.
    static Result<Contents> prepare(ContentStore& store, detail::ContentSource source, const Layout& layout,
                                    const Abilities& abilities, bool follows_window);
    /// For an object that create() gets, already filled, from the program.
    [[nodiscard]] static Contents made_elsewhere();

    Layout layout;
    Abilities abilities;
    detail::Policy policy = detail::Policy::kept;
    /// The program chose no policy for a target, so it should hear when the pixels are lost.
    bool warn_when_cleared = false;
    /// Kept: all of the contents, once there are any. Otherwise: only the pending regions.
    ContentStore::Block copy;
    Callback<const Canvas&> fill;
};

/// The four content policies, over an object that a back end makes and writes.
class ContentResource : public Resource {
public:
    Status write(const Region& region, Bytes data, Pitch pitch, WriteMode mode);
    Status write_all(Bytes data);
    /// `lock` is empty, and stays so after a failure.
    Status open(Lock& lock, const Region& region, WriteMode mode);
    /// The commonest write, to a range of a transient buffer, at next to no cost. Null if that cannot be.
    /// Otherwise `size` is exact, and a Lock must take it over.
    [[nodiscard]] std::byte* open_range(std::uint32_t offset, std::uint32_t& size, WriteMode mode) {
        std::byte* const data = try_map_range(offset, size, mode);
        if (data != nullptr) {
            registry().begin_direct_lock(*this);
        }
        return data;
    }
    /// The same as one call. False if it cannot be.
    [[nodiscard]] bool write_range(std::uint32_t offset, const std::byte* data, std::uint32_t size,
                                   WriteMode mode) {
        // A discard could take the memory from under a lock that is open.
        std::byte* const range =
            entry_of(*this).direct_locks == 0 ? try_map_range(offset, size, mode) : nullptr;
        if (range != nullptr) {
            std::memcpy(range, data, size);
            unmap({.x = offset, .width = size, .height = 1, .depth = 1});
        }
        return range != nullptr;
    }
    void close(Lock& lock) {
        if (lock.copy_ == nullptr && registry().available()) [[likely]] {
            end_mapping(lock.region_);
        } else {
            close_slowly(lock);
        }
    }
    Status refresh();
    [[nodiscard]] bool take_cleared();
    [[nodiscard]] Layout layout() const;

    /// Reads a target back from the GPU. The device's thread.
    Result<std::vector<std::byte>> read();
    /// Likewise, and keeps the result as its contents.
    Status save();

protected:
    ContentResource(const Traits& traits, Contents contents);

    // The back end's part. All run on the device's thread, with the device available.

    /// The layout that the next object must have, given the current one.
    [[nodiscard]] virtual Layout next_layout(const Layout& current) const { return current; }
    /// Makes the object with these packed contents, or zeros if null, and calls expose().
    virtual Status create(const std::byte* contents) = 0;
    /// Replaces all of its contents likewise.
    virtual Status fill(const std::byte* contents) = 0;
    virtual Status upload(const Region& region, ConstPixels pixels, WriteMode mode) = 0;
    /// Has no data if the object cannot be mapped now.
    [[nodiscard]] virtual Pixels map(const Region& region, WriteMode mode) = 0;
    [[nodiscard]] virtual std::byte* map_range(std::uint32_t offset, std::uint32_t size, WriteMode mode) {
        return map({.x = offset, .width = size, .height = 1, .depth = 1}, mode).data;
    }
    virtual void unmap(const Region& region) = 0;
    virtual Status redraw() = 0;
    virtual Status read_back(std::byte* contents) = 0;

    /// For contents made elsewhere, create() says here what it was given.
    void describe_loaded(const Layout& layout, Recovery lost_by);

    // For a kept resource that hands out its copy under rules of its own, on one thread at a time.

    /// The copy, which starts as zeros.
    Result<ContentStore::View> view_copy();
    /// Its size. One that is not packed needs its own fill() and upload().
    [[nodiscard]] virtual std::uint64_t copy_bytes() const { return contents_.layout.bytes(); }
    [[nodiscard]] virtual bool copy_stays_in_view() const { return false; }
    [[nodiscard]] bool has_copy() const { return static_cast<bool>(contents_.copy); }
    /// No view of it may be open.
    void drop_copy();
    /// That region of the copy has changed, and reaches the object before it is next required.
    void mark_changed(const Region& region);

    void expose(void* object) { entry_of(*this).object = object; }
    [[nodiscard]] Registry& registry() const { return *entry_of(*this).registry; }

private:
    using Guard = std::unique_lock<std::mutex>;

    Status on_reset(Recovery kind) final;
    Status on_flush() final;
    [[nodiscard]] bool is_stale() const final;

    Status run_source(Guard& guard, bool creating);
    Status upload_pending();
    Status upload_from(const std::byte* copy, const Region& region, WriteMode mode);
    Result<Region> check_write(const Region& region) const;
    Status commit(Guard& guard, const Region& region, ConstPixels pixels, WriteMode mode, bool direct);
    void add_pending(const Region& region, WriteMode mode);
    Status open_copy(Lock& lock, const Region& region, WriteMode mode);
    [[nodiscard]] std::byte* try_map_range(std::uint32_t offset, std::uint32_t& size, WriteMode mode) {
        const bool can = maps_directly_ && entry_of(*this).ready.load(std::memory_order_relaxed) != nullptr &&
                         registry().can_call_device() && axis_fits(offset, size, contents_.layout.width, 1) &&
                         size != 0;
        return can ? map_range(offset, size, mode) : nullptr;
    }
    void close_slowly(Lock& lock);
    void end_mapping(const Region& region) {
        unmap(region);
        registry().end_direct_lock(*this);
    }
    Status read_into(std::byte* contents);
    Status check_readable();
    [[nodiscard]] bool reach_object();
    [[nodiscard]] bool is_kept() const { return contents_.policy == detail::Policy::kept; }
    [[nodiscard]] Error about_this(const Error& error) const;

    mutable std::mutex mutex_;
    Contents contents_;
    /// Regions of the copy that the object lacks.
    std::vector<Region> pending_;
    bool source_wanted_ = false;
    bool made_before_ = false;
    std::atomic<bool> cleared_{false};
    /// Never changes, so it is read without the mutex.
    const bool maps_directly_;
};

/// What a lock on anything but the API object holds.
struct LockedCopy {
    /// Empty when the lock is on the kept copy itself.
    ContentStore::Block scratch;
    ContentStore::View view;
    WriteMode mode = WriteMode::preserve;
};

[[nodiscard]] inline Mapping mapping_of(Pixels pixels, BlockShape block, const Region& region) {
    return {pixels.data,   pixels.pitch, region.width,
            region.height, region.depth, footprint_of(block, region).row_bytes};
}

/// When one that has no callback to draw it comes back. One that follows the window must have its new size
/// before another thread writes to it.
[[nodiscard]] inline Timing timing_for(const Abilities& abilities, bool follows_window) {
    return follows_window && !abilities.is_target ? Timing::at_once : Timing::on_demand;
}

[[nodiscard]] Error no_memory_for(std::uint64_t bytes);
[[nodiscard]] Status check_size(Bytes data, std::uint64_t expected);
[[nodiscard]] Status check_extent(const Extent& size, BlockShape block);

} // namespace losable::core
