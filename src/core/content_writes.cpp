// How writes reach a resource: straight to the object where they can, and through a copy otherwise.
#include "core/content_resource.hpp"

#include "core/text.hpp"

#include <algorithm>

namespace losable::core {
namespace {

bool is_empty(const Region& region) {
    return region.width == 0 || region.height == 0 || region.depth == 0;
}

auto sort_key(const Region& r) {
    return std::tuple(r.layer, r.level, r.z, r.y, r.x, r.depth, r.height, r.width);
}

/// Fills in a missing pitch, and checks that `data` covers the region.
Status check_source(Bytes data, Pitch& pitch, const Footprint& footprint) {
    if (pitch.row == 0 && pitch.slice == 0) {
        pitch = footprint.packed();
        return check_size(data, footprint.bytes());
    }
    pitch.row = pitch.row != 0 ? pitch.row : footprint.row_bytes;
    if (footprint.bytes() == 0) {
        return {};
    }
    // Clamped, so that a wild pitch cannot wrap around to a small product.
    const auto reach = [](std::size_t step, std::size_t count) {
        return std::min<std::uint64_t>(step, std::uint64_t{1} << 40) * (count - 1);
    };
    const std::uint64_t slice_bytes = reach(pitch.row, footprint.rows) + footprint.row_bytes;
    pitch.slice = pitch.slice != 0 ? pitch.slice : pitch.row * footprint.rows;
    if (pitch.row < footprint.row_bytes || (footprint.slices > 1 && pitch.slice < slice_bytes)) {
        return Error(Code::invalid_argument, concat("The pitch is too small for ", footprint.rows,
                                                    " rows of ", footprint.row_bytes, " bytes"));
    }
    const std::uint64_t needed = reach(pitch.slice, footprint.slices) + slice_bytes;
    return check_size(data, std::max<std::uint64_t>(needed, data.size));
}

} // namespace

/// Whether this thread can write to the object now. Call it without the mutex.
bool ContentResource::reach_object() {
    if (!registry().can_call_device()) {
        return false;
    }
    const detail::Entry& entry = entry_of(*this);
    // A released one can wait for its first use, unless that would cost it a copy it does not keep.
    if (entry.ready.load(std::memory_order_relaxed) == nullptr &&
        (entry.state == ResourceState::live || maps_directly_ || entry.traits.follows_window)) {
        (void)registry().require(*this);
    }
    return entry.ready.load(std::memory_order_relaxed) != nullptr;
}

Result<Region> ContentResource::check_write(const Region& region) const {
    if (registry().closed()) {
        return about_this({Code::device_closed, "Its device was destroyed"});
    }
    if (!contents_.abilities.writable || !contents_.abilities.changeable ||
        (!contents_.abilities.partial && !is_kept())) {
        return about_this({Code::invalid_call, "It takes no writes; change its source instead"});
    }
    auto exact = resolve(contents_.layout, region);
    return exact ? std::move(exact) : about_this(exact.error());
}

Status ContentResource::write(const Region& region, Bytes data, Pitch pitch, WriteMode mode) {
    const bool direct = reach_object();
    Guard guard(mutex_);
    const auto exact = check_write(region);
    if (!exact) {
        return exact.error();
    }
    if (const Status status = check_source(data, pitch, footprint_of(contents_.layout.block, *exact));
        !status) {
        return about_this(status.error());
    }
    return commit(guard, *exact, {data.data, pitch}, mode, direct);
}

Status ContentResource::write_all(Bytes data) {
    const Layout whole = layout();
    if (const Status status = check_size(data, whole.bytes()); !status) {
        return about_this(status.error());
    }
    return for_each_level(whole, [&](const Region& region) {
        return write(region,
                     {data.data + offset_of(whole, region), footprint_of(whole.block, region).bytes()}, {},
                     whole.levels == 1 && whole.layers == 1 ? WriteMode::discard : WriteMode::preserve);
    });
}

Result<ContentStore::View> ContentResource::view_copy() {
    const auto size = static_cast<std::size_t>(copy_bytes());
    if (!contents_.copy) {
        contents_.copy = copy_stays_in_view() ? ContentStore::allocate_on_heap(size, is_kept())
                                              : registry().store().allocate(size, is_kept());
    }
    ContentStore::View view = contents_.copy.view();
    if (view.data() == nullptr) {
        return about_this(no_memory_for(size));
    }
    return view;
}

/// Takes in a checked write. Without pixels, the copy has it already.
Status ContentResource::commit(Guard& guard, const Region& region, ConstPixels pixels, WriteMode mode,
                               bool direct) {
    // An earlier write that is still pending would land on top of this one.
    direct = direct && pending_.empty() && entry_of(*this).direct_locks == 0;
    if (is_empty(region) || (direct && !is_kept() && upload(region, pixels, mode))) {
        return {};
    }
    {
        const auto view = view_copy();
        if (!view) {
            return view.error();
        }
        if (pixels.data != nullptr) {
            copy_pixels(locate(contents_.layout, view->data(), region), pixels,
                        footprint_of(contents_.layout.block, region));
        }
        if (direct && is_kept() && upload_from(view->data(), region, mode)) {
            return {};
        }
    }
    add_pending(region, mode);
    guard.unlock();
    registry().touch(*this);
    return {};
}

void ContentResource::drop_copy() {
    contents_.copy = {};
    pending_.clear();
}

void ContentResource::mark_changed(const Region& region) {
    add_pending(region, WriteMode::preserve);
    registry().touch(*this);
}

void ContentResource::add_pending(const Region& region, WriteMode mode) {
    const Layout& layout = contents_.layout;
    if (mode == WriteMode::discard && !is_kept() && layout.levels == 1 && layout.layers == 1) {
        pending_.clear();
    }
    pending_.push_back(region);
    // However long the device is away, the list stays within twice the regions that differ.
    if (pending_.size() < 16 || pending_.size() < pending_.capacity()) {
        return;
    }
    if (is_kept() && !contents_.abilities.is_target) {
        std::ranges::transform(pending_, pending_.begin(),
                               [&](const Region& part) { return layout.whole(part.level, part.layer); });
    }
    std::ranges::sort(pending_, {}, sort_key);
    pending_.erase(std::unique(pending_.begin(), pending_.end()), pending_.end());
    pending_.reserve(pending_.size() * 2);
}

Status ContentResource::open(Lock& lock, const Region& region, WriteMode mode) {
    // Only the device's thread changes the layout, so here it needs no mutex.
    if (maps_directly_ && reach_object() && fits(contents_.layout, region, lock.region_)) {
        if (const Pixels pixels = map(lock.region_, mode); pixels.data != nullptr) {
            static_cast<Mapping&>(lock) = mapping_of(pixels, contents_.layout.block, lock.region_);
            lock.resource_ = this;
            registry().begin_direct_lock(*this);
            return {};
        }
    }
    return open_copy(lock, region, mode);
}

Status ContentResource::open_copy(Lock& lock, const Region& region, WriteMode mode) {
    (void)reach_object(); // One that follows the window takes its new size.
    const Guard guard(mutex_);
    const auto exact = check_write(region);
    if (!exact) {
        return exact.error();
    }
    const Layout& layout = contents_.layout;
    auto locked = std::make_unique<LockedCopy>();
    locked->mode = mode;
    Pixels pixels;
    // The device's thread is the one that reads the copy, so it alone can write there unguarded.
    // A target's or a follower's copy may be replaced meanwhile.
    if (is_kept() && registry().on_device_thread() && !contents_.abilities.is_target &&
        !entry_of(*this).traits.follows_window && !is_empty(*exact)) {
        auto view = view_copy();
        if (!view) {
            return view.error();
        }
        locked->view = std::move(*view);
        pixels = locate(layout, locked->view.data(), *exact);
    } else {
        const Footprint footprint = footprint_of(layout.block, *exact);
        const bool shows_copy =
            is_kept() && contents_.copy && mode != WriteMode::discard && !is_empty(*exact);
        const ContentStore::View kept = shows_copy ? contents_.copy.view() : ContentStore::View();
        locked->scratch = registry().store().allocate(footprint.bytes(), !shows_copy);
        locked->view = locked->scratch.view();
        pixels = {locked->view.data(), footprint.packed()};
        if (pixels.data == nullptr || (shows_copy && kept.data() == nullptr)) {
            return about_this(no_memory_for(footprint.bytes()));
        }
        if (shows_copy) {
            copy_pixels(pixels, as_const(locate(layout, kept.data(), *exact)), footprint);
        }
    }
    static_cast<Mapping&>(lock) = mapping_of(pixels, layout.block, *exact);
    lock.resource_ = this;
    lock.copy_ = locked.release();
    lock.region_ = *exact;
    registry().pin(*this);
    return {};
}

void ContentResource::close_slowly(Lock& lock) {
    if (lock.copy_ == nullptr) {
        if (!registry().closed()) {
            // Recovery has been waiting for this lock, and is about to release what was written.
            Guard guard(mutex_);
            (void)commit(guard, lock.region_, {lock.data, lock.pitch}, WriteMode::preserve, false);
        }
        end_mapping(lock.region_);
        return;
    }
    const std::shared_ptr<Registry> owner = entry_of(*this).registry; // Unpinning may delete this.
    std::unique_ptr<LockedCopy> locked(std::exchange(lock.copy_, nullptr));
    const bool direct = reach_object();
    Status status;
    {
        Guard guard(mutex_);
        // It fits unless the window was resized meanwhile, which clears the contents anyway.
        if (Region exact; !owner->closed() && fits(contents_.layout, lock.region_, exact)) {
            status = commit(guard, exact, {locked->scratch ? lock.data : nullptr, lock.pitch}, locked->mode,
                            direct);
        }
    }
    if (!status) {
        owner->log().report(status.error(), entry_of(*this).id);
    }
    locked.reset();
    owner->unpin(*this);
}

} // namespace losable::core
