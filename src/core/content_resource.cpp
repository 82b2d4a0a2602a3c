// How contents come back.
#include "core/content_resource.hpp"

#include "core/text.hpp"

#include <cmath>
#include <cstring>

namespace losable::core {

using detail::Policy;

Error no_memory_for(std::uint64_t bytes) {
    return {Code::out_of_memory, concat("There is no memory for a copy of ", bytes, " bytes")};
}

Status check_size(Bytes data, std::uint64_t expected) {
    if (data.size != expected) {
        return Error(Code::invalid_argument,
                     concat("The data has ", data.size, " bytes, but ", expected, " are needed"));
    }
    return data.data != nullptr || expected == 0 ? Status()
                                                 : Error(Code::invalid_argument, "The data is null");
}

Status check_extent(const Extent& size, BlockShape block) {
    if (size.follows && (!std::isfinite(size.factor) || size.factor <= 0)) {
        return Error(Code::invalid_argument, "BackBufferScale must be above 0");
    }
    if (size.follows && block.width != 1) {
        return Error(Code::invalid_argument, "A format made of blocks cannot follow the back buffer's size");
    }
    return {};
}

Result<Contents> Contents::prepare(ContentStore& store, detail::ContentSource source, const Layout& layout,
                                   const Abilities& abilities, bool follows_window) {
    const auto refuse = [](std::string_view cause) { return Error(Code::invalid_argument, cause); };
    Contents contents;
    contents.layout = layout;
    contents.abilities = abilities;
    contents.policy = source.policy;
    contents.fill = std::move(source.fill);
    if (source.policy == Policy::unchosen) {
        contents.policy = abilities.is_target ? Policy::transient : Policy::kept;
    }
    contents.warn_when_cleared =
        source.policy == Policy::unchosen && abilities.is_target && abilities.writable;

    const std::uint64_t bytes = layout.bytes();
    if (bytes > max_content_bytes) {
        return Error(Code::unsupported,
                     concat("The contents would take ", bytes, " bytes; the limit is 2 GiB"));
    }
    if (contents.policy == Policy::redrawn && !abilities.is_target) {
        return refuse("Redraw needs a render target or a depth surface");
    }
    if (contents.policy == Policy::reloaded && !contents.fill) {
        return refuse("Reload has no callback");
    }
    if (!abilities.writable && (contents.policy == Policy::kept || contents.policy == Policy::reloaded)) {
        return refuse("This resource cannot be filled from memory; use Redraw or Transient");
    }
    if (source.data.element_size == 0) {
        return contents;
    }
    if (follows_window) {
        return refuse("Data cannot follow the back buffer's size; use Reload or Redraw");
    }
    if (const Status status = check_size(source.data, bytes); !status) {
        return status.error();
    }
    contents.copy = store.allocate(source.data.size, false);
    const ContentStore::View view = contents.copy.view();
    if (view.data() == nullptr) {
        return no_memory_for(bytes);
    }
    std::memcpy(view.data(), source.data.data, source.data.size);
    return contents;
}

Contents Contents::made_elsewhere() {
    Contents contents;
    contents.abilities.writable = false;
    contents.policy = Policy::loaded;
    return contents;
}

void ContentResource::describe_loaded(const Layout& layout, Recovery lost_by) {
    const Guard guard(mutex_);
    contents_.layout = layout;
    set_bytes(layout.bytes());
    entry_of(*this).traits.lost_by = lost_by;
}

ContentResource::ContentResource(const Traits& traits, Contents contents)
    : Resource(traits), contents_(std::move(contents)),
      maps_directly_(contents_.policy == Policy::transient && contents_.abilities.mappable &&
                     !contents_.abilities.is_target) {
    set_bytes(contents_.layout.bytes());
}

Layout ContentResource::layout() const {
    const Guard guard(mutex_);
    // One that follows the window reports its new size even before it is made again.
    return next_layout(contents_.layout);
}

bool ContentResource::is_stale() const {
    return next_layout(contents_.layout) != contents_.layout;
}

Status ContentResource::on_reset(Recovery /*kind*/) {
    Guard guard(mutex_);
    if (is_stale()) {
        contents_.layout = next_layout(contents_.layout);
        contents_.warn_when_cleared = contents_.warn_when_cleared || (is_kept() && contents_.copy);
        contents_.copy = {};
        pending_.clear();
        set_bytes(contents_.layout.bytes());
    }
    source_wanted_ = false;
    if (contents_.policy == Policy::loaded) {
        guard.unlock(); // It runs the program's callback.
        return create(nullptr);
    }
    if (is_kept() && contents_.copy) {
        const ContentStore::View view = contents_.copy.view();
        pending_.clear();
        made_before_ = true;
        return view.data() != nullptr ? create(view.data()) : no_memory_for(contents_.layout.bytes());
    }
    if (contents_.policy == Policy::reloaded || contents_.policy == Policy::redrawn) {
        const Status status = run_source(guard, true);
        return status ? upload_pending() : status;
    }
    Status status = create(nullptr);
    if (status) {
        status = upload_pending();
    }
    if (!status) {
        return status;
    }
    cleared_ = true;
    if (std::exchange(made_before_, true) && contents_.warn_when_cleared) {
        guard.unlock();
        registry().log().report({Code::contents_cleared, concat(name_of(*this), " came back as zeros")},
                                entry_of(*this).id);
    }
    return {};
}

Status ContentResource::on_flush() {
    Guard guard(mutex_);
    if (std::exchange(source_wanted_, false)) {
        if (Status status = run_source(guard, false); !status) {
            source_wanted_ = true;
            return status;
        }
    }
    return upload_pending();
}

/// Runs the program's callback, without the mutex.
Status ContentResource::run_source(Guard& guard, bool creating) {
    const Layout layout = contents_.layout;
    const bool redraws = contents_.policy == Policy::redrawn;
    const auto put = [&](const std::byte* bytes) { return creating ? create(bytes) : fill(bytes); };
    guard.unlock();
    Status status;
    if (redraws) {
        status = put(nullptr);
        status = status ? redraw() : status;
    } else {
        const auto size = static_cast<std::size_t>(layout.bytes());
        const ContentStore::Block block = registry().store().allocate(size, true);
        const ContentStore::View view = block.view();
        status = view.data() != nullptr ? contents_.fill({layout, {view.data(), size}}) : no_memory_for(size);
        status = status ? put(view.data()) : status;
    }
    guard.lock();
    return status;
}

Status ContentResource::upload_pending() {
    if (pending_.empty()) {
        return {};
    }
    {
        const ContentStore::View view = contents_.copy.view();
        if (view.data() == nullptr) {
            return no_memory_for(contents_.layout.bytes());
        }
        for (const Region& region : pending_) {
            if (Status status = upload_from(view.data(), region, WriteMode::preserve); !status) {
                return status;
            }
            if (!contents_.abilities.partial) {
                break;
            }
        }
    }
    pending_ = std::vector<Region>();
    if (!is_kept()) {
        contents_.copy = {};
    }
    return {};
}

Status ContentResource::upload_from(const std::byte* copy, const Region& region, WriteMode mode) {
    return contents_.abilities.partial ? upload(region, locate(contents_.layout, copy, region), mode)
                                       : fill(copy);
}

Status ContentResource::refresh() {
    {
        const Guard guard(mutex_);
        if (contents_.policy != Policy::reloaded && contents_.policy != Policy::redrawn) {
            return about_this({Code::invalid_call, "It has no Reload or Redraw callback to run"});
        }
        if (!contents_.abilities.changeable) {
            return about_this({Code::invalid_call, "It is immutable"});
        }
        source_wanted_ = true;
        pending_.clear();
    }
    registry().touch(*this);
    return registry().can_call_device() ? registry().require(*this) : Status();
}

bool ContentResource::take_cleared() {
    if (registry().can_call_device()) {
        (void)registry().require(*this);
    }
    return cleared_.exchange(false);
}

Status ContentResource::check_readable() {
    if (!contents_.abilities.is_target || !contents_.abilities.writable) {
        return about_this(
            {Code::invalid_call,
             "Only a colour render target, or other data that the GPU writes, can be read back"});
    }
    if (Status status = registry().require(*this); !status) {
        return status;
    }
    return registry().available() ? Status() : about_this({Code::device_away, "The device is away"});
}

Status ContentResource::read_into(std::byte* contents) {
    const Status status = read_back(contents);
    // A lost device may hand out garbage and call it success.
    if (registry().link().is_gone()) {
        return about_this({Code::device_away, "The device was lost"});
    }
    return status ? status : about_this(status.error());
}

Result<std::vector<std::byte>> ContentResource::read() {
    if (const Status status = check_readable(); !status) {
        return status.error();
    }
    std::vector<std::byte> pixels(static_cast<std::size_t>(contents_.layout.bytes()));
    if (const Status status = read_into(pixels.data()); !status) {
        return status.error();
    }
    return pixels;
}

Status ContentResource::save() {
    if (Status status = check_readable(); !status) {
        return status;
    }
    const Guard guard(mutex_);
    if (contents_.policy == Policy::redrawn || contents_.policy == Policy::reloaded) {
        return about_this(
            {Code::invalid_call, "Its callback restores it, so a saved copy would never be used"});
    }
    const auto size = static_cast<std::size_t>(contents_.layout.bytes());
    ContentStore::Block saved = registry().store().allocate(size, false);
    {
        const ContentStore::View view = saved.view();
        // Another thread may have written since the object was brought up to date.
        Status status = view.data() != nullptr ? upload_pending() : no_memory_for(size);
        status = status ? read_into(view.data()) : status;
        if (!status) {
            return status;
        }
    }
    contents_.copy = std::move(saved);
    contents_.policy = Policy::kept;
    return {};
}

Error ContentResource::about_this(const Error& error) const {
    return {error.code, concat(name_of(*this), ": ", error.cause()), error.native};
}

} // namespace losable::core
